import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { openSpillFile } from "./spill-file.js";

const TEXTS = ["x".repeat(2_000_000), "", "🦆 é\n", "y".repeat(70_000), "last", ...Array(40).fill("🦆".repeat(300))];

test.each([
  ["a folder, which stays empty", ""],
  ["a folder that is not there", "absent"],
])("texts come back as they were, in any order, with %s", (_, name) => {
  const folder = mkdtempSync(join(tmpdir(), "covey-spill-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const readers = TEXTS.map(openSpillFile(join(folder, name)));
  expect(readers.toReversed().map((read) => read())).toEqual(TEXTS.toReversed());
  expect(readdirSync(folder)).toEqual([]);
});
