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

describe.each(SUBJECTS)("%s", (_label, model, open) => {
  const checks = providerConformance(async (script, options) => {
    const log = await startProviderServer(script, options);
    return { provider: open(log), model, log, close: log.close };
  });
  for (const { name, run } of checks) test(name, run);
});
