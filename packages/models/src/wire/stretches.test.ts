import fc from "fast-check";
import { expect, test } from "vitest";
import { keepAfter, piecesOf, type Stretch } from "./stretches.js";

test("conversations that branch anywhere each keep their own bytes", () => {
  const text = fc.tuple(fc.string({ unit: "grapheme" }), fc.nat(400)).map(([words, times]) => words.repeat(times));
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.nat(2), text), { maxLength: 30 }), (additions) => {
      const conversations: { text: string; stretches: Stretch[] }[] = [{ text: "", stretches: [] }];
      for (const [back, more] of additions) {
        const { text, stretches } = conversations.at(-1 - back) ?? { text: "", stretches: [] };
        conversations.push({ text: text + more, stretches: [...stretches, keepAfter(stretches.at(-1), more)] });
      }
      for (const { text, stretches } of conversations)
        expect(Buffer.concat(piecesOf(["[", ...stretches, "]"])).toString()).toBe(`[${text}]`);
    }),
    { numRuns: 30 },
  );
});

test("a long conversation is sent in a few pieces", () => {
  const stretches: Stretch[] = [];
  for (let n = 0; n < 1000; n++) stretches.push(keepAfter(stretches.at(-1), "x".repeat(1000)));
  expect(piecesOf(stretches).length).toBeLessThan(20);
});
