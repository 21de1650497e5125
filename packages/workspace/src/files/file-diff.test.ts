import fc from "fast-check";
import { expect, test } from "vitest";
import { fileDiff } from "./file-diff.js";

const diffOf = (before: string, after: string, encoding: BufferEncoding = "utf8") =>
  fileDiff("a", Buffer.from(before, encoding), Buffer.from(after, encoding));

test("hunks, put in at their numbers, turn the old lines into the new", async () => {
  const lines = fc.array(fc.constantFrom("a", "b", "c", "", "\tif (x)", "-1"), {
    minLength: 1,
    maxLength: 40,
    size: "max",
  });
  const property = fc.asyncProperty(lines, fc.nat(40), fc.nat(3), lines, async (before, at, cut, added) => {
    const after = before
      .toSpliced(at, cut, ...added.slice(0, 3))
      .toReversed()
      .toSpliced(0, 1, "z")
      .toReversed();
    const { hunks = [] } = (await diffOf(`${before.join("\n")}\n`, `${after.join("\n")}\n`)) ?? {};
    const result = [...before];
    for (const { oldStart, newStart, lines } of hunks) {
      const side = (other: string): string[] =>
        lines.filter((line) => !line.startsWith(other)).map((line) => line.slice(1));
      expect(before.slice(oldStart - 1, oldStart - 1 + side("+").length)).toEqual(side("+"));
      result.splice(newStart - 1, side("+").length, ...side("-"));
    }
    expect(result).toEqual(after);
  });
  await fc.assert(property, { seed: 1 });
});

test.each([
  ["CRLF", "", "\r\n", "utf8"],
  ["a byte-order mark", "\uFEFF", "\n", "utf8"],
  ["UTF-16", "\uFEFF", "\r\n", "utf16le"],
] as const)("a file with %s shows just its changed line", async (_, mark, end, encoding) => {
  const text = (word: string): string => mark + ["é", word, "c"].join(end);
  expect((await diffOf(text("old"), text("new"), encoding))?.hunks).toEqual([
    { oldStart: 1, newStart: 1, lines: [" é", "-old", "+new", " c"] },
  ]);
});

test("a binary file, or a change too large to keep, has none", async () => {
  expect(await diffOf("\0\0\x01", "text")).toBeUndefined();
  expect(await diffOf("a\n", "b".repeat(200_000))).toBeUndefined();
});
