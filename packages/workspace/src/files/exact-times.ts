// Whatever changes a file or folder gives it a new change time, which no program can set.
import { lstatSync, statfsSync } from "node:fs";

/** ext4, XFS, btrfs, tmpfs, overlayfs, ZFS and F2FS, which take their times from this machine's clock. */
const LOCAL_TYPES = [0xef53, 0x58465342, 0x9123683e, 0x01021994, 0x794c7630, 0x2fc12fc1, 0xf2f52010];
/** The coarsest of file systems' clocks is this far behind. */
export const CLOCK_LAG_MS = 2000;
/** One that keeps parts of a second moves with the kernel's ticks, which are at most 10 ms apart. */
const FINE_CLOCK_LAG_MS = 100;

const byDevice = new Map<number, boolean>();

export function hasExactTimes(path: string | Buffer): boolean {
  return process.platform === "linux" && LOCAL_TYPES.includes(statfsSync(path).type);
}

/**
 * While it stays the same, so does a file's content or a folder's list of names. Undefined where times cannot be relied on,
 * and for what is missing, is a link, or has changed so lately that it may again in the same tick.
 */
export function versionOf(path: string | Buffer): string | undefined {
  const found = lstatSync(path, { throwIfNoEntry: false });
  if (!found || found.isSymbolicLink()) return undefined;
  const { dev, ino, ctimeMs } = found;
  if (!byDevice.has(dev)) byDevice.set(dev, hasExactTimes(path));
  const lag = ctimeMs % 1000 === 0 ? CLOCK_LAG_MS : FINE_CLOCK_LAG_MS;
  const isSure = byDevice.get(dev) && Number.isSafeInteger(ino) && ctimeMs < Date.now() - lag;
  return isSure ? `${dev} ${ino} ${Math.floor(ctimeMs)}` : undefined;
}
