import { calcPrice, findProvider } from "@pydantic/genai-prices";
import fc from "fast-check";
import { expect, test } from "vitest";
import { providerNamed } from "../../test/harness.js";
import { createProviders } from "../index.js";
import { commonListings } from "./common-listings.js";
import { findListing, listedCost } from "./listing.js";

const USAGE = { input: 1000, output: 100, cacheRead: 10_000, cacheWrite: 2000 };

test.each(["anthropic", "openai", "deepseek", "zai", "openrouter"])(
  "every model of %s costs what genai-prices says",
  (providerId) => {
    const models = findProvider({ providerId })?.models ?? [];
    const listings = providerId === "anthropic" || providerId === "openai" ? commonListings(providerId) : models;
    const tokens = fc.oneof(fc.nat(400_000), fc.constantFrom(0, 200_000));
    const usages = fc.record({ input: tokens, output: tokens, cacheRead: tokens, cacheWrite: tokens });
    const dates = fc.date({ min: new Date("2025-01-01"), max: new Date("2028-01-01"), noInvalidDate: true });
    const samples = fc.sample(fc.tuple(usages, dates), { seed: 8, numRuns: Math.ceil(400 / models.length) });
    const ids = models.flatMap(({ id }) => [id, `${id.toUpperCase()}-20250414`]);
    expect(ids.length).toBeGreaterThan(0);
    for (const id of ids) {
      const listing = findListing(listings, id);
      for (const [usage, timestamp] of samples) {
        const { input, output, cacheRead, cacheWrite } = usage;
        const counts = {
          input_tokens: input + cacheRead + cacheWrite,
          output_tokens: output,
          cache_read_tokens: cacheRead,
          cache_write_tokens: cacheWrite,
        };
        const expected = calcPrice(counts, id, { providerId, timestamp })?.total_price;
        expect(listing && listedCost(listing, usage, timestamp), id).toEqual(
          expected === undefined ? undefined : expect.closeTo(expected, 9),
        );
      }
    }
  },
);

test("each preset's default model has a price and a window, but for the subscription's price", async () => {
  for (const provider of createProviders({ settings: { providers: {} }, env: {} })) {
    if (!provider.defaultModel) continue;
    const { cost, contextWindow } = await provider.describe(provider.defaultModel);
    expect([cost(USAGE) !== null, contextWindow >= 128_000], provider.name).toEqual([
      provider.name !== "zai-coding",
      true,
    ]);
  }
});

const providers = { gateway: { baseUrl: "https://models.test" }, groq: { baseUrl: "https://api.groq.com/openai/v1" } };

test.each([
  ["anthropic", "claude-sonnet-4-5", 200_000, 50_000, true],
  ["anthropic", "claude-3-5-haiku-latest", 200_000, 8192, true],
  ["anthropic", "claude-3-haiku-20240307", 200_000, 4096, true],
  ["anthropic", "claude-sonata-9", 1_000_000, 64_000, false],
  ["anthropic", "claude-sonnet-5-6", 1_000_000, 64_000, false],
  ["anthropic", "claude-opus-4-1", 200_000, 32_000, true],
  ["openai", "gpt-4o-mini", 128_000, 16_384, true],
  ["openai", "gpt-4-turbo", 128_000, 4096, true],
  ["openai", "gpt-4", 8192, 2048, true],
  ["openai", "gpt-6.2-sol", 1_050_000, 64_000, false],
  ["openai", "gpt-9-mini", 400_000, 64_000, false],
  ["openrouter", "openai/gpt-9", 1_050_000, 64_000, false],
  ["gemini", "gemini-2.5-pro", 1_048_576, 64_000, true],
  ["gemini", "gemini-9-pro", 1_048_576, 64_000, false],
  ["gemini", "gemini-3.99-flash", 1_048_576, 64_000, false],
  ["deepseek", "deepseek-v9-pro", 1_000_000, 64_000, false],
  ["zai", "glm-5.9", 1_000_000, 64_000, false],
  ["moonshot", "kimi-k9", 1_048_576, 64_000, false],
  ["xai", "grok-4.9", 500_000, 64_000, false],
  ["bedrock", "global.anthropic.claude-opus-5-9", 1_000_000, 64_000, false],
  ["gateway", "claude-sonnet-4-5", 200_000, 50_000, true],
  ["gateway", "gpt-oss-20b", 128_000, 32_000, false],
  ["groq", "openai/gpt-oss-120b", 131_072, 32_000, true],
])("%s/%s has a window of %i, an output limit of %i, and a price: %s", async (name, id, window, limit, priced) => {
  const { contextWindow, maxOutputTokens, cost } = await providerNamed(name, { providers }).describe(id);
  expect([contextWindow, maxOutputTokens, cost(USAGE) !== null]).toEqual([window, limit, priced]);
});

test("limits in settings win, a model's over its provider's, and leave room in the window", async () => {
  const models = { small: { contextWindow: 4096 }, wordy: { maxOutputTokens: 20_000 } };
  const provider = providerNamed("ollama", {
    providers: { ollama: { contextWindow: 64_000, maxOutputTokens: 9000, models } },
  });
  expect(await Promise.all(["other", "small", "wordy"].map((id) => provider.describe(id)))).toMatchObject([
    { contextWindow: 64_000, maxOutputTokens: 9000 },
    { contextWindow: 4096, maxOutputTokens: 2048 },
    { contextWindow: 64_000, maxOutputTokens: 20_000 },
  ]);
});

test.each([
  ["claude-haiku-4-5", { level: "off", tokens: 0 }],
  ["claude-sonnet-5-5", { level: "low", tokens: 8192 }],
  ["gpt-6-sol", { level: "off", tokens: 0 }],
  ["gpt-6.1-sol", { level: "low", tokens: 8192 }],
  ["gpt-5-mini", { level: "minimal", tokens: 2048 }],
  ["gemini-2.5-pro", { level: "minimal", tokens: 2048 }],
  ["deepseek-v4-pro", { level: "off", tokens: 0 }],
  ["glm-5.3", { level: "low", tokens: 8192 }],
  ["kimi-k2.7-code", { level: "low", tokens: 8192 }],
  ["gpt-4o", undefined],
  ["house-model", undefined],
])("the least that %s can think is %j", async (id, least) => {
  expect((await providerNamed("gateway", { providers }).describe(id)).leastReasoning).toEqual(least);
});
