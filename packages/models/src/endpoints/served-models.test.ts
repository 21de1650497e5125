import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import type { ProviderSettings } from "@covey/contracts";
import { expect, onTestFinished, test } from "vitest";
import { KEY, providerNamed } from "../../test/harness.js";

type Pages = Record<string, unknown>;

const VARIABLES = ["OLLAMA_HOST", "LMSTUDIO_BASE_URL", "LLAMACPP_BASE_URL"];
const STARTING = '{"error":{"code":503,"message":"Loading model"}}';
const never = new AbortController().signal;

/** A provider whose server has these pages, and `afterLoad` too once it has been asked for the page `loader`. */
async function local(
  name: string,
  pages: Pages,
  { own = {}, loader = "", afterLoad = {} }: { own?: ProviderSettings; loader?: string; afterLoad?: Pages } = {},
) {
  const asked: string[] = [];
  const server = createServer(({ url = "", headers }, response) => {
    asked.push(url);
    const page = { ...pages, ...(asked.includes(loader) && afterLoad) }[url];
    if (own.apiKey && headers.authorization !== `Bearer ${KEY}`) response.writeHead(401).end();
    else if (page === STARTING) response.writeHead(503).end(STARTING);
    else if (page === undefined) response.writeHead(404).end("{}");
    else response.end(typeof page === "string" ? page : JSON.stringify(page));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const baseUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const env = Object.fromEntries(VARIABLES.map((variable) => [variable, baseUrl]));
  const provider = providerNamed(name, { env, providers: { [name]: name === "mine" ? { baseUrl, ...own } : own } });
  return { provider, asked, server, windowOf: async (id: string) => (await provider.describe(id)).contextWindow };
}

const listing = (...data: object[]): Pages => ({ "/v1/models": { data } });
const props = (n_ctx: number) => ({ default_generation_settings: { n_ctx } });
const gguf = listing({ id: "/models/q.gguf", owned_by: "llamacpp", meta: { n_ctx: 16_384, n_ctx_train: 40_960 } });
const ollama = listing({ id: "m:latest", owned_by: "library" });
const shown = { model_info: { "qwen3.context_length": 40_960 } };
const running = { models: [{ name: "m:latest", context_length: 4096 }] };
const studio = (...loaded_instances: object[]) => ({
  models: [{ key: "m", max_context_length: 262_144, loaded_instances }],
});

test.each<[string, string, Pages, number]>([
  ["one slot's share", "llamacpp", { ...gguf, "/props": props(4096) }, 4096],
  ["its slots", "llamacpp", { ...gguf, "/slots": [{ n_ctx: 2048 }] }, 2048],
  ["its listing, under another name", "mine", gguf, 16_384],
  ["a web page at /props", "llamacpp", { ...listing({ id: "m", context_length: 64_000 }), "/props": "<html>" }, 64_000],
  [
    "a router",
    "llamacpp",
    { ...listing({ id: "m", status: { value: "loaded" } }), "/props": props(0), "/props?model=m": props(8192) },
    8192,
  ],
  ["a loaded model", "ollama", { ...ollama, "/api/ps": running, "/api/show": shown }, 4096],
  ["a loaded model", "mine", { ...ollama, "/api/ps": running, "/api/show": shown }, 4096],
  ["num_ctx", "ollama", { ...ollama, "/api/show": { ...shown, parameters: "stop  x\nnum_ctx    9000" } }, 9000],
  ["a cloud model", "ollama", { ...ollama, "/api/show": { ...shown, remote_host: "https://cloud.test" } }, 40_960],
  ["nothing known", "ollama", {}, 32_768],
  [
    "a loaded instance",
    "lmstudio",
    { "/api/v1/models": studio({ id: "m", config: { context_length: 12_000 } }) },
    12_000,
  ],
  [
    "the older API",
    "lmstudio",
    {
      "/api/v1/models": { error: "Unexpected endpoint" },
      "/api/v0/models": {
        data: [{ id: "m", state: "loaded", max_context_length: 262_144, loaded_context_length: 81_920 }],
      },
    },
    81_920,
  ],
  ["vLLM's listing", "mine", listing({ id: "x", max_model_len: 999 }, { id: "m", max_model_len: 20_000 }), 20_000],
  ["nonsense", "mine", { "/v1/models": { data: [null, { id: 3 }, { id: "m", max_model_len: "big" }] } }, 128_000],
])("with %s, %s gives the window that is served", async (_, name, pages, window) => {
  expect(await (await local(name, pages)).windowOf("m")).toBe(window);
});

test.each<[string, Pages, string, Pages]>([
  ["ollama", { ...ollama, "/api/show": shown }, "/api/generate", { "/api/ps": running }],
  [
    "lmstudio",
    { ...listing({ id: "m" }), "/api/v1/models": studio() },
    "/v1/chat/completions",
    { "/api/v1/models": studio({ id: "m", config: { context_length: 4096 } }) },
  ],
  [
    "llamacpp",
    listing({ id: "m", status: { value: "unloaded" } }),
    "/props?model=m",
    { ...listing({ id: "m", status: { value: "loaded" } }), "/props?model=m": props(4096) },
  ],
])("%s loads a model once for a session, and never for a listing", async (name, pages, loader, afterLoad) => {
  const { provider, asked, windowOf } = await local(name, pages, { loader, afterLoad });
  expect(await provider.listModels?.(never)).toEqual([{ id: expect.stringMatching(/^m/), contextWindow: undefined }]);
  expect(asked).not.toContain(loader);
  expect(await Promise.all([windowOf("m"), windowOf("m")])).toEqual([4096, 4096]);
});

test("llama.cpp is waited for while it starts", async () => {
  const pages: Pages = { "/v1/models": STARTING };
  const { provider, server, windowOf } = await local("llamacpp", pages);
  await expect(provider.listModels?.(never)).rejects.toThrow("still loading");
  server.once("request", () => Object.assign(pages, gguf));
  expect(await windowOf("m")).toBe(16_384);
});

test("a server that lists nothing is asked once, and a window in settings spares even that", async () => {
  const { asked, windowOf } = await local("mine", {}, { own: { models: { set: { contextWindow: 5000 } } } });
  expect([await windowOf("set"), ...(await Promise.all([windowOf("m"), windowOf("m")]))]).toEqual([
    5000, 128_000, 128_000,
  ]);
  expect(asked).toEqual(["/v1/models"]);
});

test("a server is asked with its key, and a listing says why it failed", async () => {
  expect(await (await local("llamacpp", gguf, { own: { apiKey: KEY } })).windowOf("m")).toBe(16_384);
  const { provider, server } = await local("llamacpp", gguf, { own: { apiKey: "wrong" } });
  await expect(provider.listModels?.(never)).rejects.toThrow("providers.llamacpp.apiKey");
  await once(server.close(), "close");
  await expect(provider.listModels?.(never)).rejects.toThrow("is not running");
});
