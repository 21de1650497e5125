import type { ToolContext } from "@covey/contracts";

export interface LineStart {
  byte: number;
  linesBefore: number;
}

const LF = 0x0a;
const STEP_BYTES = 1024 * 1024;

/** Where a line starts that is shortly before `line`, or is that line. It counts bytes, which is far quicker than decoding them. */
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

function countLineEnds(bytes: Uint8Array): number {
  let count = 0;
  for (let index = 0; index < bytes.length; index++) count += Number(bytes[index] === LF);
  return count;
}
