import { expect, it } from "vitest";
import { batchRemark } from "./batch-remark.js";

it.each([
  ["completed", "It is **fine**.", "It is fine.", "success"],
  ["completed", "Two fail.\nVERDICT: FAIL", "FAIL: Two fail.", "error"],
  ["completed", "VERDICT: PARTIAL", "PARTIAL", "warning"],
  ["failed", "No model.", "No model.", "error"],
] as const)("shows an item that %s with %j as %j", (status, text, shown, tone) => {
  expect(batchRemark({ item: "a.ts", status, text })).toEqual([`a.ts: ${shown}`, tone]);
});

it("keeps all of a long answer, for when it is expanded", () => {
  const text = "- A finding.\n".repeat(100);
  expect(batchRemark({ item: "a.ts", status: "completed", text })[2]).toEqual({ heading: "a.ts", detail: text });
});
