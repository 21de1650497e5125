import fc from "fast-check";
import { expect, test } from "vitest";
import { MalformedResponse, ResponseParser } from "./response-parser.js";

/** Feeds the bytes in pieces, through one buffer that is overwritten, as a socket does. */
function parse(bytes: Buffer, cuts: readonly number[] = []) {
  const parser = new ResponseParser();
  const shared = Buffer.alloc(bytes.length + 8);
  const ends = [...new Set(cuts.map((cut) => cut % (bytes.length + 1))), bytes.length].sort((a, b) => a - b);
  let [from, text, isMalformed] = [0, "", false];
  try {
    for (const to of ends) {
      parser.feed(shared, bytes.copy(shared.fill("\n"), 0, from, to));
      text += parser.takeText();
      from = to;
    }
  } catch (error) {
    if (!(error instanceof MalformedResponse)) throw error;
    isMalformed = true;
  }
  const { isComplete, status } = parser;
  return { isMalformed, isComplete, status, text: text + parser.takeText(), reusable: isComplete && parser.keepsAlive };
}

const cuts = fc.array(fc.nat(), { maxLength: 12 });
const response = fc.record({ text: fc.string({ unit: "binary" }), chunks: fc.option(cuts) }).map(({ text, chunks }) => {
  const body = Buffer.from(text);
  if (!chunks) return { text, bytes: Buffer.from(`HTTP/1.1 200 OK\r\nContent-Length: ${body.length}\r\n\r\n${text}`) };
  const ends = [...chunks.map((cut) => cut % (body.length + 1)), body.length].sort((a, b) => a - b);
  const pieces = ends.map((to, at) => body.subarray(ends[at - 1] ?? 0, to)).filter((piece) => piece.length > 0);
  const framed = pieces.flatMap((piece) => [`${piece.length.toString(16)}\r\n`, piece, "\r\n"]);
  const parts = ["HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n", ...framed, "0\r\n\r\n"];
  return { text, bytes: Buffer.concat(parts.map((part) => Buffer.from(part))) };
});

test("reads any text, however it is chunked and however it arrives", () => {
  const property = fc.property(response, cuts, ({ text, bytes }, at) => {
    expect(parse(bytes, at)).toEqual({ isMalformed: false, isComplete: true, status: 200, text, reusable: true });
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test("never takes a part of a response for the whole", () => {
  const property = fc.property(response, fc.nat(), ({ bytes }, cut) => {
    expect(parse(bytes.subarray(0, cut % bytes.length))).toMatchObject({ isMalformed: false, isComplete: false });
  });
  fc.assert(property, { seed: 2, numRuns: 500 });
});

test("makes the same of a damaged response, however it arrives", () => {
  const property = fc.property(response, fc.nat(), fc.nat(255), cuts, ({ bytes }, where, byte, at) => {
    const damaged = Buffer.from(bytes).fill(byte, where % bytes.length, (where % bytes.length) + 1);
    expect(parse(damaged, at)).toEqual(parse(damaged));
  });
  fc.assert(property, { seed: 3, numRuns: 1000 });
});

test.each([
  ["a header", "HTTP/1.1 200 OK\r\nx: ", "a"],
  ["headers", "HTTP/1.1 200 OK\r\n", "x: y\r\n"],
  ["interim responses", "", "HTTP/1.1 102 Processing\r\n\r\n"],
  ["a chunk's size", "HTTP/1.1 200 OK\r\ntransfer-encoding: chunked\r\n\r\n", "0"],
  ["trailers", "HTTP/1.1 200 OK\r\ntransfer-encoding: chunked\r\n\r\n0\r\n", "x: y\r\n"],
])("refuses %s without end", (_, start, more) => {
  expect(parse(Buffer.from(start + more.repeat(70_000))).isMalformed).toBe(true);
});
