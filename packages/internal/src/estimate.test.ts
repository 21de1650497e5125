import { expect, test } from "vitest";
import { estimateText } from "./estimate.js";

test("dense text takes more tokens than as many bytes of words", () => {
  expect(estimateText("hello ".repeat(700))).toBe(1200);
  expect(estimateText("aGVsbG8".repeat(500))).toBe(2500);
});

test("a run of twenty megabytes can be measured", () => {
  expect(estimateText("a".repeat(21_000_000))).toBe(6_000_000);
});
