import {
  chmodSync,
  constants,
  copyFileSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  type Stats,
  statfsSync,
  symlinkSync,
  utimesSync,
} from "node:fs";
import { copyFile } from "node:fs/promises";
import { setImmediate as nextTurn } from "node:timers/promises";
import { CoveyError, codeOf } from "@covey/contracts";

/** Small files are copied in place of waiting on the thread pool, which costs more than the copy. */
const LARGE_BYTES = 1024 * 1024;
const TURN_MS = 10;
/** What a copy leaves free, so that the session can still be stored. */
const RESERVE_BYTES = 256 * 1024 * 1024;

interface CopyOptions {
  /** Takes a path under `from`. */
  skip?(path: string): boolean;
  signal?: AbortSignal;
}

/**
 * Copies a folder, by cloning where the file system can. Modes, times and symlinks stay as they are. Sockets, pipes and
 * devices are left out, as is what cannot be read or vanishes meanwhile. If it fails, a part of the copy remains.
 */
export async function copyTree(from: string, to: string, { skip, signal }: CopyOptions = {}): Promise<void> {
  let turnEnds = performance.now() + TURN_MS;
  mkdirSync(to, { recursive: true });

  // Names are bytes, since they need not be UTF-8.
  const copy = async (source: Buffer, target: Buffer, stats: Stats): Promise<void> => {
    const isLarge = stats.isFile() && stats.size > LARGE_BYTES;
    if (isLarge || performance.now() > turnEnds) {
      await nextTurn();
      signal?.throwIfAborted();
      requireRoom(to, stats.size);
      turnEnds = performance.now() + TURN_MS;
    }
    if (stats.isSymbolicLink()) return symlinkSync(readlinkSync(source, "buffer"), target);
    if (stats.isDirectory()) await fill(source, target, stats);
    else if (isLarge) await copyFile(source, target, constants.COPYFILE_FICLONE);
    else if (stats.isFile()) copyFileSync(source, target, constants.COPYFILE_FICLONE);
    else return;
    utimesSync(target, stats.atimeMs / 1000, stats.mtimeMs / 1000);
  };

  const fill = async (source: Buffer, target: Buffer, { mode }: Stats): Promise<void> => {
    mkdirSync(target, { recursive: true });
    for (const name of readdirSync(source, "buffer")) {
      const inner = within(source, name);
      if (skip?.(inner.toString())) continue;
      try {
        await copy(inner, within(target, name), lstatSync(inner));
      } catch (error) {
        if (codeOf(error) !== "ENOENT" && codeOf(error) !== "EACCES") throw error;
      }
    }
    // The owner keeps the right to remove it.
    chmodSync(target, mode | 0o700);
  };

  await fill(Buffer.from(from), Buffer.from(to), lstatSync(from));
}

function within(folder: Buffer, name: Buffer): Buffer {
  return Buffer.concat([folder, Buffer.from("/"), name]);
}

function requireRoom(folder: string, bytes: number): void {
  const { bavail, bsize, blocks } = statfsSync(folder);
  if (blocks > 0 && bavail * bsize - bytes < Math.min(RESERVE_BYTES, (blocks * bsize) / 10))
    throw new CoveyError(`the disk that holds ${folder} has no room for a copy`, { code: "ENOSPC" });
}
