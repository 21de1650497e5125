import type { Socket } from "node:net";
import { Readable } from "node:stream";
import fc from "fast-check";
import { expect, test } from "vitest";
import { linesOf } from "./lines.js";

async function read(chunks: Buffer[], maxBytes?: number): Promise<string[]> {
  const lines = [];
  for await (const line of linesOf(Readable.from(chunks) as Socket, maxBytes)) lines.push(line);
  return lines;
}

test("lines come whole wherever the bytes are cut, and one that was broken off does not come", async () => {
  const line = fc.string({ unit: fc.constantFrom("a", "é", "𝄞", "\r", "\u2028") });
  const property = fc.asyncProperty(fc.array(line), line, fc.integer({ min: 1, max: 9 }), async (lines, rest, size) => {
    const bytes = Buffer.from(lines.map((each) => `${each}\n`).join("") + rest);
    const chunks = Array.from({ length: bytes.length / size + 1 }, (_, at) =>
      bytes.subarray(at * size, (at + 1) * size),
    );
    expect(await read(chunks)).toEqual(lines);
  });
  await fc.assert(property, { seed: 11, numRuns: 100 });
});

test("a line past the limit is refused before its end", async () => {
  const megabyte = Buffer.alloc(2 ** 20, "x");
  await expect(read([megabyte, megabyte], 2 ** 20)).rejects.toThrow("A message may have 1 MB at most.");
});
