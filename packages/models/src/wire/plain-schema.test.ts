import { expect, test } from "vitest";
import { ask, greet, providerNamed, serve } from "../../test/harness.js";
import { plainTools } from "./tools.js";

const tool = (inputSchema: Record<string, unknown>) => ({ name: "Tool", description: "", inputSchema });
const plain = (schema: Record<string, unknown>) =>
  JSON.parse(JSON.stringify(plainTools([tool(schema)], 1)[0]?.inputSchema));

const SCHEMA = {
  $schema: "http://json-schema.org/draft-07/schema#",
  type: "object",
  $defs: { Node: { type: "object", properties: { next: { $ref: "#/$defs/Node", description: "Next" } } } },
  properties: {
    list: { $ref: "#/$defs/Node", title: "List" },
    definitions: { const: "a" },
    same: { type: "array", items: { $ref: "#/properties/definitions" } },
    pair: { type: "array", items: [{ type: "string" }, true] },
    size: { type: "integer", anyOf: [{ minimum: 5 }, { maximum: 1 }] },
    remote: { $ref: "https://example.com/schema" },
  },
  required: ["list", "absent"],
};
const PLAIN = {
  type: "object",
  properties: {
    list: { type: "object", title: "List", properties: { next: { description: "Next" } } },
    definitions: { enum: ["a"] },
    same: { type: "array", items: { enum: ["a"] } },
    pair: { type: "array", items: { anyOf: [{ type: "string" }, {}] } },
    size: {
      anyOf: [
        { type: "integer", minimum: 5 },
        { type: "integer", maximum: 1 },
      ],
    },
    remote: {},
  },
  required: ["list"],
};

test("Gemini and Moonshot get a schema with its references written out", async () => {
  const { url: baseUrl, received } = await serve(greet);
  const prompt = { system: "", tools: [tool(SCHEMA)] };
  for (const [name, api] of [
    ["gemini", "gemini"],
    ["moonshot", "chat"],
  ] as const) {
    await ask(providerNamed(name, { providers: { [name]: { api, baseUrl, apiKey: "key" } } }), { prompt });
  }
  expect(received[0]?.body.tools[0].functionDeclarations[0].parametersJsonSchema).toEqual(PLAIN);
  expect(received[1]?.body.tools[0].function.parameters).toEqual(PLAIN);
});

test("references that double at each step do not make a huge schema", () => {
  const twice = (n: number) => ({ anyOf: [{ $ref: `#/$defs/${n + 1}` }, { $ref: `#/$defs/${n + 1}` }] });
  const $defs = Object.fromEntries(Array.from({ length: 40 }, (_, n) => [n, twice(n)]));
  expect(JSON.stringify(plain({ $defs, properties: { a: twice(0) } })).length).toBeLessThan(20_000);
});
