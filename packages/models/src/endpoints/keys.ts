import { messageOf, ProviderError } from "@covey/contracts";
import { isRecord, unlessAborted } from "@covey/internal";
import { parseJson } from "../wire/json.js";
import { CREDENTIAL_HEADER, cleanKey, type Endpoint, type ProviderSources, resolveEndpoints } from "./endpoint.js";
import { PRESETS } from "./presets.js";

/** Shorter ones are placeholders such as `ollama`, and hiding them would mangle ordinary text. */
const MIN_SECRET_LENGTH = 8;
/** A token is replaced this long before it expires, so that it does not expire on the way. */
const EXPIRY_MARGIN_MS = 60_000;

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
  const named = [...PRESETS.values(), ...endpoints].flatMap(({ keyVariables = [], tokenVariable = [] }) =>
    keyVariables.concat(tokenVariable),
  );
  const variables = [...new Set(named)];
  let values: readonly string[] = [];
  const add = (key: string): void => {
    if (key.length < MIN_SECRET_LENGTH || values.includes(key)) return;
    values = [...values, key].sort((a, b) => b.length - a.length);
  };
  for (const variable of variables) add(cleanKey(sources.env[variable] ?? "") ?? "");
  for (const key of sources.storedKeys?.values() ?? []) add(cleanKey(key) ?? "");
  for (const { key, headers } of endpoints) {
    if (typeof key === "string") add(key);
    for (const [header, value] of Object.entries(headers)) {
      if (CREDENTIAL_HEADER.test(header)) add(value.replace(/^(?:Bearer|Basic)\s+/i, ""));
    }
  }
  return { variables, values: () => values, add };
}

/** Each endpoint, with the setting or variable that gives it a key. A stored key is used only where there is none. */
export function keySources({ settings, env }: ProviderSources): Map<string, string | undefined> {
  return new Map(resolveEndpoints({ settings, env }).map(({ name, key, keySource }) => [name, key && keySource]));
}

/** A key that a function or a command supplies. All calls share one answer, until it expires or is refused. */
export class RenewableKey {
  readonly #fetch: () => string | Promise<string>;
  readonly #endpoint: Endpoint;
  #current: Promise<string> | undefined;
  #expiresAt = Infinity;

  constructor(fetch: () => string | Promise<string>, endpoint: Endpoint) {
    this.#fetch = fetch;
    this.#endpoint = endpoint;
  }

  /** Makes a call with the key, and after a refusal once more with a fresh one. */
  async use<Result>(call: (key: string) => Promise<Result>, signal: AbortSignal): Promise<Result> {
    const shared = this.#shared();
    const key = await unlessAborted(shared, signal);
    try {
      return await call(key);
    } catch (error) {
      if (!this.#isRefusal(error)) throw error;
      this.#discard(shared);
      return call(await unlessAborted(this.#shared(), signal));
    }
  }

  /** Bedrock answers an expired token with a 403, and Google a bad key with a 400. A function is asked after a 401 alone. */
  #isRefusal(error: unknown): boolean {
    if (!ProviderError.is(error)) return false;
    return error.details.status === 401 || (error.fault === "auth" && this.#isCommand);
  }

  get #isCommand(): boolean {
    return this.#fetch !== this.#endpoint.own.apiKey;
  }

  #shared(): Promise<string> {
    if (this.#current && Date.now() < this.#expiresAt) return this.#current;
    this.#expiresAt = Infinity;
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
      if (!cleaned) throw new Error("it returned no key");
      this.#expiresAt = Date.now() + Math.min(this.#endpoint.own.apiKeyTtlMs ?? Infinity, lifetimeOf(cleaned));
      return cleaned;
    } catch (cause) {
      const source = this.#isCommand ? "apiKeyCommand" : "apiKey function";
      const message = `The ${source} of ${this.#endpoint.name} failed: ${messageOf(cause)}`;
      throw new ProviderError("auth", message, { cause });
    }
  }
}

/** How long a JSON Web Token may be used. Any other key, or one that the clock says is past, is used until it is refused. */
function lifetimeOf(token: string): number {
  const claims = parseJson(Buffer.from(token.split(".")[1] ?? "", "base64url").toString());
  const left = isRecord(claims) && typeof claims.exp === "number" ? claims.exp * 1000 - Date.now() : 0;
  return left > 0 ? Math.max(left - EXPIRY_MARGIN_MS, left / 2) : Infinity;
}
