import { lstatSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { replaceIndex } from "./checkout.js";

test("an index that is a symlink is taken as a file of its own, so git never writes to what it leads to", async () => {
  const folder = mkdtempSync(join(tmpdir(), "covey-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const [persons, left, own] = ["persons", "left", "own"].map((name) => join(folder, name));
  writeFileSync(persons, "index");
  symlinkSync(persons, left);
  await replaceIndex(left, own);
  expect([lstatSync(own).isFile(), lstatSync(persons).nlink, readFileSync(own, "utf8")]).toEqual([true, 1, "index"]);
});
