// A mount needs something to cover, so a protected path that does not exist gets a placeholder while a command runs.
// Placeholders are empty folders, which git does not see. Each holder keeps an empty folder of its own inside, so that
// one command's end, in this process or another, cannot remove the placeholder from under another's sandbox.
import { randomUUID } from "node:crypto";
import { lstatSync, mkdirSync, readdirSync, readlinkSync, renameSync, rmdirSync, statSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { codeOf } from "@covey/contracts";
import type { Link } from "../files/real-path.js";
import { quoted } from "../shell/programs.js";
import type { Reaper } from "../shell/reaper.js";
import { ancestorsOf } from "./layout.js";

const HOLD_PREFIX = ".covey-hold-";

export interface Cover {
  /** What to make read-only: the path itself, or the first thing on the way to it that is not a real folder. */
  path: string;
  release(): void;
}

/** Undefined if nothing is there and nothing can be made, which the command then cannot do either. */
export function coverFor(path: string, reaper: Reaper): Cover | undefined {
  for (const step of [...ancestorsOf(path), path]) {
    const stats = statSync(step, { throwIfNoEntry: false });
    if (!stats || (stats.isDirectory() && isPlaceholder(step, stats.nlink))) return hold(step, reaper);
    if (!stats.isDirectory()) return { path: step, release() {} };
  }
  return { path, release() {} };
}

function isPlaceholder(folder: string, linkCount: number): boolean {
  // A folder with hundreds of subfolders is not worth listing.
  if (linkCount > 512) return false;
  try {
    const names = readdirSync(folder);
    return names.length > 0 && names.every((name) => name.startsWith(HOLD_PREFIX));
  } catch {
    return false;
  }
}

function hold(path: string, reaper: Reaper): Cover | undefined {
  const own = join(path, HOLD_PREFIX + randomUUID());
  const forget = reaper.watchLitter(`rmdir ${quoted(own)} ${quoted(path)}`);
  try {
    mkdirSync(own, { recursive: true });
  } catch (error) {
    forget();
    // In a folder of the user's own, a command could lift a denial with chmod.
    const isOthers = statSync(dirname(path)).uid !== process.getuid?.();
    if (codeOf(error) === "EROFS" || (codeOf(error) === "EACCES" && isOthers)) return undefined;
    throw error;
  }
  return {
    path,
    release() {
      try {
        rmdirSync(own);
        rmdirSync(path);
      } catch {
        // Another command holds it, or someone has put it to real use.
      }
      forget();
    },
  };
}

/** A symlink cannot be covered by a mount. If a command changed one, it is put back, and what took its place is set aside. */
export function restoreLink({ path, target }: Link): void {
  const found = lstatSync(path, { throwIfNoEntry: false });
  if (found?.isSymbolicLink() && readlinkSync(path) === target) return;
  if (found) renameSync(path, `${path}.rejected-${randomUUID().slice(0, 8)}`);
  symlinkSync(target, path);
}
