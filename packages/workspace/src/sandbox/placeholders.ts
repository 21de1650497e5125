// A read-only mount needs an existing target, so a protected path that does not exist gets a placeholder folder while a
// command runs. Git does not see empty folders. Each command makes its own empty subfolder in the placeholder, so the
// placeholder cannot be removed while another command, in any process, still uses it.
import { randomUUID } from "node:crypto";
import { lstatSync, mkdirSync, readdirSync, readlinkSync, renameSync, rmdirSync, statSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { codeOf } from "@covey/contracts";
import type { Link } from "../files/real-path.js";
import type { ProcessTracker } from "../shell/process-tracker.js";
import { quoted } from "../shell/programs.js";
import { ancestorsOf } from "./layout.js";

const HOLD_PREFIX = ".covey-hold-";

export interface Protection {
  /** What to make read-only: the path itself, or the first thing on the way to it that is not a real folder. */
  path: string;
  release(): void;
}

/**
 * Undefined if the path is missing and cannot be created. The command cannot create it either, so it needs no mount.
 */
export function protect(path: string, processes: ProcessTracker): Protection | undefined {
  // Only the last folder on the way can be a placeholder, since each of the others holds the next.
  for (const step of [...ancestorsOf(path), path]) {
    const stats = statSync(step, { throwIfNoEntry: false });
    if (!stats) return hold(isPlaceholder(dirname(step)) ? dirname(step) : step, processes);
    if (!stats.isDirectory()) return { path: step, release() {} };
  }
  return isPlaceholder(path) ? hold(path, processes) : { path, release() {} };
}

function isPlaceholder(folder: string): boolean {
  try {
    // A folder with hundreds of subfolders is not worth listing.
    if (statSync(folder).nlink > 512) return false;
    const names = readdirSync(folder);
    return names.length > 0 && names.every((name) => name.startsWith(HOLD_PREFIX));
  } catch {
    return false;
  }
}

function hold(path: string, processes: ProcessTracker): Protection | undefined {
  const own = join(path, HOLD_PREFIX + randomUUID());
  const forget = processes.cleanUpOnExit(`rmdir ${quoted(own)} ${quoted(path)}`);
  try {
    mkdirSync(own, { recursive: true });
  } catch (error) {
    forget();
    // EACCES is only final in someone else's folder: in the user's own, the command could run chmod.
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
        // Another command still uses the placeholder, or real files have been put in it.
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
