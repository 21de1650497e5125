import { entrySchema } from "@covey/contracts";
import fc from "fast-check";
import { expect, test } from "vitest";
import { entryIssues } from "./often-checked.js";

const usage = { input: 1, output: 2, cacheRead: 0, cacheWrite: 0 };
const content = [{ type: "text", text: "a" }];
const ENTRIES = [
  {
    type: "reply",
    parts: [{ type: "call", id: "c", name: "Read", input: {} }],
    stop: "end",
    model: "a/b",
    usage,
    costUsd: null,
  },
  { type: "result", callId: "c", content, isError: false },
  { type: "mail", mail: { id: "m", kind: "prompt", content } },
  { type: "note", name: "n", value: 1 },
  { type: "settled", outcome: { status: "completed", text: "" } },
];

function placesIn(value): [object, string][] {
  if (typeof value !== "object" || value === null) return [];
  return Object.keys(value).flatMap((key) => [[value, key], ...placesIn(value[key])]);
}

test("finds what the schema finds, before it is compiled and after", () => {
  for (const entry of ENTRIES) expect(entryIssues(entry)).toEqual([]);
  const property = fc.property(
    fc.constantFrom(...ENTRIES),
    fc.nat(),
    fc.anything({ maxDepth: 1 }),
    (whole, at, value) => {
      const entry = structuredClone(whole);
      const places = placesIn(entry);
      Reflect.set(...places[at % places.length], value);
      expect(entryIssues(entry).length).toBe(entrySchema.safeParse(entry).error?.issues.length ?? 0);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 4000 });
});
