import type { ToolContext } from "@covey/contracts";

export interface LineStart {
  byte: number;
  linesBefore: number;
}

const LF = 0x0a;
const STEP_BYTES = 1024 * 1024;

/**
 * Skips ahead to the start of `line`, or of a line shortly before it, by counting LF bytes. That is far quicker than
 * decoding.
 */
export async function seekLine(
  path: string,
  line: number,
  firstByte: number,
  { host, signal }: ToolContext,
): Promise<LineStart> {
  let found = { byte: firstByte, linesBefore: 0 };
  for (let start = firstByte; found.linesBefore + 1 < line; start += STEP_BYTES) {
    signal.throwIfAborted();
    const piece = await host.ports.files.read(path, { start, length: STEP_BYTES });
    const linesBefore = found.linesBefore + countLineEnds(piece);
    if (linesBefore >= line || piece.length === 0) break;
    if (linesBefore > found.linesBefore) found = { byte: start + piece.lastIndexOf(LF) + 1, linesBefore };
  }
  return found;
}

/** Four bytes at a time: each LF becomes a zero byte, each zero byte a 1, and a multiplication adds those up. */
function countLineEnds(bytes: Uint8Array): number {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const whole = bytes.length - (bytes.length % 4);
  let count = bytes.subarray(whole).filter((byte) => byte === LF).length;
  for (let index = 0; index < whole; index += 4) {
    const word = view.getInt32(index, true) ^ 0x0a0a0a0a;
    const zeros = (~(((word & 0x7f7f7f7f) + 0x7f7f7f7f) | word) >>> 7) & 0x01010101;
    count += Math.imul(zeros, 0x01010101) >>> 24;
  }
  return count;
}
