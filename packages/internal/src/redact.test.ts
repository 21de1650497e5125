import fc from "fast-check";
import { expect, test } from "vitest";
import { redact } from "./redact.js";

const KEY = "sk-secret-$&-key";

test("a secret is taken out at any depth, and what was given is not changed", () => {
  const holding = fc.tuple(fc.string(), fc.string()).map(([before, after]) => before + KEY + after + KEY);
  fc.assert(
    fc.property(
      fc.object({ key: fc.constantFrom("a", "b"), values: [holding, fc.string(), fc.integer()] }),
      (value) => {
        const before = JSON.stringify(value);
        expect(JSON.stringify(redact(value, [KEY]))).toBe(before.replaceAll(KEY, "[provider key]"));
        expect(JSON.stringify(value)).toBe(before);
      },
    ),
    { seed: 1, numRuns: 200 },
  );
});

test("what holds no secret keeps its identity", () => {
  const clean = { parts: [{ text: "fine" }] };
  expect(redact(clean, [KEY])).toBe(clean);
  expect(redact([clean, KEY], [KEY])[0]).toBe(clean);
});

test("no part is left of a secret that holds another", () => {
  expect(redact(`${KEY}-and-more`, [KEY, `${KEY}-and-more`])).toBe("[provider key]");
});
