import {
  cutToBytes,
  type Message,
  type ModelReply,
  type ModelRequest,
  printable,
  totalTokens,
  type Usage,
} from "@covey/contracts";
import { tokenCount } from "./json.js";
import { withUniqueCallIds } from "./names.js";

const BYTES_PER_TOKEN = 4;
const MAX_REFUSAL_BYTES = 1000;
const TOKENS_PER_IMAGE = 1500;

type Part = Message["parts"][number];

/** Usage from counts whose `input` includes the cached tokens. */
export function usageFromTotals(counts: Record<keyof Usage, unknown>): Usage {
  const cacheRead = tokenCount(counts.cacheRead);
  const cacheWrite = tokenCount(counts.cacheWrite);
  const input = Math.max(0, tokenCount(counts.input) - cacheRead - cacheWrite);
  return { input, output: tokenCount(counts.output), cacheRead, cacheWrite };
}

/** A reply as the runtime needs it, whatever the server left out: with unique call ids, and with usage. */
export function completeReply(request: ModelRequest, reply: ModelReply): ModelReply {
  const usage = totalTokens(reply.usage) > 0 ? reply.usage : estimateUsage(request, reply);
  const refusal = reply.refusal && printable(cutToBytes(reply.refusal.replace(/\s+/g, " "), MAX_REFUSAL_BYTES));
  const parts = withUniqueCallIds(reply.parts, request.messages);
  return { parts, stop: reply.stop, usage, ...(refusal && { refusal }) };
}

/** Stands in when a server reports no usage, so that budgets and compaction still have something to go by. */
function estimateUsage({ prompt, messages }: ModelRequest, reply: ModelReply): Usage {
  const input =
    tokensInText(JSON.stringify(prompt)) + tokensInParts(messages.flatMap((message): Part[] => [...message.parts]));
  return { input, output: tokensInParts(reply.parts), cacheRead: 0, cacheWrite: 0 };
}

function tokensInParts(parts: readonly Part[]): number {
  return parts.reduce((sum, part) => sum + tokensInPart(part), 0);
}

function tokensInPart(part: Part): number {
  if (part.type === "image") return TOKENS_PER_IMAGE;
  if (part.type === "result") return tokensInParts(part.content);
  return tokensInText(part.type === "call" ? part.name + JSON.stringify(part.input) : part.text);
}

function tokensInText(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN);
}
