// Not proper-lockfile: it removes a stale lock unguarded, so two waiters can both end up holding it, and merely loading
// it installs signal handlers in the app that embeds Covey. Locks of the operating system need a native module.
import { mkdirSync, rmdirSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { CoveyError, codeOf, messageOf } from "@covey/contracts";

/** Locks are held for a read and a write, so one this old was left by a process that was killed. */
const ABANDONED_AFTER_MS = 10_000;

/** Runs a short change of `path` while no other process, and no other call, runs one. */
export async function withLock<T>(path: string, change: () => T | Promise<T>): Promise<T> {
  const lock = `${path}.lock`;
  try {
    mkdirSync(dirname(lock), { recursive: true });
    while (!take(lock)) await sleep(5 + Math.random() * 20);
  } catch (error) {
    throw new CoveyError(`Cannot change ${path}: ${messageOf(error)}.`, { cause: error });
  }
  try {
    return await change();
  } finally {
    release(lock);
  }
}

function take(lock: string): boolean {
  try {
    mkdirSync(lock);
    return true;
  } catch (error) {
    if (codeOf(error) !== "EEXIST") throw error;
  }
  // Removing a stale lock needs a lock of its own. Otherwise a second waiter could remove the lock that the first has
  // just taken.
  if (isAbandoned(lock) && take(`${lock}.break`)) {
    if (isAbandoned(lock)) release(lock);
    release(`${lock}.break`);
  }
  return false;
}

function isAbandoned(lock: string): boolean {
  const stats = statSync(lock, { throwIfNoEntry: false });
  return stats !== undefined && Math.abs(Date.now() - stats.mtimeMs) > ABANDONED_AFTER_MS;
}

function release(lock: string): void {
  try {
    rmdirSync(lock);
  } catch (error) {
    if (codeOf(error) !== "ENOENT") throw error;
  }
}
