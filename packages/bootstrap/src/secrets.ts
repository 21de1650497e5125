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

/** Where AI SDK providers and other clients keep a model's key. A bridged model reads its own, so Covey is never told of it. */
const OTHER_KEY_VARIABLES = [
  ...`AI_GATEWAY ALIBABA AZURE AZURE_OPENAI BASETEN CEREBRAS COHERE DASHSCOPE DEEPINFRA FIREWORKS GEMINI
    GOOGLE_GENERATIVE_AI GOOGLE_VERTEX GROQ HUGGINGFACE MINIMAX MISTRAL MOONSHOT OLLAMA PERPLEXITY SAMBANOVA TOGETHER
    TOGETHER_AI XAI ZHIPU`
    .split(/\s+/)
    .map((provider) => `${provider}_API_KEY`),
  "ANTHROPIC_AUTH_TOKEN",
  "AWS_BEARER_TOKEN_BEDROCK",
  "CLAUDE_CODE_OAUTH_TOKEN",
];

/** What Covey itself shows a collector or a Temporal server. */
const OWN_CREDENTIALS = ["OTEL_EXPORTER_OTLP_HEADERS", "OTEL_EXPORTER_OTLP_TRACES_HEADERS", "TEMPORAL_API_KEY"];

export function findSecrets(settings: Settings, env: Env): Secrets {
  const keys = providerKeys({ settings, env });
  const { webSearch } = settings;
  const searchVariable = webSearch && (webSearch.apiKeyEnv ?? SEARCH_KEY_VARIABLES[webSearch.backend]);
  const others = searchVariable ? [searchVariable, ...OTHER_KEY_VARIABLES] : OTHER_KEY_VARIABLES;
  for (const name of others) keys.add(env[name]?.trim() ?? "");
  const names = new Set([...keys.variables, ...others, ...OWN_CREDENTIALS]);
  // People also keep a key under a name of their own.
  const holdsKey = (value = ""): boolean => keys.values().some((key) => value.includes(key));
  const envWithout = Object.fromEntries(
    Object.entries(env).filter(([name, value]) => !names.has(name) && !holdsKey(value)),
  );
  return { keys, values: () => keys.values(), envWithout };
}
