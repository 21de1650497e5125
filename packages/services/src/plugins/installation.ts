import * as fs from "node:fs";
import { hostname } from "node:os";
import { basename, dirname, join } from "node:path";
import { CoveyError, codeOf, messageOf } from "@covey/contracts";
import { withLock } from "../files/lock.js";
import { removeTree, writeJson } from "../files/write-file.js";
import { copiesPath, holdsPlugins, type Installed, readRecord, recordPath } from "./installed.js";
import { copyOf, namedCopy } from "./named-copy.js";
import { describeSource, sameUpstream } from "./source.js";
import { setDisabled } from "./switch.js";

/** How long a replaced copy is kept, since open sessions still run its hooks and skills. */
const KEEP_REPLACED_MS = 24 * 60 * 60 * 1000;

/**
 * Runs `work` with a scratch folder inside `installRoot`, so that a rename out of it is atomic. Also removes those left
 * by killed processes.
 */
export async function withScratch<T>(installRoot: string, work: (scratch: string) => Promise<T>): Promise<T> {
  const scratch = makeScratch(join(installRoot, "scratch"));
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
 * Moves `item.folder` from scratch into `installRoot` and writes its record; with `inPlace` it only writes the record.
 * Returns the new and the previous install. A name taken by another source is replaced only with `force`.
 */
export function commitInstall(
  installRoot: string,
  item: Installed,
  { force = false, inPlace = false }: { force?: boolean; inPlace?: boolean },
): Promise<{ installed: Installed; previous?: Installed }> {
  const { folder, name, disabled: startsDisabled, ...record } = item;
  return withLock(join(installRoot, "records"), async () => {
    const previous = await readRecord(installRoot, name).catch(() => undefined);
    if (previous && !force && !sameUpstream(previous.source, item.source)) {
      const taken = `The name "${name}" is taken by ${describeSource(previous.source)}.`;
      throw new CoveyError(`${taken} Remove that first, or replace it with --force.`);
    }
    const copies = copiesPath(installRoot, name);
    fs.mkdirSync(copies, { recursive: true });
    const copy = join(copies, Date.now().toString(36) + Math.random().toString(36).slice(2, 6));
    const kept = inPlace ? folder : holdsPlugins(installRoot) ? namedCopy(copy, name) : copy;
    if (!inPlace) {
      fs.mkdirSync(dirname(kept), { recursive: true });
      fs.renameSync(folder, kept);
    }
    const disabled = previous ? previous.disabled : startsDisabled;
    setDisabled(installRoot, name, disabled === true);
    // Only its owner may read it, since a URL can hold a token.
    writeJson(recordPath(installRoot, name), { ...record, copy: inPlace ? undefined : basename(copy) }, 0o600);
    removeOldCopies(copies, copy, previous && copyOf(previous.folder, copies));
    return { installed: { ...record, name, folder: kept, ...(disabled && { disabled }) }, previous };
  });
}

function removeOldCopies(copies: string, current: string, justReplaced?: string): void {
  const now = new Date();
  for (const path of fs.readdirSync(copies).map((entry) => join(copies, entry))) {
    const copy = copyOf(path, copies);
    if (copy === justReplaced) fs.lutimesSync(path, now, now);
    else if (copy !== current && now.getTime() - fs.lstatSync(path).mtimeMs > KEEP_REPLACED_MS) removeTree(path);
  }
}

export function uninstall(installRoot: string, name: string): Promise<void> {
  return withScratch(installRoot, (scratch) =>
    withLock(join(installRoot, "records"), () => {
      removeTree(recordPath(installRoot, name));
      setDisabled(installRoot, name, false);
      if (fs.existsSync(copiesPath(installRoot, name)))
        fs.renameSync(copiesPath(installRoot, name), join(scratch, "removed"));
    }),
  );
}
