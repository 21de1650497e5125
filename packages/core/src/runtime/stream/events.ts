// What a user may see of a session. Each field is copied by name, so that nothing new gets through unnoticed.
import {
  type ApprovalRequest,
  type Outcome,
  type SessionEvent,
  type StreamEvent,
  type StreamRequest,
  textOf,
} from "@covey/contracts";
import { answerIn, GUARDRAIL } from "@covey/internal";
import { ROOT_ID } from "../drafts.js";

/** An entry gives one event at most, whatever came before it, so a reader can go on from any cursor. */
export function streamEventOf(event: SessionEvent): StreamEvent | undefined {
  const isRoot = "agentId" in event && event.agentId === ROOT_ID;
  if (event.type === "delta") return isRoot && event.kind === "text" ? { type: "delta", text: event.text } : undefined;
  if (event.type === "retry") return isRoot ? { type: "reset" } : undefined;
  if (event.type !== "entry") return undefined;
  const { entry } = event;
  if (entry.type === "asked") return { type: "approval", request: streamRequestOf(entry.request) };
  if (entry.type === "answered") return { type: "answered", id: entry.id, decision: entry.answer.decision };
  if (!isRoot) return undefined;
  switch (entry.type) {
    case "reply": {
      const calls = entry.parts.flatMap((part) => (part.type === "call" ? [{ id: part.id, name: part.name }] : []));
      return { type: "message", text: entry.sentBack ? "" : answerIn(textOf(entry.parts)), calls };
    }
    case "result":
      return { type: "tool_result", id: entry.callId, isError: entry.isError };
    case "changed":
      return entry.spec.type === undefined ? undefined : { type: "handoff", agent: entry.spec.type };
    case "recovered":
      return { type: "reset" };
    case "settled":
      return doneEvent(entry.outcome);
    default:
      return undefined;
  }
}

export function streamRequestOf({ id, subject }: ApprovalRequest): StreamRequest {
  if (subject.kind !== "permission") return { id, ...subject };
  return { id, kind: subject.kind, tool: subject.tool, input: subject.input };
}

export function doneEvent({ status, text, value, cause }: Outcome): StreamEvent {
  return {
    type: "done",
    status,
    text: answerIn(text),
    ...(value !== undefined && { value }),
    ...(cause && { code: cause.code }),
    ...(cause?.code === GUARDRAIL && { reason: cause.message }),
  };
}
