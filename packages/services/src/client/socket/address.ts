import { mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { basename, dirname, join } from "node:path";

/** The limit on macOS; Linux allows a few more. A longer path would be cut short without a word. */
const MAX_PATH_BYTES = 103;

/** Gives `use` a path to the socket that is short enough: its own, or one through a link that lasts for the call. */
export async function withAddress<T>(socket: string, use: (address: string) => Promise<T>): Promise<T> {
  if (Buffer.byteLength(socket) <= MAX_PATH_BYTES) return use(socket);
  const folder = mkdtempSync("/tmp/covey-");
  try {
    symlinkSync(dirname(socket), join(folder, "run"));
    return await use(join(folder, "run", basename(socket)));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
