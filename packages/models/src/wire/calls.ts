import { cutToBytes, type ModelReply, type ReplyPart, type ToolCall } from "@covey/contracts";
import { isRecord } from "@covey/internal";
import { isBlank, parseJson } from "./json.js";

const MALFORMED_BYTES = 2000;

/** A call from its arguments as a server gave them: JSON text, an object, or nothing. */
export function toolCall(id: string, name: string, given: unknown): ToolCall {
  const input = decode(given);
  if (isRecord(input)) return { type: "call", id, name, input };
  const text = typeof given === "string" ? given : JSON.stringify(given);
  return { type: "call", id, name, input: {}, malformed: cutToBytes(text, MALFORMED_BYTES) };
}

function decode(given: unknown): unknown {
  if (typeof given !== "string") return given ?? {};
  if (isBlank(given)) return {};
  const value = parseJson(given);
  // Some servers encode the arguments twice.
  if (typeof value === "string") return parseJson(value);
  return value === null ? {} : value;
}

/**
 * Leaves out the calls that must not run: all those of a refusal, and one that was being written when the output limit
 * was reached. That one may even parse, since some servers close the JSON themselves.
 */
export function withoutCutCalls(parts: ReplyPart[], stop: ModelReply["stop"]): ReplyPart[] {
  if (stop === "refusal") return parts.filter((part) => part.type !== "call");
  return stop === "length" && parts.at(-1)?.type === "call" ? parts.slice(0, -1) : parts;
}
