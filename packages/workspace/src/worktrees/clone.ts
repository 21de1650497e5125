// Where the file system can, a worktree shares the blocks of files in place of writing them. All of this only saves time:
// git then writes whatever is missing or different.
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { codeOf, type Shell } from "@covey/contracts";
import type { Place } from "@covey/internal/git-files";
import { type IndexEntry, indexOf, isSha1, settledEntriesIn, stampOf, withoutDevice } from "../files/git-index.js";
import type { Checkout } from "./checkout.js";
import { output } from "./programs.js";

/** Git writes a smaller file as fast as it is cloned. */
const MIN_BYTES = 16 * 1024;
const FILES_PER_TURN = 100;
const BTRFS = 0x9123683e;
const SUBVOLUME_INODE = 256;

/**
 * Clones the checkout's large files into an empty folder, and gives it an index of them. The checkout's own index says
 * what each file holds, if the file has not been touched since git looked at it.
 */
export async function cloneLargeFiles(
  { root, gitFolder, settings }: Checkout,
  place: Place,
  signal?: AbortSignal,
): Promise<void> {
  if (place.sparse || !isSha1(settings)) return;
  if (!canClone(join(gitFolder, "index"), place.index)) return;
  const entries = settledEntriesIn(join(gitFolder, "index"), MIN_BYTES);
  const { mode } = fs.statSync(place.root);
  const cloned: IndexEntry[] = [];
  for (const [count, [name, stamp, id]] of entries.entries()) {
    if (count % FILES_PER_TURN === 0) await nextTurn();
    signal?.throwIfAborted();
    const [source, target] = [pathIn(root, name), pathIn(place.root, name)];
    const isAsIndexed = (stats = fs.lstatSync(source, { bigint: true })): boolean =>
      stats.isFile() && withoutDevice(stampOf(stats)) === withoutDevice(stamp);
    try {
      const stats = fs.lstatSync(source, { bigint: true });
      if (!isAsIndexed(stats)) continue;
      fs.mkdirSync(pathIn(place.root, dirname(name)), { recursive: true });
      fs.copyFileSync(source, target, fs.constants.COPYFILE_FICLONE_FORCE);
      if (!isAsIndexed()) throw new Error("It has changed meanwhile.");
      fs.chmodSync(target, mode & (stats.mode & 0o100n ? 0o777 : 0o666));
      // With an old time, git need not read it to see that it is unchanged.
      fs.utimesSync(target, stats.atime, stats.mtime);
      cloned.push([name, stampOf(fs.lstatSync(target, { bigint: true })), id]);
    } catch (error) {
      fs.rmSync(target, { force: true });
      if (codeOf(error) !== undefined && codeOf(error) !== "ENOENT") break;
    }
  }
  if (cloned.length > 0) fs.writeFileSync(place.index, indexOf(cloned));
}

export function isBtrfs(path: string): boolean {
  return process.platform === "linux" && fs.statfsSync(path).type === BTRFS;
}

/** Says whether it worked. Anyone may make a subvolume and a snapshot of their own, but not always delete one. */
export async function subvolume(
  shell: Shell,
  ...args: ["create" | "snapshot" | "delete", ...string[]]
): Promise<boolean> {
  return (await output(shell, ["btrfs", "subvolume", ...args], "/")) !== undefined;
}

export function isSubvolume(path: string): boolean {
  return fs.lstatSync(path, { throwIfNoEntry: false })?.ino === SUBVOLUME_INODE && isBtrfs(path);
}

function canClone(source: string, target: string): boolean {
  try {
    fs.copyFileSync(source, target, fs.constants.COPYFILE_FICLONE_FORCE);
    return true;
  } catch {
    return false;
  } finally {
    fs.rmSync(target, { force: true });
  }
}

function pathIn(root: string, name: string): Buffer {
  return Buffer.concat([Buffer.from(`${root}/`), Buffer.from(name, "latin1")]);
}
