import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { changeSavedRule } from "./save-rules.js";

test.each([
  ['["A", "X"]', '["A"]'],
  ['["X", "A"]', '["A"]'],
  ['["A", "X", "B(a, b)"]', '["A", "B(a, b)"]'],
  ['["X","A","X"]', '["A"]'],
  ['["X"]', "[]"],
  ['[\n  "A", // Mine, too.\n  "X"\n]', '[\n  "A"  // Mine, too.\n]'],
  ['[\n  "X",\n  /* a, b */ "A",\n]', '[\n  /* a, b */ "A",\n]'],
])("removing X from %j leaves %j", async (before, after) => {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "covey-rules-")));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const file = join(root, ".covey", "settings.local.json");
  const settings = (list: string): string => `/* a */ /* b */ // c\n{"permissions": {"allow": ${list}, "deny": ["X"]}}`;
  mkdirSync(join(root, ".covey"));
  writeFileSync(file, settings(before));
  const paths = { cwd: root, projectRoot: root, userHome: root, coveyHome: join(root, "home") };
  expect(await changeSavedRule({ paths }, { action: "remove", behavior: "allow", rule: "X" })).toBe(true);
  expect(readFileSync(file, "utf8")).toBe(settings(after));
});
