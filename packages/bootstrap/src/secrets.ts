import type { Settings } from "@covey/contracts";
import { type ProviderKeys, providerKeys } from "@covey/models";
import { storeCredentials } from "./store-setting.js";

export type Env = Readonly<Record<string, string | undefined>>;

const SEARCH_KEY_VARIABLES = { brave: "BRAVE_API_KEY", tavily: "TAVILY_API_KEY", searxng: undefined };

/** Where AI SDK providers and other clients keep a model's key. A bridged model reads its own, so Covey is never told of it. */
const OTHER_KEY_VARIABLES = [
  ...`AI_GATEWAY ALIBABA BASETEN CEREBRAS COHERE DASHSCOPE DEEPINFRA FIREWORKS GOOGLE_GENERATIVE_AI HUGGINGFACE MINIMAX
    OLLAMA PERPLEXITY SAMBANOVA TOGETHER TOGETHER_AI ZHIPU`
    .split(/\s+/)
    .map((provider) => `${provider}_API_KEY`),
  "CLAUDE_CODE_OAUTH_TOKEN",
];

/** What Covey itself shows a collector or a Temporal server. */
const OWN_CREDENTIALS = ["OTEL_EXPORTER_OTLP_HEADERS", "OTEL_EXPORTER_OTLP_TRACES_HEADERS", "TEMPORAL_API_KEY"];

/** The keys of all a Covey's folders. None is forgotten: one that was replaced may still work, and still lie in a file. */
export class Secrets {
  readonly env: Env;
  /** The environment for every process that Covey starts. It changes in place as keys become known. */
  readonly envWithout: Env = {};
  /** For providers, which add each key that is known only once a call is made. */
  readonly keys: ProviderKeys;
  readonly #all = providerKeys({ settings: { providers: {} }, env: {} });
  readonly #variables = new Set(OWN_CREDENTIALS);
  /** The providers' alone. Another key may be given to an MCP server by name. */
  readonly #providers = { variables: new Set<string>(), values: new Set<string>() };

  constructor(env: Env) {
    this.env = env;
    const add = (key: string): void => {
      const before = this.values();
      this.#all.add(key);
      if (this.values() !== before) this.#filterEnv();
    };
    this.keys = { variables: this.#all.variables, values: this.values, add };
  }

  readonly values = (): readonly string[] => this.#all.values();

  /** Takes in one folder's keys, and the environment as it is now. */
  learn(settings: Settings, storedKeys: ReadonlyMap<string, string>): void {
    const { env } = this;
    const keys = providerKeys({ settings, env, storedKeys });
    for (const name of keys.variables) this.#providers.variables.add(name);
    for (const key of keys.values()) this.#providers.values.add(key);
    const { webSearch } = settings;
    const searchVariable = webSearch && (webSearch.apiKeyEnv ?? SEARCH_KEY_VARIABLES[webSearch.backend]);
    const others = searchVariable ? [searchVariable, ...OTHER_KEY_VARIABLES] : OTHER_KEY_VARIABLES;
    for (const key of [...keys.values(), ...others.map((name) => env[name]?.trim() ?? "")]) this.#all.add(key);
    for (const name of [...keys.variables, ...others]) this.#variables.add(name);
    for (const { values, variables } of [storeCredentials(settings.store, env), ...poolCredentials(settings, env)]) {
      for (const value of values) this.#all.add(value);
      for (const name of variables) this.#variables.add(name);
    }
    this.#filterEnv();
  }

  /** The `env` of settings, without keys. Claude Code's often holds one, which is then kept out of logs too. */
  withoutKeys(variables: Readonly<Record<string, string>>): Record<string, string> {
    const entries = Object.entries(variables);
    const isKey = (name: string): boolean => this.#variables.has(name) || name === "ANTHROPIC_CUSTOM_HEADERS";
    for (const [name, value] of entries) if (isKey(name)) this.keys.add(value.trim());
    return Object.fromEntries(entries.filter(([name, value]) => !isKey(name) && !holdsAny(value, this.values())));
  }

  /** By its name, or because it holds a copy. */
  holdsProviderKey(variable: string): boolean {
    const { variables, values } = this.#providers;
    return variables.has(variable) || holdsAny(this.env[variable], [...values]);
  }

  #filterEnv(): void {
    // People also keep a key under a name of their own.
    const kept = Object.entries(this.env).filter(
      ([name, value]) => !this.#variables.has(name) && !holdsAny(value, this.values()),
    );
    replaceVariables(this.envWithout, Object.fromEntries(kept));
  }
}

/** What would let a command or a model read other children's work in a pool of workers. */
function poolCredentials({ remote = {} }: Settings, env: Env): ReturnType<typeof storeCredentials>[] {
  const { keyEnv, storageUrlEnv } = remote;
  const keys = keyEnv ? [{ variables: [keyEnv], values: env[keyEnv]?.split(",").map((key) => key.trim()) ?? [] }] : [];
  return [...keys, storeCredentials(storageUrlEnv ? { urlEnv: storageUrlEnv } : undefined, env)];
}

function holdsAny(value: unknown, keys: readonly string[]): boolean {
  return typeof value === "string" && keys.some((key) => value.includes(key));
}

/** In place, since ports and plugins hold on to the object. */
export function replaceVariables(target: Record<string, string | undefined>, source: Env): void {
  for (const name of Object.keys(target)) if (!Object.hasOwn(source, name)) delete target[name];
  Object.assign(target, source);
}
