import { isClaude, isGemini, isOpenAi } from "../catalog/families.js";
import { azure, bedrock, vertex } from "./clouds.js";
import type { Preset } from "./types.js";

/** A colon marks one of Ollama's tags, and a slash a model that someone else hosts. */
const family = (prefix: string) => (modelId: string) => new RegExp(`^(?:${prefix})-[^:/]*$`, "i").test(modelId);

const LOCAL = { api: "chat", unmetered: true, defaultWindow: 32_768 } as const;
const ZAI = {
  api: "chat",
  keyVariables: ["ZAI_API_KEY"],
  defaultModel: "glm-5.3",
  dialect: "zai",
  catalog: "zai",
} as const;

/** In order of preference: with no model named, the first one that can be used is. */
export const FIRST_PRESETS: Readonly<Record<string, Preset>> = {
  anthropic: {
    api: "anthropic",
    baseUrl: "https://api.anthropic.com",
    baseUrlEnv: "ANTHROPIC_BASE_URL",
    keyVariables: ["ANTHROPIC_API_KEY"],
    tokenVariable: "ANTHROPIC_AUTH_TOKEN",
    defaultModel: "claude-sonnet-5-5",
    catalog: "anthropic",
    owns: isClaude,
  },
  openai: {
    baseUrl: "https://api.openai.com/v1",
    baseUrlEnv: "OPENAI_BASE_URL",
    keyVariables: ["OPENAI_API_KEY"],
    defaultModel: "gpt-6.1-sol",
    catalog: "openai",
    owns: isOpenAi,
  },
  openrouter: {
    api: "chat",
    baseUrl: "https://openrouter.ai/api/v1",
    keyVariables: ["OPENROUTER_API_KEY"],
    defaultModel: "anthropic/claude-sonnet-5.5",
    dialect: "openrouter",
    catalog: "openrouter",
  },
  deepseek: {
    api: "chat",
    baseUrl: "https://api.deepseek.com",
    keyVariables: ["DEEPSEEK_API_KEY"],
    defaultModel: "deepseek-v4-pro",
    dialect: "deepseek",
    catalog: "deepseek",
    owns: family("deepseek"),
  },
  zai: { ...ZAI, baseUrl: "https://api.z.ai/api/paas/v4", owns: family("glm") },
  "zai-coding": { ...ZAI, baseUrl: "https://api.z.ai/api/coding/paas/v4", unmetered: true },
  ollama: {
    ...LOCAL,
    baseUrl: "http://localhost:11434/v1",
    baseUrlEnv: "OLLAMA_HOST",
    dialect: "ollama",
    server: "ollama",
  },
};

/**
 * These came after people had named endpoints of their own, and had these variables set for other tools. So they rank
 * below named endpoints, and do not take over one that has their name.
 */
export const LATER_PRESETS: Readonly<Record<string, Preset>> = {
  gemini: {
    api: "gemini",
    baseUrl: "https://generativelanguage.googleapis.com",
    baseUrlEnv: "GOOGLE_GEMINI_BASE_URL",
    keyVariables: ["GEMINI_API_KEY", "GOOGLE_API_KEY"],
    defaultModel: "gemini-3.8-flash",
    bareAddress: /\/\/generativelanguage\.googleapis\.com(?:\/v1\w*)?\/?$/,
    catalog: "google",
    owns: isGemini,
  },
  xai: {
    api: "chat",
    baseUrl: "https://api.x.ai/v1",
    baseUrlEnv: "XAI_BASE_URL",
    keyVariables: ["XAI_API_KEY"],
    defaultModel: "grok-4.7",
    dialect: "xai",
    catalog: "x-ai",
    owns: family("grok"),
  },
  groq: {
    api: "chat",
    baseUrl: "https://api.groq.com/openai/v1",
    baseUrlEnv: "GROQ_BASE_URL",
    keyVariables: ["GROQ_API_KEY"],
    defaultModel: "openai/gpt-oss-120b",
    dialect: "groq",
    catalog: "groq",
  },
  mistral: {
    api: "chat",
    baseUrl: "https://api.mistral.ai/v1",
    baseUrlEnv: "MISTRAL_BASE_URL",
    keyVariables: ["MISTRAL_API_KEY"],
    defaultModel: "mistral-medium-latest",
    dialect: "mistral",
    catalog: "mistral",
    owns: family("mistral|ministral|magistral|codestral|devstral|pixtral"),
  },
  moonshot: {
    api: "chat",
    baseUrl: "https://api.moonshot.ai/v1",
    baseUrlEnv: "MOONSHOT_BASE_URL",
    keyVariables: ["MOONSHOT_API_KEY"],
    defaultModel: "kimi-k3",
    dialect: "moonshot",
    catalog: "moonshotai",
    owns: family("kimi|moonshot"),
  },
  azure: {
    cloud: azure,
    baseUrlEnv: "AZURE_OPENAI_ENDPOINT",
    keyVariables: ["AZURE_OPENAI_API_KEY", "AZURE_API_KEY"],
    bareAddress: /\.azure\.(?:com|us|cn)(?:\/openai|\/openai\/deployments\/[^/?]+)?\/?$/,
    catalog: "azure",
  },
  bedrock: {
    cloud: bedrock,
    baseUrlEnv: "AWS_ENDPOINT_URL_BEDROCK_RUNTIME",
    keyVariables: ["AWS_BEARER_TOKEN_BEDROCK"],
    defaultModel: "global.anthropic.claude-sonnet-5-5",
    catalog: "aws",
  },
  vertex: {
    cloud: vertex,
    baseUrlEnv: "GOOGLE_VERTEX_BASE_URL",
    keyVariables: ["GOOGLE_VERTEX_API_KEY"],
    defaultModel: "gemini-3.8-flash",
    catalog: "google",
    owns: isGemini,
  },
  lmstudio: {
    ...LOCAL,
    baseUrl: "http://localhost:1234/v1",
    baseUrlEnv: "LMSTUDIO_BASE_URL",
    keyVariables: ["LM_API_TOKEN"],
    dialect: "lmstudio",
    server: "lmstudio",
  },
  llamacpp: {
    ...LOCAL,
    baseUrl: "http://127.0.0.1:8080/v1",
    baseUrlEnv: "LLAMACPP_BASE_URL",
    keyVariables: ["LLAMA_API_KEY"],
    dialect: "llamacpp",
    server: "llamacpp",
  },
};

export const PRESETS: ReadonlyMap<string, Preset> = new Map(Object.entries({ ...FIRST_PRESETS, ...LATER_PRESETS }));
