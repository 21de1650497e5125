import { expect, it } from "vitest";
import { batchRemark } from "./batch-remark.js";

it.each([
  ["completed", "Fine.", "success"],
  ["completed", "Two fail.\nVERDICT: FAIL", "error"],
  ["completed", "VERDICT: PARTIAL", "warning"],
  ["failed", "No model.", "error"],
] as const)("marks an item that %s with %j as %s", (status, text, tone) => {
  expect(batchRemark({ item: "a.ts", status, text })).toEqual([`a.ts: ${text}`, tone]);
});
