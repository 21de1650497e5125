import { join } from "node:path";
import { cutToBytes, decodeText, type Files } from "@covey/contracts";
import { INDEX, type Memory, withoutLinks } from "./folder.js";

export const MAX_INDEX_LINES = 200;
const MAX_INDEX_BYTES = 25_000;
/** Enough to fill the limit in any encoding. */
const READ_BYTES = 4 * MAX_INDEX_BYTES;

export interface MemoryIndex {
  text: string;
  isCut: boolean;
}

/** As much of `MEMORY.md` as joins a prompt. Only the user's own may be a link. */
export async function readIndex({ scope, folder }: Memory, files: Files): Promise<MemoryIndex> {
  const path = scope === "user" ? join(folder, INDEX) : await withoutLinks(join(folder, INDEX), files);
  const info = await files.stat(path);
  if (info?.kind !== "file") return { text: "", isCut: false };
  const isLong = info.size > READ_BYTES;
  const bytes = await files.read(path, isLong ? { start: 0, length: READ_BYTES } : undefined);
  const whole = decodeText(isLong ? withoutLastCharacter(bytes) : bytes).trimEnd();
  const text = cutToBytes(whole.split("\n", MAX_INDEX_LINES).join("\n"), MAX_INDEX_BYTES);
  return { text, isCut: isLong || text !== whole };
}

/** Half a character at the end would make all of it look like another encoding. */
function withoutLastCharacter(bytes: Uint8Array): Uint8Array {
  return bytes.subarray(
    0,
    bytes.findLastIndex((byte) => (byte & 0xc0) !== 0x80),
  );
}
