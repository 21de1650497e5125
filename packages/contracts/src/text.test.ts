import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { cutToBytes, decodeText, printable } from "./index.js";

const SEEDED = { seed: 1, numRuns: 300 };
const anyText = fc.string({ unit: "binary" });
const utf16be = (text: string): Buffer => Buffer.from(text, "utf16le").swap16();

describe("decodeText", () => {
  const saved: Record<string, (text: string) => Buffer> = {
    "UTF-8": (text) => Buffer.from(text),
    "UTF-8 with a BOM": (text) => Buffer.from(`\uFEFF${text}`),
    "UTF-8 with two BOMs": (text) => Buffer.from(`\uFEFF\uFEFF${text}`),
    "UTF-16LE": (text) => Buffer.from(text, "utf16le"),
    "UTF-16LE with a BOM": (text) => Buffer.from(`\uFEFF${text}`, "utf16le"),
    "UTF-16BE": utf16be,
    "UTF-16BE with a BOM": (text) => utf16be(`\uFEFF${text}`),
  };

  test.each(Object.entries(saved))("reads %s with any line ends as the clean text", (_, encode) => {
    const lines = fc.array(fc.string({ unit: "grapheme" }));
    fc.assert(
      fc.property(lines, fc.constantFrom("\n", "\r\n", "\r", "\r\r\n"), (rest, end) => {
        const all = ["---", ...rest];
        expect(decodeText(encode(all.join(end)))).toBe(all.join("\n"));
      }),
      SEEDED,
    );
  });

  test("reads Windows-1252, also where it differs from Latin-1", () => {
    expect(decodeText(Buffer.from("caf\xe9 \x93quoted\x94 \x96 \x805\x85", "latin1"))).toBe("café “quoted” – €5…");
  });

  test.each(["", "a", "é", "語"])("reads the short file %j", (text) => {
    expect(decodeText(Buffer.from(text))).toBe(text);
  });

  test("gives well-formed text with no carriage return for any bytes", () => {
    fc.assert(
      fc.property(fc.uint8Array(), (bytes) => {
        const text = decodeText(bytes);
        expect([text.isWellFormed(), text.includes("\r")]).toEqual([true, false]);
      }),
      SEEDED,
    );
  });
});

describe("printable", () => {
  test.each([
    ["an escape sequence", "\x1b[2Jx", "␛[2Jx"],
    ["a title change", "\x1b]0;title\x07", "␛]0;title␇"],
    ["a one-byte CSI", "\x9b2J", "\uFFFD2J"],
    ["a return that would overwrite the line", "safe\rrm", "safe␍rm"],
    ["a change of direction", "a\u202Eb\u2066c", "a\uFFFDb\uFFFDc"],
    ["a Windows line end", "a\r\nb", "a\nb"],
    ["ordinary text", "a\tb\n語 👩‍💻 שלום", "a\tb\n語 👩‍💻 שלום"],
  ])("shows %s", (_, text, shown) => {
    expect(printable(text)).toBe(shown);
  });

  test("leaves no control character but tab and newline, and changes nothing a second time", () => {
    const unit = fc.integer({ min: 0, max: 0xa0 }).map((code) => String.fromCharCode(code));
    fc.assert(
      fc.property(fc.string({ unit }), (text) => {
        const shown = printable(text);
        expect(shown).not.toMatch(/[^\P{Cc}\t\n]/u);
        expect(printable(shown)).toBe(shown);
      }),
      SEEDED,
    );
  });
});

test("cutToBytes gives the longest start that fits, and splits no character", () => {
  fc.assert(
    fc.property(anyText, fc.integer({ min: -2, max: 50 }), (text, limit) => {
      const characters = [...text];
      while (characters.length > 0 && Buffer.byteLength(characters.join("")) > limit) characters.pop();
      expect(cutToBytes(text, limit)).toBe(characters.join(""));
    }),
    SEEDED,
  );
  expect(cutToBytes("語😀", Infinity)).toBe("語😀");
});
