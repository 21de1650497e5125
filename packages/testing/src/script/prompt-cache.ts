// A model of a provider's prompt cache, after Anthropic's published rules. A token is four bytes.
import type { Usage } from "@covey/contracts";
import { digest } from "./reasoning.js";

const LOOK_BACK_BLOCKS = 20;
const MIN_CACHED_TOKENS = 1024;
export const BYTES_PER_TOKEN = 4;

export interface CacheBlock {
  text: string;
  /** Whether a cached prefix may end here. */
  marked: boolean;
}

export function tokensIn(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN);
}

export class PromptCache {
  readonly #entries = new Set<string>();

  /** Prices a request on arrival. Call `publish` when its reply begins: only then can others read what it wrote. */
  price(model: string, blocks: readonly CacheBlock[]): { usage: Usage; publish(): void } {
    const written: string[] = [];
    let key = model;
    let [total, read, cached] = [0, 0, 0];
    let hit = { at: -Infinity, tokens: 0 };
    for (const [at, block] of blocks.entries()) {
      key = digest(key, block.text);
      total += tokensIn(block.text);
      if (this.#entries.has(key)) hit = { at, tokens: total };
      if (!block.marked || total < MIN_CACHED_TOKENS) continue;
      if (at - hit.at < LOOK_BACK_BLOCKS) read = hit.tokens;
      cached = total;
      written.push(key);
    }
    return {
      usage: { input: total - cached, output: 0, cacheRead: read, cacheWrite: cached - read },
      publish: () => {
        for (const entry of written) this.#entries.add(entry);
      },
    };
  }
}
