// Passing on a call that another program wrote.
import type { ModelApi, ModelInfo, Relayed } from "@covey/contracts";
import { Refusal } from "../wire/protocol.js";
import type { Endpoint } from "./types.js";

export function relayTerms({ baseUrlEnv, keyVariables, defaultModel }: Endpoint, api: ModelApi): ModelInfo["relay"] {
  return { api, addressVariable: baseUrlEnv, keyVariable: keyVariables?.[0], defaultModel };
}

/** A server that has one of OpenAI's two APIs may well have the other, at the same address. */
export function isSameFamily(a: ModelApi, b: ModelApi): boolean {
  return a === b || [a, b].every((api) => api === "chat" || api === "responses");
}

/** Google's addresses say whether a reply is streamed. */
export function unstream(url: URL): void {
  url.pathname = url.pathname
    .replace(":streamGenerateContent", ":generateContent")
    .replace(":streamRawPredict", ":rawPredict");
  url.searchParams.delete("alt");
}

/** Hands a reply on as it comes, but for its end: a program hangs up on that, and the call would be billed as broken. */
export class Tee {
  readonly #relayed: Relayed;
  #held = "";

  constructor(relayed: Relayed) {
    this.#relayed = relayed;
  }

  take(text: string): void {
    this.#held += text;
  }

  /** All that was taken has been read, and more is to come. */
  pass(): void {
    if (this.#relayed.isStreamed) this.end();
  }

  end(): void {
    if (this.#held) this.#relayed.onText(this.#held);
    this.#held = "";
  }

  fail(error: unknown): void {
    if (!(error instanceof Refusal)) this.#relayed.onFailure();
    else if (error.status === undefined) this.#relayed.onFailure({ status: 200, text: this.#held });
    else {
      const text = typeof error.body === "string" ? error.body : JSON.stringify(error.body);
      this.#relayed.onFailure({ status: error.status, text });
    }
  }
}
