import { posix } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { below, inFolder, isWithin, outermost, transplant } from "./paths.js";

const SEEDED = { seed: 1, numRuns: 500 };
/** Few names, and each the start of another, so that paths often nest or nearly do. */
const names = fc.array(fc.constantFrom("a", "ab", "a b", "..a"), { maxLength: 3 });
const path = names.map((parts) => `/${parts.join("/")}`);

test("a path lies in a folder exactly when the way to it never goes up", () => {
  fc.assert(
    fc.property(path, path, (inner, folder) => {
      const way = posix.relative(folder, inner);
      expect(isWithin(inner, folder)).toBe(way.split("/")[0] !== "..");
      if (isWithin(inner, folder)) expect(below(inner, folder)).toBe(way);
    }),
    SEEDED,
  );
});

test("a path keeps its place in a folder that is moved, and any other has none", () => {
  fc.assert(
    fc.property(path, path, path, (inner, from, to) => {
      const moved = isWithin(inner, from) ? posix.join(to, posix.relative(from, inner)) : undefined;
      expect(transplant(inner, from, to)).toBe(moved);
    }),
    SEEDED,
  );
});

test.each([
  ["/work", "link/../a", "/work/link/../a"],
  ["/work", "/etc/a", "/etc/a"],
  ["/", "a", "/a"],
])("in %s, %s is %s", (folder, given, expected) => {
  expect(inFolder(folder, given)).toBe(expected);
});

test("the outermost paths are those that lie in no other", () => {
  fc.assert(
    fc.property(fc.array(path), (paths) => {
      const isInner = (each: string): boolean => paths.some((other) => other !== each && isWithin(each, other));
      expect(outermost(paths)).toEqual([...new Set(paths)].filter((each) => !isInner(each)));
    }),
    SEEDED,
  );
});
