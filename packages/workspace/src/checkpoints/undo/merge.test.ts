import { expect, test } from "vitest";
import { Dice } from "../../../../testing/src/ports/random.js";
import { hunksOf, merge } from "./merge.js";

const merged = (...texts: [string, string, string]) =>
  merge(...(texts.map((text) => Buffer.from(text, "latin1")) as [Buffer, Buffer, Buffer]))?.toString("latin1");

test.each([
  ["neighbouring lines", "a\nb\n", "A\nb\n", "a\nB\n", "A\nB\n"],
  ["a line added after one that goes", "x\na\n", "x\na\nb\n", "x\n", "x\nb\n"],
  ["the same change on both sides", "a\nb\n", "A\nb\nc\n", "A\nb\n", "A\nb\nc\n"],
  ["bytes that are not UTF-8, and mixed line ends", "\xe9\r\nb\nc", "\xff\r\nb\nc", "\xe9\r\nb\nC", "\xff\r\nb\nC"],
  ["one line changed twice", "a\n", "b\n", "c\n", undefined],
  ["two additions at one place", "a\n", "a\nb\n", "a\nc\n", undefined],
  ["an addition among lines that go", "a\nb\n", "a\nmine\nb\n", "", undefined],
  ["a last line that would run into the next", "x\na\n", "x\na\nb\n", "x", undefined],
  ["a binary file", "\0a\nb\n", "\0A\nb\n", "\0a\nB\n", undefined],
])("%s", (_name, base, ours, theirs, result) => {
  expect([merged(base, ours, theirs), merged(base, theirs, ours)]).toEqual([result, result]);
});

test("hunks rebuild the other side, and changes to different lines always merge", () => {
  for (let seed = 0; seed < 500; seed++) {
    const dice = new Dice(seed);
    const noise = (): string[] =>
      Array.from({ length: dice.between(0, 12) }, () => dice.pick(["a\n", "b\n", "c\n", "\n"]));
    const [from, to] = [noise(), noise()];
    const rebuilt = hunksOf(from, to).reduceRight(
      (lines, hunk) => lines.toSpliced(hunk.start, hunk.end - hunk.start, ...hunk.lines),
      from,
    );
    expect(rebuilt, `seed ${seed}`).toEqual(to);

    const slots = Array.from({ length: dice.between(1, 12) }, (_, n) => ({
      old: `${n}\n`,
      side: dice.between(0, 2),
      changed: dice.pick(["", `${n}'\n`, `${n}'\n${n}''\n`]),
    }));
    const text = (...sides: number[]) =>
      slots.map(({ old, side, changed }) => (sides.includes(side) ? changed : old)).join("");
    expect(merged(text(), text(1), text(2)), `seed ${seed}`).toBe(text(1, 2));
  }
});
