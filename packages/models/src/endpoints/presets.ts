import type { ProviderSettings } from "@covey/contracts";
import { isClaude, isOpenAi } from "../catalog/families.js";
import type { DialectName } from "../chat/dialects.js";

export interface Preset {
  /** Absent for OpenAI, where it depends on the model. */
  api?: ProviderSettings["api"];
  baseUrl: string;
  baseUrlEnv?: string;
  apiKeyEnv?: string;
  defaultModel?: string;
  dialect?: DialectName;
  /** Its id in genai-prices. */
  catalog?: string;
  unmetered?: boolean;
  defaultWindow?: number;
  owns?(modelId: string): boolean;
}

const ZAI = { api: "chat", apiKeyEnv: "ZAI_API_KEY", defaultModel: "glm-5.3", dialect: "zai", catalog: "zai" } as const;

/** In order of preference: with no model named, the first one that can be used is. */
export const PRESETS: Readonly<Record<string, Preset>> = {
  anthropic: {
    api: "anthropic",
    baseUrl: "https://api.anthropic.com",
    baseUrlEnv: "ANTHROPIC_BASE_URL",
    apiKeyEnv: "ANTHROPIC_API_KEY",
    defaultModel: "claude-sonnet-5-5",
    catalog: "anthropic",
    owns: isClaude,
  },
  openai: {
    baseUrl: "https://api.openai.com/v1",
    baseUrlEnv: "OPENAI_BASE_URL",
    apiKeyEnv: "OPENAI_API_KEY",
    defaultModel: "gpt-6.1-sol",
    catalog: "openai",
    owns: isOpenAi,
  },
  openrouter: {
    api: "chat",
    baseUrl: "https://openrouter.ai/api/v1",
    apiKeyEnv: "OPENROUTER_API_KEY",
    defaultModel: "anthropic/claude-sonnet-5.5",
    dialect: "openrouter",
    catalog: "openrouter",
  },
  deepseek: {
    api: "chat",
    baseUrl: "https://api.deepseek.com",
    apiKeyEnv: "DEEPSEEK_API_KEY",
    defaultModel: "deepseek-v4-pro",
    dialect: "deepseek",
    catalog: "deepseek",
    owns: (modelId) => /^deepseek-[^:]*$/i.test(modelId),
  },
  zai: { ...ZAI, baseUrl: "https://api.z.ai/api/paas/v4", owns: (modelId) => /^glm-[^:]*$/i.test(modelId) },
  "zai-coding": { ...ZAI, baseUrl: "https://api.z.ai/api/coding/paas/v4", unmetered: true },
  ollama: { api: "chat", baseUrl: "http://localhost:11434/v1", unmetered: true, defaultWindow: 32_768 },
};
