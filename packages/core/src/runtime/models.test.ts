import { DEFAULT_SETTINGS } from "@covey/contracts";
import { expect, test } from "vitest";
import { Models } from "./models.js";

const provider = (name, family, key = true) => ({
  name,
  defaultModel: `${family}-default`,
  owns: (id) => id.startsWith(family),
  unavailable: () => (key ? undefined : `Set ${name}'s key.`),
  describe: () => ({ contextWindow: 1000, maxOutputTokens: 100, cost: () => null }),
});
const modelsWith = (settings = {}) =>
  new Models({
    plugins: [{ providers: [provider("anthropic", "claude", false), provider("openai", "gpt")] }],
    configuration: { settings: { ...DEFAULT_SETTINGS, ...settings } },
  });
const parent = { provider: "openai", id: "gpt-5", level: "low" };

test.each([
  ["inherit", parent],
  ["Haiku", parent],
  ["sonnet[1m]", parent],
  ["main$high", { ...parent, level: "high" }],
  ["openai/org/model:free", { provider: "openai", id: "org/model:free" }],
  ["custom:openai:qwen3:8b$max", { provider: "openai", id: "qwen3:8b", level: "max" }],
  ["gpt-4.1", { provider: "openai", id: "gpt-4.1" }],
  ["Claude Sonnet 4.5 (copilot)", { provider: "anthropic", id: "claude-sonnet-4-5" }],
])("%s resolves", (text, expected) => {
  expect(modelsWith().resolve(text, parent)).toEqual(expected);
});

test.each(["nowhere/x", "llama", "gpt-5$loud", "constructor", "openai/"])("%s is an error that names it", (text) => {
  expect(() => modelsWith().resolve(text, parent)).toThrow(text);
});

test("an alias maps a name, and a level may be set alone", () => {
  const models = modelsWith({ modelAliases: { haiku: "openai/gpt-mini$low" } });
  expect(models.resolve("haiku", parent)).toEqual({ provider: "openai", id: "gpt-mini", level: "low" });
  expect(models.resolve("haiku", parent, "high").level).toBe("high");
  expect(models.resolve("inherit", parent, "max")).toEqual({ ...parent, level: "max" });
});

test("the root has no parent to inherit from", () => {
  expect(() => modelsWith().resolve("opus")).toThrow(/modelAliases/);
});

test("with no model named, the provider that has a key is used", () => {
  expect(modelsWith().preferred()).toEqual({ provider: "openai", id: "gpt-default" });
});

test("a price in settings applies to any provider's model", async () => {
  const info = await modelsWith({ prices: { "gpt-5": { input: 2, output: 10, cacheRead: 1 } } }).describe(parent);
  expect(info.cost({ input: 1e6, output: 1e6, cacheRead: 1e6, cacheWrite: 1e6 })).toBe(15);
});
