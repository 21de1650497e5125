import { createAnthropic } from "@ai-sdk/anthropic";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import type { Provider } from "@covey/contracts";
import { type ProviderServer, providerConformance, startProviderServer } from "@covey/testing";
import { describe, test } from "vitest";
import { providerNamed } from "../test/harness.js";
import { aiSdkProvider } from "./index.js";

const builtIn = (name: string) => (server: ProviderServer) => providerNamed(name, { env: server.env });

const SUBJECTS: [label: string, model: string, open: (server: ProviderServer) => Provider][] = [
  ["Anthropic Messages", "claude-sonnet-5-5", builtIn("anthropic")],
  ["OpenAI Responses", "gpt-5.5", builtIn("openai")],
  [
    "chat completions",
    "deepseek-v4-pro",
    ({ url }) => providerNamed("deepseek", { providers: { deepseek: { baseUrl: url, apiKey: "test-key" } } }),
  ],
  [
    "Gemini",
    "gemini-3.8-flash",
    ({ url }) => providerNamed("gemini", { env: { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: "test-key" } }),
  ],
  [
    "the AI SDK's Anthropic provider",
    "claude-sonnet-4-5",
    ({ url }) => aiSdkProvider("sdk", createAnthropic({ baseURL: `${url}/v1`, apiKey: "test-key" })),
  ],
  [
    "the AI SDK's OpenAI-compatible provider",
    "deepseek-v4-pro",
    ({ url }) => {
      const settings = { name: "local", baseURL: `${url}/v1`, apiKey: "test-key", includeUsage: true };
      return aiSdkProvider("sdk", createOpenAICompatible(settings)("deepseek-v4-pro"));
    },
  ],
];

describe.each(SUBJECTS)("%s", (label, model, open) => {
  const checks = providerConformance(async (script, options) => {
    const log = await startProviderServer(script, options);
    return { provider: open(log), model, log, close: log.close };
  });
  // Gemini's server parses arguments itself, and fails the reply if it cannot: see gemini.test.ts.
  const applies = (name: string): boolean => label !== "Gemini" || !name.includes("arguments are not JSON");
  for (const { name, run } of checks) if (applies(name)) test(name, run);
});
