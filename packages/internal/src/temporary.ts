// Temporary files that do not outlive a kill for long. Each has an entry in the system's temp folder that is named after
// its process, and the next Covey to start clears the entries of processes that are gone.
import { randomUUID } from "node:crypto";
import { lstatSync, mkdtempSync, readdirSync, readlinkSync, rmSync, symlinkSync, unlinkSync } from "node:fs";
import { hostname, tmpdir } from "node:os";
import { basename, join } from "node:path";
import { codeOf } from "@covey/contracts";

const DRAFT = /^\.covey-[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}\.tmp$/;
/** Matches the same names in a git pathspec. */
export const DRAFT_GLOB = "**/.covey-????????-????-????-????-????????????.tmp";

let isCleared = false;

/** Gives an empty folder, and removes it afterwards. */
export async function withScratch<T>(use: (folder: string) => Promise<T>): Promise<T> {
  const folder = mkdtempSync(scratchPrefix());
  try {
    return await use(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Gives the path of a new file in `folder`, which `use` writes and then renames. */
export async function withDraft(folder: string, use: (path: string) => Promise<void>): Promise<void> {
  const id = randomUUID();
  const draft = join(folder, `.covey-${id}.tmp`);
  const entry = scratchPrefix() + id;
  tryTo(() => symlinkSync(draft, entry));
  try {
    await use(draft);
  } catch (error) {
    tryTo(() => unlinkSync(draft));
    throw error;
  } finally {
    tryTo(() => unlinkSync(entry));
  }
}

export function isDraft(path: string): boolean {
  return DRAFT.test(basename(path));
}

/** Removes what this user's killed processes left. Only the first call does anything. */
export function clearLeftovers(): void {
  if (isCleared) return;
  isCleared = true;
  tryTo(() => {
    for (const name of readdirSync(tmpdir())) {
      if (isOfEndedProcess(name, `covey-tmp-${machineName()}-`)) tryTo(() => clear(join(tmpdir(), name)));
    }
  });
}

/** For a name that is `prefix`, a process id, and perhaps "-" and more. */
export function isOfEndedProcess(name: string, prefix: string): boolean {
  const pid = name.startsWith(prefix) ? Number(name.slice(prefix.length).split("-")[0]) : 0;
  try {
    if (pid > 0) process.kill(pid, 0);
    return false;
  } catch (error) {
    return codeOf(error) === "ESRCH";
  }
}

/** Process ids mean something only on one machine, and a folder may be shared by several. */
export function machineName(): string {
  return hostname().replace(/[^\w.-]/g, "_");
}

/** Starts the path of a temporary file or folder of this process. */
export function scratchPrefix(): string {
  return join(tmpdir(), `covey-tmp-${machineName()}-${process.pid}-`);
}

function clear(entry: string): void {
  const stats = lstatSync(entry);
  if (stats.uid !== (process.getuid?.() ?? stats.uid)) return;
  if (stats.isSymbolicLink() && isDraft(readlinkSync(entry))) rmSync(readlinkSync(entry), { force: true });
  rmSync(entry, { recursive: true, force: true });
}

/** A temp folder that is full or read-only must not fail a write elsewhere. */
function tryTo(action: () => void): void {
  try {
    action();
  } catch {
    // At worst a leftover stays.
  }
}
