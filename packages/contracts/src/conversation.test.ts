import { expect, test } from "vitest";
import { addUsage, NO_USAGE, textOf, totalTokens } from "./index.js";

test("usage adds up kind by kind, and the total counts cached tokens", () => {
  const usage = { input: 1, output: 20, cacheRead: 300, cacheWrite: 4000 };
  expect(addUsage(NO_USAGE, usage)).toEqual(usage);
  expect(addUsage(usage, usage)).toEqual({ input: 2, output: 40, cacheRead: 600, cacheWrite: 8000 });
  expect(totalTokens(usage)).toBe(4321);
});

test("the text of a reply leaves out its reasoning and its calls", () => {
  const text = textOf([
    { type: "reasoning", model: "a/b", text: "private", data: null },
    { type: "text", text: "one" },
    { type: "call", id: "1", name: "Read", input: {} },
    { type: "text", text: "two" },
  ]);
  expect(text).toBe("one\ntwo");
});
