import fc from "fast-check";
import { expect, test } from "vitest";
import { Lines } from "./lines.js";

test("lines come out whole however the text is cut, until one is too long", () => {
  const pieces = fc.array(fc.string({ unit: fc.constantFrom("a", "b", "\n"), maxLength: 8 }));
  const property = fc.property(pieces, (all) => {
    const lines = new Lines(6);
    const taken = all.map((piece) => lines.take(piece));
    const expected = all.join("").split("\n");
    if (expected.some(({ length }) => length > 6)) expect(taken).toContain(undefined);
    else expect(taken.flat()).toEqual(expected.slice(0, -1));
  });
  fc.assert(property, { seed: 23 });
});
