import type { ProviderSettings } from "@covey/contracts";
import type { DialectName } from "../chat/dialects.js";
import type { Api } from "./address.js";

export type Env = Readonly<Record<string, string | undefined>>;

export type ServerKind = "ollama" | "lmstudio" | "llamacpp";

export interface Preset {
  /** Absent where it depends on the model. */
  api?: ProviderSettings["api"];
  baseUrl?: string;
  baseUrlEnv?: string;
  /** The variables that may hold its key. The first that is set wins. */
  keyVariables?: readonly string[];
  /** One more, whose value is sent as a bearer token. */
  tokenVariable?: string;
  defaultModel?: string;
  dialect?: DialectName;
  /** Its id in genai-prices. */
  catalog?: string;
  unmetered?: boolean;
  defaultWindow?: number;
  /** It runs on the user's machine, and works without a key. */
  server?: ServerKind;
  cloud?: Cloud;
  /** Its addresses as its console shows them, at which a plain endpoint would find no API. */
  bareAddress?: RegExp;
  owns?(modelId: string): boolean;
}

/** A platform whose address depends on the account, and whose protocol depends on the model. */
export interface Cloud {
  hosts: RegExp;
  /** The settings that it alone reads. */
  fields: readonly (keyof ProviderSettings)[];
  /** What to say, besides the variable, to someone who has no key. */
  keyAdvice: string;
  /** What is missing or wrong in its address, and what to do. */
  fault(endpoint: Endpoint, env: Env): string | undefined;
  target(endpoint: Endpoint, env: Env, modelId: string): Target | undefined;
}

/** How one model of an endpoint is called. */
export interface Target {
  api: Api;
  url: URL;
  /** In lower case, if it is not the API's usual one. */
  keyHeader?: string;
  /** Put over the request's top-level fields. Undefined removes one. */
  bodyFields?: Record<string, unknown>;
}

export interface Credential {
  key: ProviderSettings["apiKey"];
  /** The setting, variable or command that gives the key. */
  keySource: string;
  keyHeader?: string;
}

/** A preset or named endpoint, with its settings and environment variables applied. */
export interface Endpoint extends Preset, Credential, Pick<Target, "bodyFields"> {
  name: string;
  own: ProviderSettings;
  /** The setting or variable that gives the address. */
  addressSource: string;
  needsKey: boolean;
  /** Whether a key that `covey login` stored would be used. */
  readsStoredKey: boolean;
  /** With lower-case names. */
  headers: Record<string, string>;
}
