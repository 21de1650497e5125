import fc from "fast-check";
import stringWidth from "string-width";
import { describe, expect, it } from "vitest";
import { type Line, span, truncate } from "./line.js";
import { GrowingMarkdown, markdown } from "./markdown.js";
import { wrap } from "./wrap.js";

const plain = (lines: readonly Line[]): string[] =>
  lines.map((line) =>
    line
      .map(({ text }) => text)
      .join("")
      .trimEnd(),
  );
const textOf = (...pieces: string[]): fc.Arbitrary<string> =>
  fc.array(fc.constantFrom(...pieces), { maxLength: 40, size: "max" }).map((chosen) => chosen.join(""));
const awkward = textOf("a", "word", " ", "\n", "\t", "日本", "👨‍👩‍👧", "e\u0301", "\x1b[2J", "\r", "\x9b", "\ud800");
const document = textOf(
  "word ",
  "\n",
  "\n\n",
  "# ",
  "- ",
  "1. ",
  "> ",
  "**",
  "`",
  "```\n",
  "a | b\n-|-\n",
  "日本",
  "\x1b",
);
const widths = fc.integer({ min: 2, max: 30 });

describe("lines", () => {
  it("keeps a word of several styles on one row", () => {
    const spans = [span("call ("), span("parse", { bold: true }), span("), then")];
    expect(plain(wrap(spans, 11))).toEqual(["call", "(parse),", "then"]);
  });

  it("wraps within the width and loses nothing but spaces", () => {
    const property = fc.property(awkward, widths, fc.boolean(), (text, width, exact) => {
      const rows = plain(wrap([span(text)], width, { exact }));
      for (const row of rows) expect(stringWidth(row)).toBeLessThanOrEqual(width);
      expect(rows.join("").replace(/\s/g, "")).toBe(span(text).text.replace(/\s/g, ""));
      expect(rows.join("")).not.toMatch(/\p{Cc}/u);
    });
    fc.assert(property, { seed: 1 });
  });

  it("cuts between characters", () => {
    expect(plain([truncate([span("a"), span("日本語")], 5)])).toEqual(["a日…"]);
  });
});

describe("Markdown", () => {
  it("renders lists, links, quotes and tables", () => {
    const text = "3. one two three four\n   - [x] a &amp; b\n\n> [it](http://x.y)\n\n| k | n |\n|-|-:|\n| key | 100 |";
    expect(plain(markdown(text, 20))).toEqual([
      ...["3. one two three", "   four", "   - [x] a & b", "", "│ it (http://x.y)", ""],
      ...["k      n", "───  ───", "key  100"],
    ]);
  });

  it("turns a table that cannot fit into a list", () => {
    const text = "| first one | second one | third one |\n|-|-|-|\n| a | b | c |";
    expect(plain(markdown(text, 20))).toEqual(["first one: a", "second one: b", "third one: c"]);
  });

  it("ends the same whether it was streamed or not", () => {
    const property = fc.property(document, fc.integer({ min: 1, max: 20 }), (text, step) => {
      const growing = new GrowingMarkdown();
      for (let end = 0; end < text.length; end += step) growing.lines(text.slice(0, end), 40);
      expect(plain(growing.lines(text, 40))).toEqual(plain(markdown(text, 40)));
    });
    fc.assert(property, { seed: 1 });
  });

  it.each(["> ", "- ", "*a ", "[", "> 1. ", "**a\n"])("shows %j, many times over, without failing", (piece) => {
    expect(
      plain(markdown(`${piece.repeat(1900)}end`, 80))
        .join("")
        .replace(/[\s│]/g, ""),
    ).toContain("end");
  });
});
