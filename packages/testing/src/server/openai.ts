// What chat completions and the Responses API have in common.
import type { Usage } from "@covey/contracts";
import type { CacheBlock } from "../script/prompt-cache.js";
import type { Failure } from "./wire.js";

export const MAX_TOOLS = 128;

export function errorBody({ status, message, code }: Failure): unknown {
  const type = status < 500 ? "invalid_request_error" : "server_error";
  return { error: { message, type, param: null, code: code ?? null } };
}

export function overflow(tokens: number, limit: number): Failure {
  return {
    status: 400,
    code: "context_length_exceeded",
    message: `This model's maximum context length is ${limit} tokens. However, your messages resulted in ${tokens} tokens.`,
  };
}

/** These APIs cache the longest known prefix unasked, so every block counts as marked. */
export function cachedEverywhere(blocks: readonly unknown[]): CacheBlock[] {
  return blocks.map((block) => ({ text: JSON.stringify(block), marked: true }));
}

/** OpenAI's count of input tokens includes the cached ones. */
export function promptTokens(usage: Usage): number {
  return usage.input + usage.cacheRead + usage.cacheWrite;
}
