import { expect, test } from "vitest";
import { coversPath, escapeGlob, normalizeGlobs, wholePlace } from "./writes.js";

const covers = (glob: string, path: string): boolean =>
  coversPath(normalizeGlobs([glob], "/p/w"), "/p/w", path.startsWith("/") ? path : `/p/w/${path}`);

test.each([
  ["src/**", "src src/a src/.env src/a/b", "src2/a lib/src/a"],
  ["./src/", "src/a/b", "srcs"],
  ["/p/w/src", "src/a/b", "a"],
  ["*.md", "a.md .md", "docs/a.md a.mdx a.md/b"],
  ["**/*.{ts,{js,mjs}}", "a.ts x/y/a.mjs", "a.tsx /p/a.ts"],
  ["src/**/test/?.ts", "src/test/a.ts src/x/test/test/é.ts", "src/test/ab.ts"],
  ["app/[id]/*", "app/[id]/a app/i/a", "app/x/a"],
  ["v[!0-4]", "v5", "v3"],
  ["../other/*.c", "/p/other/a.c", "other/a.c"],
  [".", "a a/b", "/p/a"],
  [escapeGlob("!a{b,c}*[d].ts"), "!a{b,c}*[d].ts", "!abxd.ts"],
])("%s covers %s, and not %s", (glob, covered, others) => {
  const paths = `${covered} ${others}`.split(" ");
  expect(paths.filter((path) => covers(glob, path))).toEqual(covered.split(" "));
});

test.each([
  ["src/**", { path: "/p/src", isFolder: true }],
  ["src/**/*", { path: "/p/src", isFolder: true }],
  ["**", { path: "/p", isFolder: true }],
  ["a\\*.md", { path: "/p/a*.md", isFolder: false }],
  ["src/*", undefined],
  ["**/src/**", undefined],
])("the whole place of %s is %j", (glob, place) => {
  expect(wholePlace(glob, "/p")).toEqual(place);
});

test("a glob that would blow up is refused, or matched in good time", () => {
  expect(() => normalizeGlobs(["{a,b}".repeat(40)], "/p")).toThrow("1000 globs at most");
  expect(covers(`${"*a".repeat(100)}b`, "a".repeat(250))).toBe(false);
});
