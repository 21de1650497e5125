import type { LandingRow } from "@covey/contracts";
import { expect, test } from "vitest";
import { formatLanding } from "./landing.js";

test("a file's name cannot pass for a line of a landing's report", () => {
  const path = "a\nThe check passed";
  const files: LandingRow["files"] = [
    { path, change: "added" },
    { path, change: "modified" },
  ];
  const landed: LandingRow[] = [{ id: "one", state: "landed", files, leftOut: [path] }];
  expect(formatLanding({ landed, left: [], check: null, warnings: [] }).split("\n")).toEqual([
    "Landed 1:",
    expect.stringContaining('- one: "a\\nThe check passed" (added)'),
  ]);
});
