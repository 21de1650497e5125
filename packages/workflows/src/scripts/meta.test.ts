import fc from "fast-check";
import { expect, test } from "vitest";
import { SHIPPED_WORKFLOWS } from "../shipped/index.js";
import { LiteralReader } from "./literal.js";
import { bodyOf, readMeta } from "./meta.js";

test.each([
  'export const meta={name:"a",description:"b c",phases:[{title:"One"}],x:!0};return 1',
  "#!/usr/bin/env node\n/* export const meta = 1 */ // }\nexport const meta = {\n 'name': 'a', // why\n description: 'b ' +\n `c`, phases: ['One',], }",
  '\uFEFF"use strict";\r\nexport  const meta = {name: "\\x61", description: "b\\u{20}c", n: -1.5e3, phases: [{title: "One", model: null}]}',
])("meta is read from %j", (text) => {
  expect(readMeta(text, "f.js")).toEqual({ name: "a", description: "b c", phases: [{ title: "One" }] });
  expect(bodyOf(text, "f.js").split("\n")).toHaveLength(text.split("\n").length);
});

test.each([
  ["const x = 1;\nexport const meta = {}", /f\.js:1: A workflow begins with/],
  ["\nexport const meta: Meta = {}", /f\.js:2: .*plain JavaScript/],
  ["export const meta = {\nname: NAME }", /f\.js:2: meta cannot be read: "NAME }" cannot stand here/],
  // biome-ignore lint/suspicious/noTemplateCurlyInString: it is a script's text
  ["export const meta = { name: `${x}` }", /has an expression/],
  ['export const meta = { name: "a', /not closed/],
  ['export const meta = { description: "" }', /no name/],
  [`export const meta = ${"[".repeat(9999)}`, /too deeply/],
])("a meta that is no literal is an error with its line: %#", (text, message) => {
  expect(() => readMeta(text, "f.js")).toThrow(message);
});

test("any JSON reads as itself, and any other text is a plain error", () => {
  const options = { seed: 1, numRuns: 300 };
  fc.assert(
    fc.property(fc.json({ maxDepth: 5 }), (json) => {
      expect(new LiteralReader(json).value()).toEqual(JSON.parse(json));
    }),
    options,
  );
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(..."{}[],:'\"`\\/*$a1u+\n ") }), (rest) => {
      expect(() => readMeta(`export const meta = ${rest}`, "f.js")).toThrow(/^f\.js:\d+: /);
    }),
    options,
  );
});

test("a shipped script says of itself what is listed", () => {
  for (const workflow of SHIPPED_WORKFLOWS) expect(workflow).toMatchObject(readMeta(workflow.text, "f.js"));
});
