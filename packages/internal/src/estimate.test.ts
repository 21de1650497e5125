import fc from "fast-check";
import { expect, test } from "vitest";
import { estimateText } from "./estimate.js";

test("dense text takes more tokens than as many bytes of words", () => {
  expect(estimateText("hello ".repeat(700))).toBe(1200);
  expect(estimateText("aGVsbG8".repeat(500))).toBe(2500);
});

test("a run of twenty megabytes can be measured", () => {
  expect(estimateText("a".repeat(21_000_000))).toBe(6_000_000);
});

test("each run of 40 or more dense characters with a digit counts, wherever it stands", () => {
  const word = fc.string({ unit: fc.constantFrom("a", "a", "a", "Z", "_", "+", "7"), maxLength: 60, size: "max" });
  const text = fc.array(fc.tuple(word, fc.constantFrom(" ", "é", "\n", ""))).map((parts) => parts.flat().join(""));
  fc.assert(
    fc.property(text, (sample) => {
      const dense = (sample.match(/[\w+/=-]{40,}/g) ?? []).filter((run) => /\d/.test(run)).join("").length;
      expect(estimateText(sample)).toBe(Math.ceil((Buffer.byteLength(sample) - dense) / 3.5 + dense / 1.4));
    }),
    { seed: 7, numRuns: 300 },
  );
});
