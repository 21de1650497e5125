import fc from "fast-check";
import { expect, test } from "vitest";
import { folderName } from "./folder.js";

test("a plain name is its own folder", () => {
  expect(["code-reviewer", "Keeper", "評審"].map((name) => folderName(name, [{ name }]))).toEqual([
    "code-reviewer",
    "Keeper",
    "評審",
  ]);
});

test("any names get one safe segment each, which differ even where case does not count", () => {
  const piece = fc.constantFrom("a", "A", "-", ":", "/", "..", "\\", " ", "\0", "~", "é", "語".repeat(90));
  const names = fc.uniqueArray(fc.string({ unit: piece, minLength: 1, maxLength: 3 }), { maxLength: 30 });
  const property = fc.property(names, (all) => {
    const profiles = all.map((name) => ({ name }));
    const folders = all.map((name) => folderName(name, profiles));
    expect(new Set(folders.map((folder) => folder.toLowerCase())).size).toBe(all.length);
    expect(folders.filter((folder) => /^\.|[/\\:\0]/.test(folder) || Buffer.byteLength(folder) > 255)).toEqual([]);
  });
  fc.assert(property, { seed: 1 });
});
