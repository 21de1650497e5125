import fc from "fast-check";
import stringWidth from "string-width";
import { expect, it } from "vitest";
import { diffLines, hunksOf } from "./diff.js";
import type { Line } from "./line.js";

const plain = (lines: readonly Line[]): string[] =>
  lines.map((line) =>
    line
      .map(({ text }) => text)
      .join("")
      .trimEnd(),
  );
const rowsOf = (before: string, after: string, width = 60, path = "a.ts"): Line[] =>
  diffLines({ path, hunks: hunksOf(before, after) }, width);
const marked = (lines: readonly Line[]): string[] =>
  lines.map((line) => line.flatMap(({ text, style }) => (style.inverse ? text : [])).join("|"));

it("numbers a change and its context, and marks what is left out", () => {
  const before = Array.from({ length: 12 }, (_, n) => `l${n + 1}`).join("\n");
  expect(plain(rowsOf(before, before.replace("l1", "a\nb").replace("l12", "z")))).toEqual([
    ...[" 1 - l1", " 1 + a", " 2 + b", " 3   l2", " 4   l3", " 5   l4", " ⋮"],
    ...["10   l9", "11   l10", "12   l11", "12 - l12", "13 + z"],
  ]);
});

it("marks the words that changed, but not in lines that have little in common", () => {
  expect(marked(rowsOf("if (count > 0) run(a);\n", "// New.\nif (count >= 0) run(b);\n"))).toEqual(["a", "", "=|b"]);
  expect(marked(rowsOf("return one;\n", "throw new Error(why);\n"))).toEqual(["", ""]);
});

it("colours syntax by the file's name, across lines", () => {
  const [first, second] = rowsOf("", 'def f():\n    """a\n', 60, "src/x.py");
  expect(first?.find(({ text }) => text === "def")?.style.color).toBe("magenta");
  expect(plain([second ?? []])).toEqual(['2 +     """a']);
});

it("keeps tabs as indentation, and adds no line for a file's last line end", () => {
  expect(plain(rowsOf("", "a\n\tb\n", 60, "x.go"))).toEqual(["1 + a", "2 +     b"]);
  expect(rowsOf("", "")).toEqual([]);
});

it("fits any text in its width, and loses none of it", () => {
  const pieces = fc.constantFrom("a", "const ", " ", "\n", "\t", "日本", "/*", '"', "\x1b", "\u2028", "👍");
  const text = fc.array(pieces, { maxLength: 30, size: "max" }).map((chosen) => chosen.join(""));
  const property = fc.property(text, text, fc.integer({ min: 10, max: 50 }), (before, after, width) => {
    const rows = plain(rowsOf(before, after, width));
    for (const row of rows) expect(stringWidth(row)).toBeLessThanOrEqual(width);
    const count = (text: string): number => text.split("日").length;
    expect(count(rows.join(""))).toBe(
      count(
        hunksOf(before, after)
          .flatMap(({ lines }) => lines)
          .join(""),
      ),
    );
  });
  fc.assert(property, { seed: 1 });
});
