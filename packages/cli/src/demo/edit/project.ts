import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { ProcessGit } from "@covey/internal/git";

export const TEST_COMMAND = "node --test --test-reporter=spec";

// Two of the renames meet on one line of receipt.js, and the third is of a function that is imported by name.
const FILES = {
  "package.json": `${JSON.stringify({ name: "till", type: "module", scripts: { test: TEST_COMMAND } }, null, 2)}\n`,
  "TODO.md": `- Rename fmt to formatCents
- Rename calc to totalCents
- Rename cap to capitalize
`,
  "src/money.js": `export function fmt(cents) {
  return "$" + (cents / 100).toFixed(2);
}
`,
  "src/cart.js": `export function calc(items) {
  return items.reduce((sum, item) => sum + item.cents * item.count, 0);
}
`,
  "src/text.js": `export function cap(word) {
  return word.charAt(0).toUpperCase() + word.slice(1);
}
`,
  "src/label.js": `import { cap } from "./text.js";

export function label(item) {
  return item.count + " x " + cap(item.name);
}
`,
  "src/receipt.js": `import * as cart from "./cart.js";
import { label } from "./label.js";
import * as money from "./money.js";

export function receipt(items) {
  const total = money.fmt(cart.calc(items));
  return [...items.map(label), "Total: " + total];
}
`,
  "test/receipt.test.js": `import assert from "node:assert/strict";
import { test } from "node:test";
import { receipt } from "../src/receipt.js";

const tea = { name: "tea", cents: 250, count: 2 };
const bun = { name: "bun", cents: 125, count: 1 };

test("lists each item", () => assert.deepEqual(receipt([tea, bun]).slice(0, 2), ["2 x Tea", "1 x Bun"]));
test("adds up the total", () => assert.equal(receipt([tea, bun]).at(-1), "Total: $6.25"));
test("charges nothing for an empty cart", () => assert.deepEqual(receipt([]), ["Total: $0.00"]));
`,
};

/** A small git project with one commit, whose tests pass. */
export async function makeProject(cwd: string, env: Record<string, string | undefined>): Promise<void> {
  for (const [path, text] of Object.entries(FILES)) {
    await mkdir(dirname(join(cwd, path)), { recursive: true });
    await writeFile(join(cwd, path), text);
  }
  const git = new ProcessGit(env, { cwd });
  await git.run("init", "--quiet");
  await git.run("add", "--", ...Object.keys(FILES));
  await git.run("commit", "--quiet", "--message", "Print receipts");
}
