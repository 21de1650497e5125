import fc from "fast-check";
import { expect, it } from "vitest";
import { type Key, KeyDecoder } from "./keys.js";

const KNOWN: [string, Key][] = [
  ["\r", { name: "enter" }],
  ["\n", { name: "ctrl+j" }],
  ["\x03", { name: "ctrl+c" }],
  ["\x7f", { name: "backspace" }],
  ["\x1b[A", { name: "up" }],
  ["\x1bOB", { name: "down" }],
  ["\x1b[1;5D", { name: "ctrl+left" }],
  ["\x1b[3~", { name: "delete" }],
  ["\x1b[Z", { name: "shift+tab" }],
  ["\x1b\r", { name: "alt+enter" }],
  ["\x1bb", { name: "alt+b" }],
  ["\x1b[13;2u", { name: "shift+enter" }],
  ["\x1b[27;2;13~", { name: "shift+enter" }],
  ["\x1b[<64;3;4M", { name: "wheelup" }],
  ["\x1b[<0;3;4M", { name: "click", column: 2, row: 3 }],
  ["\x1b[200~a\r\nb\x1b[A\x03\x1b[201~", { name: "paste", text: "a\nb\x1b[A\x03" }],
];

it("reads the same keys however the input is cut", () => {
  const property = fc.property(fc.array(fc.constantFrom(...KNOWN)), fc.integer({ min: 1, max: 9 }), (pairs, size) => {
    const decoder = new KeyDecoder();
    const chunks =
      pairs
        .map(([bytes]) => bytes)
        .join("")
        .match(new RegExp(`.{1,${size}}`, "gs")) ?? [];
    expect(chunks.flatMap((chunk) => decoder.push(chunk))).toEqual(pairs.map(([, key]) => key));
  });
  fc.assert(property, { seed: 1 });
});

it("takes a lone ESC for the key only after a pause", () => {
  const decoder = new KeyDecoder();
  expect(decoder.push("\x1b")).toEqual([]);
  expect(decoder.flush()).toEqual([{ name: "escape" }]);
});

it("drops sequences that it does not know, and types none of them", () => {
  expect(new KeyDecoder().push("\x1b[15~\x1b[?1;2c\x1b[<0;3;4m日本")).toEqual([{ name: "text", text: "日本" }]);
});
