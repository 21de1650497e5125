import { once } from "node:events";
import { expect, test } from "vitest";
import { APIS, endpoint, failure, failureOn, greet, KEY, providerNamed, respond, serve } from "../../test/harness.js";
import { retryAfter } from "./resets.js";

const error = (message: string, rest = {}) => ({ error: { message, ...rest } });

test.each([
  [400, error("bad"), "rejected"],
  [401, error("invalid x-api-key"), "auth"],
  [400, [error("API key not valid")], "auth"],
  [402, error("pay"), "quota"],
  [403, error("no"), "auth"],
  [404, error("no such model"), "rejected"],
  [408, "", "transient"],
  [409, "", "transient"],
  [413, error("too many bytes"), "rejected"],
  [422, { detail: [{ msg: "extra field" }] }, "rejected"],
  [429, error("slow down"), "rate_limit"],
  [429, error("cap", { details: { error_code: "workspace_spend_limit_reached" } }), "quota"],
  [429, error("plan", { code: "insufficient_quota" }), "quota"],
  [429, error("Request too large for gpt-4o on tokens per min"), "rejected"],
  [400, error("Your credit balance is too low"), "quota"],
  [400, error("The block is bound to a different conversation"), "stale_reasoning"],
  [400, error("no", { code: "invalid_encrypted_content" }), "stale_reasoning"],
  [500, error("oops"), "transient"],
  [503, error("The engine is overloaded"), "rate_limit"],
  [529, "", "rate_limit"],
])("HTTP %i with %j is %s", async (status, body, fault) => {
  expect(await failureOn("chat", respond(status, body))).toMatchObject({ fault, details: { status } });
});

test.each([
  [error("prompt is too long: 210000 tokens > 200000 maximum"), 200_000],
  [error("input length and `max_tokens` exceed context limit: 190000 + 32000 > 200000"), 200_000],
  [{ object: "error", message: "This model's maximum context length is 8,192 tokens. You requested 9000." }, 8192],
  [error("too long", { type: "exceed_context_size_error", n_ctx: 4096 }), 4096],
  [error("too long", { code: "context_length_exceeded" }), undefined],
])("%j is an overflow of a window of %s", async (body, contextLimit) => {
  expect(await failureOn("anthropic", respond(400, body))).toMatchObject({
    fault: "overflow",
    details: { contextLimit },
  });
});

test.each([
  [400, "true", "transient"],
  [500, "false", "rejected"],
  [429, "false", "rejected"],
  [429, "true", "rate_limit"],
])("HTTP %i with x-should-retry: %s is %s", async (status, advice, fault) => {
  expect((await failureOn("anthropic", respond(status, "", { "x-should-retry": advice }))).fault).toBe(fault);
});

test.each([
  [{ "retry-after-ms": "250", "retry-after": "9" }, 250],
  [{ "retry-after-ms": "0", "retry-after": "1" }, 1000],
  [{ "retry-after": "1.5" }, 1500],
  [{ "retry-after": "0" }, 0],
  [{ "retry-after": "Thu, 01 Jan 1970 00:00:30 GMT" }, 20_000],
  [{ "retry-after": "Thu, 01 Jan 1970 00:00:01 GMT" }, 0],
  [{ "retry-after": "soon" }, undefined],
  [{ "retry-after": "-5" }, undefined],
  [{}, undefined],
])("the headers %j ask for a wait of %s ms", (headers, expected) => {
  expect(retryAfter(headers, 10_000)).toBe(expected);
});

test("a wrong key is named by its variable, never by its value", async () => {
  const { url } = await serve(respond(401, error(`Incorrect API key provided: ${KEY}.`)));
  const { message } = await failure(providerNamed("openai", { env: { OPENAI_API_KEY: KEY, OPENAI_BASE_URL: url } }));
  expect(message).toBe(
    "openai did not accept the API key (HTTP 401: Incorrect API key provided: [redacted]). Check OPENAI_API_KEY.",
  );
});

test("a server's words are cut to one short, harmless line, which holds no part of a key", async () => {
  const { message } = await failureOn(
    "chat",
    respond(400, error(`\u001b[2J\n${"x".repeat(485)}${KEY}${"y".repeat(9000)}`)),
  );
  expect(message.length).toBeLessThan(700);
  for (const unwanted of ["\u001b", "\n", KEY.slice(0, 6)]) expect(message).not.toContain(unwanted);
});

test.each([
  [
    respond(502, "<html><head><title>502 Bad Gateway</title></head><body>…"),
    "transient",
    'a web page titled "502 Bad Gateway"',
  ],
  [respond(200, "\n<!doctype html><p>Sign in"), "rejected", "a web page, not a model's reply"],
  [respond(200, { status: "ok" }), "rejected", "providers.test.baseUrl"],
  [respond(200, '{"done":false}\n{"done":true}'), "rejected", "lines of JSON"],
  [respond(200, "It works!"), "rejected", "providers.test.baseUrl"],
  [respond(308, "", { location: "/moved?token=1" }), "rejected", "redirected to /moved)"],
  [respond(404, error("no such model")), "rejected", "a model named model"],
])("an answer that is not the API's says so (%#)", async (answer, fault, words) => {
  for (const api of APIS)
    expect(await failureOn(api, answer)).toMatchObject({ fault, message: expect.stringContaining(words) });
});

test("a server that lacks the Responses API is met with the setting that avoids it", async () => {
  expect((await failureOn("responses", respond(404, "Not Found"))).message).toContain('providers.test.api to "chat"');
});

test("a closed port is unreachable, and the message keeps the address's credentials back", async () => {
  const { url, server } = await serve(greet);
  await once(server.close(), "close");
  const ANTHROPIC_BASE_URL = `${url.replace("//", "//me:hunter2@")}?key=hunter3`;
  expect(
    await failure(providerNamed("anthropic", { env: { ANTHROPIC_API_KEY: KEY, ANTHROPIC_BASE_URL } })),
  ).toMatchObject({
    fault: "unreachable",
    message: `Cannot reach anthropic at ${url}/v1/messages: nothing is listening there (ECONNREFUSED). Check ANTHROPIC_BASE_URL, and that the server is running.`,
  });
});

test("https to a plain server suggests http", async () => {
  const { url } = await serve(greet);
  const { provider } = await endpoint("chat", greet, { baseUrl: url.replace("http", "https") });
  expect(await failure(provider)).toMatchObject({
    fault: "rejected",
    message: expect.stringContaining("http or https"),
  });
});
