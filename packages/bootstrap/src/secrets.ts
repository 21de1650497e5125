import type { Settings } from "@covey/contracts";
import { type ProviderKeys, providerKeys } from "@covey/models";

export type Env = Readonly<Record<string, string | undefined>>;

export interface Secrets {
  keys: ProviderKeys;
  values(): readonly string[];
  /** The environment for every process that Covey starts. */
  envWithout: Env;
}

const SEARCH_KEY_VARIABLES = { brave: "BRAVE_API_KEY", tavily: "TAVILY_API_KEY", searxng: undefined };

export function findSecrets(settings: Settings, env: Env): Secrets {
  const keys = providerKeys({ settings, env });
  const { webSearch } = settings;
  const searchVariable = webSearch && (webSearch.apiKeyEnv ?? SEARCH_KEY_VARIABLES[webSearch.backend]);
  if (searchVariable) keys.add(env[searchVariable]?.trim() ?? "");
  const names = new Set([...keys.variables, searchVariable]);
  // People also keep a key under a name of their own.
  const holdsKey = (value = ""): boolean => keys.values().some((key) => value.includes(key));
  const envWithout = Object.fromEntries(
    Object.entries(env).filter(([name, value]) => !names.has(name) && !holdsKey(value)),
  );
  return { keys, values: () => keys.values(), envWithout };
}
