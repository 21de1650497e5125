// A page names a test with a link to its file, whose title is the test's title or a part of it.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";

const ROOT = new URL("../../../", import.meta.url);
const PAGES = [
  "README.md",
  ...readdirSync(new URL("docs", ROOT))
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];
const TEST_LINK = /\]\(([^\s)]+\.test\.tsx?) "([^"]+)"\)/g;

const textOf = (page: string) => readFileSync(new URL(page, ROOT), "utf8");

/** The titles in `test("…"` and `test.each(…)("…"`. */
function titlesIn(file: URL): string[] {
  const source = existsSync(file) ? readFileSync(file, "utf8") : "";
  return [...source.matchAll(/(?:\btest|\))\(\s*(["'`])((?:\\.|(?!\1).)*)\1\s*,/g)].map(([, , title = ""]) => title);
}

/** The rows of the tables whose first column is headed "Promise". */
function promisesIn(page: string): string[] {
  const tables = textOf(page).match(/^\| Promise \|.*\n(?:\|.*\n?)+/gm) ?? [];
  return tables.flatMap((table) => table.trim().split("\n").slice(2));
}

test.each(PAGES)("every test that %s names exists, and every promise in it names one", (page) => {
  const missing = [...textOf(page).matchAll(TEST_LINK)].filter(
    ([, path = "", title = ""]) => !titlesIn(new URL(path, new URL(page, ROOT))).some((each) => each.includes(title)),
  );
  expect(missing.map(([link]) => link)).toEqual([]);
  expect(promisesIn(page).filter((row) => !row.match(TEST_LINK))).toEqual([]);
});

test("the security page's promises are found", () => {
  expect(promisesIn("docs/security.md").length).toBeGreaterThan(10);
});
