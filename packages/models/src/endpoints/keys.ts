import { messageOf, ProviderError } from "@covey/contracts";
import { unlessAborted } from "../wire/abort.js";
import { CREDENTIAL_HEADER, cleanKey, type Endpoint, type ProviderSources, resolveEndpoints } from "./endpoint.js";
import { PRESETS } from "./presets.js";

/** Shorter ones are placeholders such as `ollama`, and hiding them would mangle ordinary text. */
const MIN_SECRET_LENGTH = 8;

/** What must be kept from child processes, logs and exports. */
export interface ProviderKeys {
  /** The environment variables that hold keys. */
  variables: readonly string[];
  /** Every key known so far, longest first. It is the same list until a key is added. */
  values(): readonly string[];
  /** Providers call this with each key that a function returns or a call brings. */
  add(key: string): void;
}

export function providerKeys(sources: ProviderSources): ProviderKeys {
  const endpoints = resolveEndpoints(sources);
  const named = [...Object.values(PRESETS), ...endpoints].flatMap(({ apiKeyEnv }) => apiKeyEnv ?? []);
  const variables = [...new Set(named)];
  let values: readonly string[] = [];
  const add = (key: string): void => {
    if (key.length < MIN_SECRET_LENGTH || values.includes(key)) return;
    values = [...values, key].sort((a, b) => b.length - a.length);
  };
  for (const variable of variables) add(cleanKey(sources.env[variable] ?? "") ?? "");
  for (const { key, headers } of endpoints) {
    if (typeof key === "string") add(key);
    for (const [header, value] of Object.entries(headers)) {
      if (CREDENTIAL_HEADER.test(header)) add(value.replace(/^(?:Bearer|Basic)\s+/i, ""));
    }
  }
  return { variables, values: () => values, add };
}

/** A key that a function supplies. All calls share one answer, until the provider refuses it. */
export class RenewableKey {
  readonly #fetch: () => string | Promise<string>;
  readonly #endpoint: Endpoint;
  #current: Promise<string> | undefined;

  constructor(fetch: () => string | Promise<string>, endpoint: Endpoint) {
    this.#fetch = fetch;
    this.#endpoint = endpoint;
  }

  /** Makes a call with the key, and after a 401 once more with a fresh one. */
  async use<Result>(call: (key: string) => Promise<Result>, signal: AbortSignal): Promise<Result> {
    const shared = this.#shared();
    const key = await unlessAborted(shared, signal);
    try {
      return await call(key);
    } catch (error) {
      if (!ProviderError.is(error) || error.details.status !== 401) throw error;
      this.#discard(shared);
      return call(await unlessAborted(this.#shared(), signal));
    }
  }

  #shared(): Promise<string> {
    if (this.#current) return this.#current;
    const asked = this.#ask();
    this.#current = asked;
    asked.catch(() => this.#discard(asked));
    return asked;
  }

  /** Does nothing if another call has already replaced `refused`. */
  #discard(refused: Promise<string>): void {
    if (this.#current === refused) this.#current = undefined;
  }

  async #ask(): Promise<string> {
    try {
      const key: unknown = await this.#fetch();
      const cleaned = typeof key === "string" && cleanKey(key);
      if (cleaned) return cleaned;
      throw new Error("it returned no key");
    } catch (cause) {
      const message = `The apiKey function of ${this.#endpoint.name} failed: ${messageOf(cause)}`;
      throw new ProviderError("auth", message, { cause });
    }
  }
}
