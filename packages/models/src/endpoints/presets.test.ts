import type { Settings } from "@covey/contracts";
import { describe, expect, test } from "vitest";
import { ask, failure, greet, KEY, providerNamed, respond, serve } from "../../test/harness.js";
import { createProviders } from "../index.js";
import { endpointUrl, localAddress } from "./address.js";
import { type Endpoint, resolveEndpoints } from "./endpoint.js";

type Providers = Settings["providers"];
type Env = Record<string, string>;

function resolved(name: string, providers: Providers, env: Env): Endpoint {
  const found = resolveEndpoints({ settings: { providers }, env }).find((each) => each.name === name);
  if (!found) throw new Error(`No endpoint is named ${name}`);
  return found;
}

describe("the default provider", () => {
  const mine = { mine: { baseUrl: "https://models.test", defaultModel: "m" } };
  test.each<[Env, Providers, string | undefined]>([
    [{ GEMINI_API_KEY: KEY }, {}, "gemini"],
    [{ GOOGLE_API_KEY: KEY }, {}, "gemini"],
    [{ ANTHROPIC_AUTH_TOKEN: KEY, GEMINI_API_KEY: KEY }, {}, "anthropic"],
    [{ AWS_BEARER_TOKEN_BEDROCK: KEY, AWS_REGION: "eu-west-1" }, {}, "bedrock"],
    [{ AWS_BEARER_TOKEN_BEDROCK: KEY }, {}, undefined],
    [{ ANTHROPIC_AUTH_TOKEN: KEY, OPENAI_API_KEY: KEY }, {}, "openai"],
    [{ GEMINI_API_KEY: KEY, ZAI_API_KEY: KEY }, {}, "zai"],
    [{ GROQ_API_KEY: KEY, ANTHROPIC_AUTH_TOKEN: KEY }, mine, "mine"],
    [{}, { groq: { baseUrl: "https://models.test", apiKey: KEY }, ...mine }, "mine"],
    [{}, { groq: { baseUrl: "https://models.test", defaultModel: "m" }, ...mine }, "groq"],
  ])("with %j and %j is %s", (env, providers, name) => {
    const all = createProviders({ settings: { providers }, env });
    expect(all.find((provider) => provider.defaultModel && !provider.unavailable?.())?.name).toBe(name);
  });
});

test.each([
  ["gemini-3.8-flash", "gemini"],
  ["grok-4.7", "xai"],
  ["devstral-2512", "mistral"],
  ["kimi-k3", "moonshot"],
  ["mistral-small:24b", undefined],
])("the bare id %s belongs to %s", (id, name) => {
  expect(createProviders({ settings: { providers: {} }, env: {} }).find((each) => each.owns?.(id))?.name).toBe(name);
});

describe("an endpoint with a later preset's name", () => {
  test.each(["gemini", "mistral", "azure", "bedrock", "vertex"])(
    "%s stays a chat endpoint with no key",
    async (name) => {
      const { url, received } = await serve(greet);
      const variables = "GEMINI_API_KEY MISTRAL_API_KEY AZURE_API_KEY AWS_BEARER_TOKEN_BEDROCK GOOGLE_VERTEX_API_KEY";
      const env = Object.fromEntries(variables.split(" ").map((variable) => [variable, KEY]));
      const provider = providerNamed(name, { env, providers: { [name]: { baseUrl: url } } });
      await ask(provider);
      expect([received[0]?.url, provider.defaultModel]).toEqual(["/v1/chat/completions", undefined]);
      expect(JSON.stringify(received[0]?.headers)).not.toContain(KEY);
    },
  );

  test("at Google's compatible address keeps that protocol", () => {
    const gemini = { baseUrl: "https://generativelanguage.googleapis.com/v1beta/openai", apiKeyEnv: "GEMINI_API_KEY" };
    expect(resolved("gemini", { gemini }, { GEMINI_API_KEY: KEY })).toMatchObject({ api: "chat", key: KEY });
  });

  test.each([
    ["gemini", "https://generativelanguage.googleapis.com/v1beta"],
    ["azure", "https://r.openai.azure.com/"],
    ["azure", "https://r.cognitiveservices.azure.com/openai"],
    ["azure", "https://r.openai.azure.com/openai/deployments/d"],
  ])("%s at %s, where a plain endpoint finds no API, is the preset", (name, baseUrl) => {
    const { api, cloud } = resolved(name, { [name]: { baseUrl, apiKey: KEY } }, {});
    expect([api, Boolean(cloud)]).toEqual(name === "azure" ? [undefined, true] : ["gemini", false]);
  });

  test("gets the preset's key where it names the preset", () => {
    const xai = { baseUrl: "https://proxy.test", preset: "xai" };
    expect(resolved("xai", { xai }, { XAI_API_KEY: KEY })).toMatchObject({ key: KEY, baseUrl: "https://proxy.test" });
  });
});

describe("the clouds", () => {
  const token = { apiKeyCommand: "print-token" };
  const gcp = "aiplatform.googleapis.com/v1/projects/p/locations";
  const portal = "https://r.openai.azure.com/openai/deployments/d/chat/completions?api-version=2024-10-21";
  test.each<[string, Providers[string], Env, string, string | undefined]>([
    ["azure/gpt-5.5", { resource: "r" }, {}, "r.openai.azure.com/openai/v1/responses", "api-key"],
    [
      "azure/d",
      {},
      { AZURE_OPENAI_ENDPOINT: "https://r.openai.azure.com/" },
      "r.openai.azure.com/openai/v1/chat/completions",
      "api-key",
    ],
    ["azure/d", { baseUrl: portal }, {}, "r.openai.azure.com/openai/v1/chat/completions", "api-key"],
    ["azure/d", { resource: "r", ...token }, {}, "r.openai.azure.com/openai/v1/chat/completions", "authorization"],
    [
      "azure/claude-opus-5",
      {},
      { AZURE_RESOURCE_NAME: "r" },
      "r.services.ai.azure.com/anthropic/v1/messages",
      "x-api-key",
    ],
    [
      "bedrock/us.anthropic.claude-opus-5",
      { region: "r" },
      { AWS_REGION: "other" },
      "bedrock-runtime.r.amazonaws.com/anthropic/v1/messages",
      undefined,
    ],
    [
      "bedrock/us.openai.gpt-5.6",
      {},
      { AWS_DEFAULT_REGION: "r" },
      "bedrock-runtime.r.amazonaws.com/openai/v1/responses",
      undefined,
    ],
    [
      "bedrock/openai.gpt-oss-20b-1:0",
      { region: "r" },
      {},
      "bedrock-runtime.r.amazonaws.com/openai/v1/chat/completions",
      undefined,
    ],
    [
      "bedrock/zai.glm-5",
      { baseUrl: "https://bedrock-mantle.r.api.aws" },
      {},
      "bedrock-mantle.r.api.aws/v1/chat/completions",
      undefined,
    ],
    [
      "vertex/gemini-3.8-flash",
      {},
      { GOOGLE_VERTEX_API_KEY: KEY },
      "aiplatform.googleapis.com/v1/publishers/google/models",
      "x-goog-api-key",
    ],
    [
      "vertex/gemini-3.8-flash",
      token,
      { GOOGLE_CLOUD_PROJECT: "p" },
      `${gcp}/global/publishers/google/models`,
      "authorization",
    ],
    [
      "vertex/claude-opus-4-5@20251101",
      { project: "p", location: "us-east5", ...token },
      {},
      `us-east5-${gcp}/us-east5/publishers/anthropic/models/claude-opus-4-5@20251101:streamRawPredict`,
      "authorization",
    ],
    [
      "vertex/gemini-3.8-flash",
      { project: "p", location: "eu", ...token },
      {},
      "aiplatform.eu.rep.googleapis.com/v1/projects/p/locations/eu/publishers/google/models",
      "authorization",
    ],
  ])("%s with %j and %j is at %s", (model, own, env, address, keyHeader) => {
    const [name = "", id = ""] = model.split("/");
    const endpoint = resolved(name, { [name]: own }, env);
    const target = endpoint.cloud?.target(endpoint, env, id);
    expect([target?.url.href, target?.keyHeader]).toEqual([`https://${address}`, keyHeader]);
  });

  test.each<[string, Providers[string], string]>([
    ["azure", { apiKey: KEY }, "AZURE_RESOURCE_NAME"],
    ["bedrock", { apiKey: KEY }, "AWS_REGION"],
    ["bedrock", { region: "eu-west-1" }, "access keys and profiles are not supported"],
    ["bedrock", { apiKey: KEY, region: "x.test/" }, "not a plain name"],
    ["vertex", token, "GOOGLE_CLOUD_PROJECT"],
    ["xai", {}, "Set XAI_API_KEY."],
    ["xai", { apiKey: KEY, region: "eu" }, "is for bedrock"],
    ["mine", { preset: "azur" }, "must be one of"],
  ])("%s with %j cannot be used, and says %s", (name, own, advice) => {
    expect(providerNamed(name, { providers: { [name]: own } }).unavailable?.()).toContain(advice);
  });

  test("`covey login` is advised where its keys are read", () => {
    const providers = createProviders({ settings: { providers: {} }, env: {}, storedKeys: new Map() });
    expect(providers.find(({ name }) => name === "xai")?.unavailable?.()).toContain("covey login xai");
  });

  test("Azure is sent the deployment's name, and the key in api-key", async () => {
    const { url, received } = await serve(greet);
    const env = { AZURE_OPENAI_ENDPOINT: url, AZURE_OPENAI_API_KEY: KEY };
    await ask(providerNamed("azure", { env, providers: { azure: { deployments: { "gpt-5.5": "prod" } } } }), {
      id: "gpt-5.5",
    });
    expect(received[0]).toMatchObject({
      url: "/openai/v1/responses",
      headers: { "api-key": KEY },
      body: { model: "prod" },
    });
    expect(received[0]?.headers.authorization).toBeUndefined();
  });

  test("Claude on Vertex gets its version in the body, and no model", async () => {
    const { url, received } = await serve((response, request) => greet(response, { ...request, url: "/messages" }));
    const env = { GOOGLE_VERTEX_BASE_URL: url };
    const vertex = (own: object) => providerNamed("vertex", { env, providers: { vertex: { project: "p", ...own } } });
    await ask(vertex({ apiKeyCommand: `echo ${KEY}` }), { id: "claude-opus-5" });
    expect(received[0]).toMatchObject({
      headers: { authorization: `Bearer ${KEY}` },
      body: { anthropic_version: "vertex-2023-10-16" },
    });
    expect(received[0]?.body).not.toHaveProperty("model");
    expect((await failure(vertex({ apiKey: KEY }), { id: "claude-opus-5" })).message).toContain("Gemini alone");
  });
});

test.each<[Env, Providers, object]>([
  [{ ANTHROPIC_AUTH_TOKEN: KEY }, {}, { authorization: `Bearer ${KEY}` }],
  [{ ANTHROPIC_AUTH_TOKEN: KEY, ANTHROPIC_API_KEY: "" }, {}, { authorization: `Bearer ${KEY}` }],
  [{ ANTHROPIC_AUTH_TOKEN: "other", ANTHROPIC_API_KEY: KEY }, {}, { "x-api-key": KEY }],
  [{}, { anthropic: { apiKey: KEY, apiKeyHeader: "Authorization" } }, { authorization: `Bearer ${KEY}` }],
])("anthropic with %j and %j is sent %j alone", async (env, providers, expected) => {
  const { url, received } = await serve(greet);
  await ask(providerNamed("anthropic", { env: { ...env, ANTHROPIC_BASE_URL: url }, providers }));
  const { authorization, "x-api-key": key } = received[0]?.headers ?? {};
  expect({ authorization, "x-api-key": key }).toEqual(expected);
});

test.each([
  ["https://g.test", "https://g.test/v1beta/models"],
  ["https://g.test/gemini/", "https://g.test/gemini/v1beta/models"],
  ["https://g.test/v1beta/models/m:streamGenerateContent", "https://g.test/v1beta/models"],
  ["https://g.test/v1/publishers/google", "https://g.test/v1/publishers/google/models"],
])("Gemini's models at %s lie below %s", (base, expected) => {
  expect(endpointUrl(base, "gemini")?.href).toBe(expected);
});

test.each([
  ["0.0.0.0", "http://localhost:11434/"],
  [":9000", "http://localhost:9000/"],
  ["box", "http://box:11434/"],
  ["box:80", "http://box/"],
  ["https://box.test", "https://box.test"],
])("OLLAMA_HOST=%s is %s", (text, expected) => {
  expect(localAddress(text, "http://localhost:11434/v1")).toBe(expected);
});

test("gemini is sent GEMINI_API_KEY before GOOGLE_API_KEY, in Google's header alone", async () => {
  const { url, received } = await serve(respond(500, {}));
  const env = { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: KEY, GOOGLE_API_KEY: "for-maps" };
  await failure(providerNamed("gemini", { env }), { id: "gemini-3.8-flash" });
  expect(received[0]).toMatchObject({
    url: "/v1beta/models/gemini-3.8-flash:streamGenerateContent?alt=sse",
    headers: { "x-goog-api-key": KEY },
  });
  expect(received[0]?.headers.authorization).toBeUndefined();
});
