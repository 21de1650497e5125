import * as fs from "node:fs";
import { hostname } from "node:os";
import { basename, join } from "node:path";
import { CoveyError, codeOf, messageOf } from "@covey/contracts";
import { withLock } from "../files/lock.js";
import { removeTree, writeJson } from "../files/write-file.js";
import { copiesPath, type Installed, readRecord, recordPath } from "./installed.js";
import { describeSource, sameLineage } from "./source.js";

/** A session that is open goes on running the hooks and skills of the copy that it started with. */
const KEEP_REPLACED_MS = 24 * 60 * 60 * 1000;

/** Runs `work` with a scratch folder on the shelf's own disk, and clears those that killed processes left. */
export async function withScratch<T>(shelf: string, work: (scratch: string) => Promise<T>): Promise<T> {
  const scratch = makeScratch(join(shelf, "scratch"));
  try {
    return await work(scratch);
  } finally {
    removeTree(scratch);
  }
}

function makeScratch(parent: string): string {
  try {
    fs.mkdirSync(parent, { recursive: true });
    for (const name of fs.readdirSync(parent)) {
      const [, host, pid] = /^(.*)-(\d+)-\w+$/.exec(name) ?? [];
      if (host === hostname() && !isRunning(Number(pid))) removeTree(join(parent, name));
    }
    return fs.realpathSync.native(fs.mkdtempSync(join(parent, `${hostname()}-${process.pid}-`)));
  } catch (error) {
    throw new CoveyError(`Cannot write in ${parent}: ${messageOf(error)}.`, { cause: error });
  }
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) !== "ESRCH";
  }
}

/**
 * Moves `item.folder` from scratch onto the shelf; with `inPlace` it only records where that folder is.
 * Gives what is now installed, and what was. Something else of the same name is replaced only with `force`.
 */
export function shelve(
  shelf: string,
  item: Installed,
  { force = false, inPlace = false }: { force?: boolean; inPlace?: boolean },
): Promise<{ installed: Installed; previous?: Installed }> {
  const { folder, name, ...record } = item;
  return withLock(join(shelf, "records"), async () => {
    const previous = await readRecord(shelf, name).catch(() => undefined);
    if (previous && !force && !sameLineage(previous.source, item.source)) {
      const taken = `The name "${name}" is taken by ${describeSource(previous.source)}.`;
      throw new CoveyError(`${taken} Remove that first, or replace it with --force.`);
    }
    const copies = copiesPath(shelf, name);
    fs.mkdirSync(copies, { recursive: true });
    const kept = inPlace ? folder : join(copies, Date.now().toString(36) + Math.random().toString(36).slice(2, 6));
    if (!inPlace) fs.renameSync(folder, kept);
    // Only its owner may read it, since a URL can hold a token.
    writeJson(recordPath(shelf, name), { ...record, copy: inPlace ? undefined : basename(kept) }, 0o600);
    sweep(copies, kept, previous?.folder);
    return { installed: { ...item, folder: kept }, previous };
  });
}

function sweep(copies: string, current: string, justReplaced?: string): void {
  const now = new Date();
  for (const copy of fs.readdirSync(copies).map((id) => join(copies, id))) {
    if (copy === justReplaced) fs.utimesSync(copy, now, now);
    else if (copy !== current && now.getTime() - fs.statSync(copy).mtimeMs > KEEP_REPLACED_MS) removeTree(copy);
  }
}

export function unshelve(shelf: string, name: string): Promise<void> {
  return withScratch(shelf, (scratch) =>
    withLock(join(shelf, "records"), () => {
      removeTree(recordPath(shelf, name));
      if (fs.existsSync(copiesPath(shelf, name))) fs.renameSync(copiesPath(shelf, name), join(scratch, "removed"));
    }),
  );
}
