import { expect, test } from "vitest";
import { digest } from "./digest.js";

// A child's id is a digest, so a session from an earlier release finds its children again only while this holds.
test("a digest never changes, and tells where one part ends", () => {
  expect(digest("root", "call_1")).toBe("2900f607b5206c");
  expect(digest("ab", "c")).not.toBe(digest("a", "bc"));
});
