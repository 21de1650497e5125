import { Ajv2020 } from "ajv/dist/2020.js";
import fc from "fast-check";
import { expect, test } from "vitest";
import { portableInput } from "./input-schema.js";

const string = { type: "string" };

test("a sound schema passes unchanged", () => {
  const schema = {
    type: "object",
    properties: { type: { enum: ["a", "b"], default: "a" }, tree: { $ref: "#/$defs/node" } },
    required: ["type"],
    additionalProperties: false,
    $defs: { node: { type: "array", items: { $ref: "#/$defs/node" }, maxItems: 3 } },
  };
  expect(portableInput(schema).schema).toEqual(schema);
});

test.each([undefined, null, true, "object", [], { type: "string" }])(
  "%j becomes an object with no parameters",
  (schema) => {
    expect(portableInput(schema).schema).toEqual({ type: "object", properties: {} });
  },
);

test("a combination at the top becomes one object, which requires only what every choice does", () => {
  const { schema } = portableInput({
    allOf: [{ $ref: "#/definitions/base" }, { $ref: "#" }],
    oneOf: [
      { properties: { kind: { const: "id" }, id: string }, required: ["kind", "id"] },
      { properties: { kind: { const: "url" }, url: string }, required: ["kind", "url"] },
    ],
    definitions: { base: { properties: { owner: string }, required: ["owner"] } },
  });
  expect(schema.required).toEqual(["owner", "kind"]);
  expect(schema.properties).toEqual({
    owner: string,
    kind: { anyOf: [{ const: "id" }, { const: "url" }] },
    id: string,
    url: string,
  });
});

test("older drafts and mistakes are repaired", () => {
  const { schema } = portableInput({
    properties: {
      size: { type: "Number", minimum: 0, exclusiveMinimum: true, required: true },
      pair: { type: "array", items: [string, string] },
      note: { type: "string", nullable: true, pattern: "(?P<x>", description: "half \ud83d" },
      other: { type: "any", $ref: "other.json#/thing" },
    },
  });
  expect(schema.required).toEqual(["size"]);
  expect(schema.properties).toEqual({
    size: { type: "number", exclusiveMinimum: 0 },
    pair: { type: "array", prefixItems: [string, string], items: {} },
    note: { type: ["string", "null"], description: "half \ufffd" },
    other: {},
  });
});

test("whatever a server sends, the schema is one that providers accept, and parameters find their way back", () => {
  const keyword = fc.constantFrom(
    ..."type properties required items anyOf oneOf allOf not enum $ref $defs pattern minLength nullable".split(" "),
    ..."exclusiveMinimum additionalProperties __proto__ constructor a$ a_ a[]".split(" "),
  );
  const { schema: anySchema } = fc.letrec((tie) => ({
    schema: fc.dictionary(keyword, tie("value"), { maxKeys: 6 }),
    value: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom("object", "array", "#", "#/$defs/a_", "#/anyOf/0", "(", -1, 2, true, null),
      tie("schema"),
      fc.array(tie("value"), { maxLength: 3 }),
    ),
  }));
  const ajv = new Ajv2020();
  fc.assert(
    fc.property(anySchema, (original) => {
      const { schema, restore } = portableInput(original);
      expect(ajv.validateSchema(schema), ajv.errorsText()).toBe(true);
      expect(schema.type).toBe("object");
      for (const refused of ["anyOf", "oneOf", "allOf", "not", "enum"]) expect(schema).not.toHaveProperty(refused);
      const offered = schema.properties as Record<string, unknown>;
      for (const name of Object.keys(offered)) expect(name).toMatch(/^[\w.-]{1,64}$/);
      if (original.properties instanceof Object && !Array.isArray(original.properties)) {
        expect(Object.keys(restore(offered))).toEqual(expect.arrayContaining(Object.keys(original.properties)));
      }
    }),
    { seed: 1, numRuns: 1000 },
  );
});
