import { expect, test } from "vitest";
import { formatCost, formatDuration, formatTokens, plural } from "./format.js";

test("a figure that rounds up moves to the next unit", () => {
  expect([999, 1000, 999_949, 999_950].map(formatTokens)).toEqual(["999", "1.0k", "999.9k", "1.00M"]);
  expect([59_949, 59_950, 119_600, 3_599_600].map(formatDuration)).toEqual(["59.9s", "1m 0s", "2m 0s", "1h 0m"]);
});

test("a small cost does not read as nothing, and an unknown one says so", () => {
  expect([0, 0.0012, 1.5, null].map(formatCost)).toEqual(["$0.00", "$0.0012", "$1.50", "cost unknown"]);
});

test("only one is singular", () => {
  expect([0, 1, 2000].map((count) => plural(count, "child", "children"))).toEqual([
    "0 children",
    "1 child",
    "2,000 children",
  ]);
});
