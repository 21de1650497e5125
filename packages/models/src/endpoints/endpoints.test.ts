import type { Settings } from "@covey/contracts";
import { describe, expect, test, vi } from "vitest";
import { type Answer, ask, endpoint, failure, greet, KEY, providerNamed, respond, serve } from "../../test/harness.js";
import { createProviders, providerKeys } from "../index.js";
import { endpointUrl } from "./address.js";

const sources = (env: Record<string, string>, providers: Settings["providers"] = {}) => ({
  settings: { providers },
  env,
});

describe("choosing", () => {
  test.each([
    [{}, {}, undefined],
    [{ OPENAI_API_KEY: KEY, ANTHROPIC_API_KEY: KEY }, {}, "anthropic"],
    [{ OPENAI_API_KEY: KEY, ANTHROPIC_API_KEY: " \n" }, {}, "openai"],
    [{ ZAI_API_KEY: KEY }, {}, "zai"],
    [{}, { ollama: { defaultModel: "qwen3" } }, "ollama"],
    [{}, { mine: { baseUrl: "http://models.test", defaultModel: "m" } }, "mine"],
    [{}, { mine: { baseUrl: "http://models.test", defaultModel: "m", apiKeyEnv: "MINE" } }, undefined],
  ])("with %j and the settings %j, the first usable provider is %s", (env, providers, name) => {
    const usable = createProviders(sources(env, providers)).find(
      (provider) => provider.defaultModel && !provider.unavailable?.(),
    );
    expect(usable?.name).toBe(name);
  });

  test.each([
    ["claude-opus-9", "anthropic"],
    ["gpt-7", "openai"],
    ["o4-mini", "openai"],
    ["deepseek-v4-pro", "deepseek"],
    ["glm-5.3", "zai"],
    ["listed", "mine"],
    ["deepseek-r1:8b", undefined],
    ["gpt-oss-20b", undefined],
    ["constructor", undefined],
  ])("the bare id %s belongs to %s", (id, name) => {
    const providers = createProviders(sources({}, { mine: { models: { listed: {} } } }));
    expect(providers.find((provider) => provider.owns?.(id))?.name).toBe(name);
  });

  test("a provider that cannot be used says what to set", async () => {
    const provider = providerNamed("deepseek", { providers: { deepseek: { baseUrl: (await serve(greet)).url } } });
    expect(provider.unavailable?.()).toContain("DEEPSEEK_API_KEY");
    expect(await failure(provider)).toMatchObject({ fault: "auth", message: provider.unavailable?.() });
    expect(providerNamed("mine", { providers: { mine: {} } }).unavailable?.()).toContain("providers.mine.baseUrl");
  });

  test.each([
    ["gpt-4.1", "/v1/chat/completions"],
    ["gpt-oss-120b", "/v1/chat/completions"],
    ["gpt-35-turbo", "/v1/chat/completions"],
    ["gpt-5", "/v1/responses"],
    ["gpt-6.1-sol", "/v1/responses"],
    ["gpt-10", "/v1/responses"],
    ["o3-mini", "/v1/responses"],
  ])("openai/%s is asked at %s", async (id, path) => {
    const { url, received } = await serve(greet);
    await ask(providerNamed("openai", { env: { OPENAI_API_KEY: KEY, OPENAI_BASE_URL: url } }), { id });
    expect(received[0]).toMatchObject({ url: path, headers: { authorization: `Bearer ${KEY}` } });
  });
});

describe("addresses", () => {
  test.each([
    ["https://a.test", "anthropic", "https://a.test/v1/messages"],
    [" https://a.test/v1/ ", "anthropic", "https://a.test/v1/messages"],
    ["https://a.test/api/anthropic/", "anthropic", "https://a.test/api/anthropic/v1/messages"],
    ["https://a.test/v1/messages", "anthropic", "https://a.test/v1/messages"],
    ["localhost:11434", "chat", "http://localhost:11434/v1/chat/completions"],
    ["a.test/v1//", "responses", "https://a.test/v1/responses"],
    ["https://a.test/api/paas/v4", "chat", "https://a.test/api/paas/v4/chat/completions"],
    ["https://a.test/chat/completions", "chat", "https://a.test/chat/completions"],
    ["https://a.test/openai?api-version=1", "chat", "https://a.test/openai/chat/completions?api-version=1"],
    ["https://api.deepseek.com", "chat", "https://api.deepseek.com/chat/completions"],
    ["ftp://a.test", "chat", undefined],
    ["not a url", "chat", undefined],
  ] as const)("%j for %s is %s", (base, api, expected) => {
    expect(endpointUrl(base, api)?.href).toBe(expected);
  });

  test.each([
    [{ baseUrl: "not a url" }, "providers.test.baseUrl"],
    [{ headers: { "x-team": "a\nb" } }, "providers.test.headers"],
    [{ apiKey: "secret-key-…" }, "providers.test.apiKey"],
  ])("the settings %j are refused, naming %s", async (settings, where) => {
    const { provider, received } = await endpoint("chat", greet, settings);
    expect((await failure(provider)).message).toContain(where);
    expect(received).toEqual([]);
  });
});

describe("keys", () => {
  const accepting =
    (key: string): Answer =>
    (response, request) =>
      (request.headers.authorization === `Bearer ${key}`
        ? greet
        : respond(401, `not ${request.headers.authorization}`))(response, request);

  test.each([` ${KEY}\r\n`, `"${KEY}"`, `\uFEFF${KEY}\u200b`, KEY.replace("-", "-\n")])(
    "pasted as %j work",
    async (apiKey) => {
      expect((await ask((await endpoint("chat", accepting(KEY), { apiKey })).provider)).stop).toBe("end");
    },
  );

  test("of presets never go to a named endpoint", async () => {
    const { url, received } = await serve(greet);
    const env = { ANTHROPIC_API_KEY: KEY, OPENAI_API_KEY: KEY };
    await ask(providerNamed("mine", { env, providers: { mine: { api: "anthropic", baseUrl: url } } }));
    expect(JSON.stringify(received[0]?.headers)).not.toContain(KEY);
  });

  test("from a function are fetched once, and refreshed once, for all calls", async () => {
    const apiKey = vi.fn().mockResolvedValueOnce("expired-key").mockResolvedValue(KEY);
    const { provider, received } = await endpoint("chat", accepting(KEY), { apiKey });
    await Promise.all(Array.from({ length: 20 }, () => ask(provider)));
    await ask(provider);
    expect([apiKey.mock.calls.length, received.length]).toEqual([2, 41]);
  });

  test("from a function get one more try, and no more", async () => {
    const { provider, received } = await endpoint("chat", accepting(KEY), { apiKey: () => "wrong-key" });
    const { fault, message } = await failure(provider);
    expect([fault, received.length, message.includes("wrong-key")]).toEqual(["auth", 2, false]);
  });

  test("from a function that failed are asked for again", async () => {
    const apiKey = vi
      .fn()
      .mockRejectedValueOnce(new Error("vault is locked"))
      .mockReturnValueOnce("")
      .mockReturnValue(KEY);
    const { provider } = await endpoint("chat", accepting(KEY), { apiKey });
    expect((await failure(provider)).message).toBe("The apiKey function of test failed: vault is locked");
    expect((await failure(provider)).message).toContain("returned no key");
    expect((await ask(provider)).stop).toBe("end");
  });

  test("from a function that hangs do not hold up an abort", async () => {
    const stop = new AbortController();
    const apiKey = () => new Promise<string>(() => stop.abort(new Error("stopped")));
    await expect(ask((await endpoint("chat", greet, { apiKey })).provider, { signal: stop.signal })).rejects.toThrow(
      "stopped",
    );
  });

  test("for one call serve that call alone", async () => {
    const { provider, received } = await endpoint("chat");
    await ask(provider, { apiKey: "one-off" });
    await ask(provider);
    expect(received.map(({ headers }) => headers.authorization)).toEqual(["Bearer one-off", `Bearer ${KEY}`]);
  });

  test("are all known for redaction, those of functions and single calls once they are used", async () => {
    const baseUrl = (await serve(greet)).url;
    const given = sources(
      { ANTHROPIC_API_KEY: " from-preset\n", MINE: "from-variable" },
      {
        anthropic: { apiKeyEnv: "MINE" },
        ollama: { apiKey: "ollama", headers: { Authorization: "Bearer from-header", "x-title": "not a secret" } },
        mine: { baseUrl, apiKey: () => "from-function" },
      },
    );
    const keys = providerKeys(given);
    const mine = createProviders({ ...given, keys }).filter(({ name }) => name === "mine");
    for (const provider of mine) await Promise.all([ask(provider), ask(provider, { apiKey: "from-call" })]);
    expect(keys.variables).toEqual(expect.arrayContaining(["ANTHROPIC_API_KEY", "ZAI_API_KEY", "MINE"]));
    expect(keys.values().toSorted()).toEqual([
      "from-call",
      "from-function",
      "from-header",
      "from-preset",
      "from-variable",
    ]);
  });
});
