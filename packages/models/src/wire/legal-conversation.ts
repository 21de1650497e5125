import type { Block, Message, ReplyPart, ResultPart, ToolCall } from "@covey/contracts";
import { fitImages, type ImageLimits } from "./images.js";
import { isBlank } from "./json.js";
import { CALL_IDS, claimCallId, legalToolName } from "./names.js";
import { STAND_INS } from "./stand-ins.js";

type UserPart = Block | ResultPart;

/** A call that waits for its result, with the id that the log has for it and the id that is sent. */
interface OpenCall {
  logged: string;
  sent: string;
}

interface LegalConversation {
  messages: Message[];
  /** For each given message, the index in `messages` at which it ends. */
  positions: number[];
}

/**
 * A conversation that every provider accepts, whatever was given. A message that is fine stays the same object, and
 * a repair depends only on what came before it, so the bytes of a growing conversation keep their prefix.
 */
export function legalConversation(
  given: readonly Message[],
  images: ImageLimits,
  callIds = CALL_IDS.common,
): LegalConversation {
  const messages: Message[] = [];
  const positions: number[] = [];
  const ids = new Set<string>();
  const claim = (id: string): string => claimCallId(id, ids, callIds);
  let open: OpenCall[] = [];

  const closeCalls = (): void => {
    if (open.length > 0 || messages.length === 0) messages.push({ role: "user", parts: userParts([], open) });
  };

  for (const message of given) {
    if (message.role === "user") {
      const parts = isJustResults(message.parts, open) ? message.parts : userParts(message.parts, open);
      messages.push(same(parts, message.parts) ? message : { role: "user", parts });
      open = [];
    } else if (message.parts.some(isSubstance)) {
      closeCalls();
      open = [];
      const parts = assistantParts(message.parts, claim, open);
      messages.push(same(parts, message.parts) ? message : { role: "assistant", parts });
    }
    positions.push(messages.length - 1);
  }
  closeCalls();
  return { messages: fitImages(messages, images), positions };
}

function same(a: readonly unknown[], b: readonly unknown[]): boolean {
  return a === b || (a.length === b.length && a.every((part, at) => part === b[at]));
}

function isFilled(part: UserPart | ReplyPart): boolean {
  return part.type !== "text" || !isBlank(part.text);
}

function isSubstance(part: ReplyPart): boolean {
  return part.type !== "reasoning" && isFilled(part);
}

/** Adds the message's calls to `open`. Reasoning that led to nothing is dropped, since it may not end a message. */
function assistantParts(parts: readonly ReplyPart[], claim: (id: string) => string, open: OpenCall[]): ReplyPart[] {
  const end = parts.findLastIndex(isSubstance);
  const legal: ReplyPart[] = [];
  for (const part of parts.slice(0, end + 1)) {
    if (part.type === "call") {
      const call = legalCall(part, claim(part.id));
      open.push({ logged: part.id, sent: call.id });
      legal.push(call);
    } else if (isFilled(part)) legal.push(part);
  }
  return legal;
}

function legalCall(call: ToolCall, id: string): ToolCall {
  const name = legalToolName(call.name);
  return id === call.id && name === call.name ? call : { ...call, id, name };
}

/** Most of a long conversation, which is gone through at every step. */
function isJustResults(parts: readonly UserPart[], open: readonly OpenCall[]): boolean {
  if (parts.length !== open.length || parts.length === 0) return false;
  return open.every(({ logged, sent }, at) => {
    const part = parts[at];
    return part?.type === "result" && logged === sent && isLegalResult(part, sent);
  });
}

function isLegalResult({ callId, content }: ResultPart, sentId: string): boolean {
  return callId === sentId && content.length > 0 && content.every(isFilled);
}

/** One result for each open call, in order, and then the rest. */
function userParts(parts: readonly UserPart[], open: readonly OpenCall[]): UserPart[] {
  const rest = [...parts];
  const legal: UserPart[] = open.map((call) => legalResult(takeResult(rest, call.logged), call.sent));
  for (const part of rest) {
    if (part.type === "result") legal.push(text(STAND_INS.strayResult), ...part.content.filter(isFilled));
    else if (isFilled(part)) legal.push(part);
  }
  return legal.length > 0 ? legal : [text(STAND_INS.emptyMessage)];
}

function takeResult(parts: UserPart[], callId: string): ResultPart | undefined {
  const result = parts.find((part): part is ResultPart => part.type === "result" && part.callId === callId);
  if (result) parts.splice(parts.indexOf(result), 1);
  return result;
}

function legalResult(result: ResultPart | undefined, callId: string): ResultPart {
  if (!result) return { type: "result", callId, content: [text(STAND_INS.missingResult)], isError: true };
  if (isLegalResult(result, callId)) return result;
  const content = result.content.filter(isFilled);
  return { ...result, callId, content: content.length > 0 ? content : [text(STAND_INS.emptyResult)] };
}

function text(value: string): Block {
  return { type: "text", text: value };
}
