import { type ModelCall, type ModelReply, modelName } from "@covey/contracts";
import { quoteFor } from "../plugins/budget/quote.js";
import type { Link } from "./link.js";

/** Makes a model call on a reservation in the parent's budget, which the whole tree shares. */
export async function callWithReservation(
  link: Link,
  call: ModelCall,
  next: (call: ModelCall) => Promise<ModelReply>,
): Promise<ModelReply> {
  const { request, signal } = call;
  const id = link.newId();
  const wanted = { model: modelName(request.model), quote: quoteFor(call), maxOutputTokens: request.maxOutputTokens };
  let isBilled = false;
  const onBroken = (): void => {
    isBilled = true;
  };
  try {
    const maxOutputTokens = await link.ask<number>({ for: "budget", ...wanted }, signal, id);
    const reply = await next({ ...call, onBroken, request: { ...request, maxOutputTokens } });
    // With the entry that says what it cost, so that the money is never both free and spent.
    link.sendWithCommit({ kind: "repay", id, end: reply.stop === "length" ? "cut" : "used" });
    return reply;
  } catch (error) {
    if (isBilled) await call.host.flush();
    link.tell({ kind: "repay", id, end: "used" });
    throw error;
  }
}
