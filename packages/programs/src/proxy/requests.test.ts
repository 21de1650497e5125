import fc from "fast-check";
import { expect, test } from "vitest";
import { offersTools, outputLimitOf, routeOf, sized, withOutputLimit } from "./requests.js";
import { beyondModelCall } from "./screen.js";

const APIS = ["anthropic", "chat", "responses", "gemini"];
const inMessage = (block) => ({ messages: [{ role: "user", content: [block] }] });

test.each([
  ["POST", "/v1/messages?beta=true", { api: "anthropic" }],
  [
    "POST",
    "/v1beta/models/gemini-2.5-pro:streamGenerateContent?alt=sse",
    { api: "gemini", model: "gemini-2.5-pro", isStreamed: true },
  ],
  ["GET", "/v1/messages", undefined],
  ["POST", "/v1/messages/../files", undefined],
  ["POST", "/v1/responses/r1/cancel", undefined],
  ["POST", "/v1beta/models/../files:generateContent", undefined],
  ["POST", "http://elsewhere.test/v1/messages", undefined],
])("%s %s", (method, path, route) => {
  expect(routeOf(method, path)).toEqual(route);
});

test.each([
  { tools: [{ type: "web_search_20250305", name: "web_search" }] },
  { tools: [{ type: "namespace", name: "n", tools: [{ type: "mcp", server_url: "https://a.test" }] }] },
  { input: [{ type: "additional_tools", tools: [{ type: "code_interpreter" }] }] },
  { tools: [{ functionDeclarations: [], urlContext: {} }] },
  { tools: { googleSearch: {} } },
  { mcp_servers: [{}] },
  { previous_response_id: "r1" },
  { model: "a/b:online" },
  { service_tier: "priority" },
  { n: 2 },
  { cache_control: { type: "ephemeral", ttl: "1h" } },
  { tools: [{ name: "a", cache_control: { type: "ephemeral", ttl: "1h" } }] },
  { generationConfig: { candidateCount: 2 } },
  inMessage({ type: "image", source: { type: "url", url: "https://a.test/?secret" } }),
  inMessage({ type: "tool_result", content: [{ type: "document", source: { type: "file", file_id: "f1" } }] }),
  inMessage({ type: "image_url", image_url: { url: "https://a.test" } }),
  inMessage({ type: "text", text: "a", cache_control: { type: "ephemeral", ttl: "1h" } }),
  { contents: [{ parts: [{ fileData: { fileUri: "https://a.test" } }] }] },
  { contents: [{ parts: [{ functionResponse: { response: {}, parts: [{ file_data: { file_uri: "gs://a" } }] } }] }] },
])("%j is more than a model call", (body) => {
  expect(beyondModelCall(body)).toBeTypeOf("string");
});

test.each([
  {
    tools: [
      { name: "fetch", input_schema: { properties: { url: { default: "https://a.test" } } } },
      { type: "bash_20250124", name: "bash" },
    ],
  },
  {
    tools: [{ functionDeclarations: [{ name: "a" }] }],
    contents: [{ parts: [{ functionCall: { args: { url: "https://a.test" } } }] }],
  },
  inMessage({ type: "tool_use", input: { url: "https://a.test", tools: [{ type: "web_search" }] } }),
  inMessage({ type: "input_image", image_url: "data:image/png;base64,AAAA" }),
  { background: false, previous_response_id: null, n: 1, service_tier: "auto" },
  { mcp_servers: [], tools: [{ type: "computer_20250124", name: "computer" }] },
])("%j is a plain model call", (body) => {
  expect(beyondModelCall(body)).toBeUndefined();
});

test("whatever a body holds, it is read without a throw, and then asks for no more than its limit", () => {
  const keys = [
    "max_tokens",
    "max_completion_tokens",
    "max_output_tokens",
    "maxOutputTokens",
    "budget_tokens",
    "model",
    "type",
    "url",
    "n",
  ];
  const key = fc.constantFrom(
    ...keys,
    "generationConfig",
    "generation_config",
    "thinking",
    "tools",
    "input",
    "messages",
    "toString",
    "data",
  );
  const { object } = fc.letrec((tie) => ({
    object: fc.dictionary(
      key,
      fc.oneof(
        { maxDepth: 3 },
        fc.integer(),
        fc.jsonValue({ maxDepth: 1 }),
        tie("object"),
        fc.array(tie("object"), { maxLength: 2 }),
      ),
      { maxKeys: 5 },
    ),
  }));
  const property = fc.property(
    fc.constantFrom(...APIS),
    object,
    fc.integer({ min: 1, max: 5000 }),
    (api, given, limit) => {
      const body = JSON.parse(JSON.stringify(given));
      for (const read of [beyondModelCall, offersTools, sized]) read(body);
      expect(outputLimitOf(api, withOutputLimit(api, body, limit))).toBe(limit);
    },
  );
  fc.assert(property, { seed: 23, numRuns: 500 });
});

test.each([
  [5000, { type: "enabled", budget_tokens: 4000 }],
  [2000, { type: "enabled", budget_tokens: 1999 }],
  [1000, { type: "disabled" }],
])("with a limit of %i, thinking is %j", (limit, thinking) => {
  const body = { max_tokens: 9000, thinking: { type: "enabled", budget_tokens: 4000 } };
  expect(withOutputLimit("anthropic", body, limit)).toEqual({ max_tokens: limit, thinking });
});

test("an image counts as one, and not as its bytes", () => {
  const { parts } = sized(inMessage({ type: "image", source: { media_type: "image/png", data: "A".repeat(9000) } }));
  expect(parts.map((part) => part.text?.length < 200 || part.type)).toEqual([true, "image"]);
});
