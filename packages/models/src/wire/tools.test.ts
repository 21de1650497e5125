import { expect, test } from "vitest";
import { ask, endpoint, failure } from "../../test/harness.js";
import { legalTools } from "./tools.js";

const tool = (name: string, inputSchema = {}) => ({ name, description: "", inputSchema });
const text = { type: "string" };
const variant = (kind: string, field: string) => ({
  type: "object",
  properties: { kind: { const: kind }, [field]: text },
  required: ["kind", field],
  additionalProperties: false,
});
const merged = { kind: { anyOf: [{ const: "a" }, { const: "b" }] }, x: text, y: text };
const $defs = { A: variant("a", "x"), Loop: { allOf: [{ $ref: "#/$defs/Loop" }] } };

test.each([
  [{}, { properties: {} }],
  [{ $schema: "draft", ...variant("a", "x") }, variant("a", "x")],
  [{ anyOf: [variant("a", "x"), variant("b", "y")] }, { properties: merged, required: ["kind"] }],
  [
    { oneOf: [{ $ref: "#/$defs/A" }, variant("b", "y")], $defs },
    { properties: merged, required: ["kind"], $defs },
  ],
  [
    { properties: { x: text }, required: ["x"], allOf: [{ properties: { y: text }, required: ["y"] }] },
    { properties: { x: text, y: text }, required: ["x", "y"] },
  ],
  [
    { properties: { x: text, y: text }, anyOf: [{ required: ["x"] }, { required: ["y"] }] },
    { properties: { x: text, y: text } },
  ],
  [
    { $ref: "#/$defs/Loop", $defs },
    { properties: {}, $defs },
  ],
  [{ properties: { list: { type: "array" } } }, { properties: { list: { type: "array", items: {} } } }],
])("the schema %j is sent as a plain object", (schema, expected) => {
  expect(legalTools([tool("T", schema)])[0]?.inputSchema).toEqual({ type: "object", ...expected });
});

test.each([
  [[tool("a.b")], 'Rename the tool "a.b"'],
  [[tool("a"), tool("a")], 'Two tools are named "a"'],
])("tools that cannot be mended are named", (tools, message) => {
  expect(() => legalTools(tools)).toThrow(message);
});

test.each(["chat", "responses"] as const)(
  "%s takes 128 tools, and more is an error before any request",
  async (api) => {
    const { provider, received } = await endpoint(api);
    const tools = Array.from({ length: 129 }, (_, at) => tool(`t${at}`));
    await ask(provider, { prompt: { system: "", tools: tools.slice(1) } });
    const error = await failure(provider, { prompt: { system: "", tools } });
    expect([error.fault, received.length]).toEqual(["rejected", 1]);
    expect(error.message).toMatch(/129 tools.*at most 128.*mcpServers/);
  },
);
