import { existsSync, rmSync, statSync } from "node:fs";
import { type Driver, resultCodeOf, SQLITE } from "./driver.js";
import { ensurePrivateFile } from "./private-file.js";

// A lock is an exclusive transaction on an empty database, which is the operating system's file lock underneath.
// It ends with its process and passes to no child, so reused process ids, zombies and containers cannot fool it.
// Lock libraries such as proper-lockfile guess from a file's age that its holder has died: a suspended session would
// lose its lock, and a killed one would keep it for a while.

export interface Lock {
  /** A file that is left, as after a crash, marks its session as unfinished. */
  release(leavesFile?: boolean): void;
}

export function isLocked(driver: Driver, file: string): boolean {
  if (!existsSync(file)) return false;
  const handle = driver(file);
  try {
    handle.exec("PRAGMA busy_timeout = 0; PRAGMA schema_version");
    return false;
  } catch (error) {
    if (resultCodeOf(error) === SQLITE.busy) return true;
    throw error;
  } finally {
    handle.close();
  }
}

/** Takes the lock, unless it is held. Call it in a transaction on the store, so that takers come one at a time. */
export function tryLock(driver: Driver, file: string): Lock | undefined {
  if (isLocked(driver, file)) return undefined;
  ensurePrivateFile(file);
  const { ino } = statSync(file);
  const handle = driver(file);
  try {
    // Only a passing `isLocked` can be in the way now.
    handle.exec("PRAGMA busy_timeout = 30000; PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE");
  } catch (error) {
    handle.close();
    throw error;
  }
  return {
    release(leavesFile = false) {
      try {
        // Only this very file, and while it is still held, so that it cannot be the next holder's.
        if (!leavesFile && statSync(file).ino === ino) rmSync(file);
      } catch {
        // A file that stays behind locks nothing.
      }
      handle.exec("ROLLBACK");
      handle.close();
    },
  };
}
