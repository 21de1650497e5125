// A worktree that hands on its folder keeps the ignored files that its child wrote, since its branch cannot hold them.
import { existsSync, lstatSync, mkdirSync, readdirSync, renameSync, rmdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { stateFolderOf, type WorktreeRecord } from "./records.js";

export function leftOutFolderOf({ worktree }: WorktreeRecord): string {
  return join(stateFolderOf(worktree), "left-out");
}

/** Where its folder is while it is being handed on. */
export function parkedIn(stateFolder: string): string {
  return join(stateFolder, "parked");
}

/** If something has written to the old path meanwhile, that must not pass for the worktree. */
export function unpark(parked: string, root: string): void {
  if (!existsSync(parked)) return;
  if (existsSync(root)) renameSync(root, `${parked}-stray-${Date.now()}`);
  renameSync(parked, root);
}

export function setAside(record: WorktreeRecord, parked: string, names: readonly string[]): void {
  for (const name of names) {
    const target = join(leftOutFolderOf(record), name);
    mkdirSync(dirname(target), { recursive: true });
    renameSync(join(parked, name), target);
  }
}

/** Undoes what a release did before it was recorded, or finishes a return after one. It is safe to repeat. */
export function putBack(record: WorktreeRecord): void {
  const { worktree, ready } = record;
  if (!ready) return;
  unpark(parkedIn(stateFolderOf(worktree)), worktree.path);
  if (existsSync(worktree.path) && existsSync(leftOutFolderOf(record))) merge(leftOutFolderOf(record), worktree.path);
}

/** Replaces nothing and follows no symlink. What has no free place stays where it is. */
function merge(from: string, to: string): void {
  for (const entry of readdirSync(from, { withFileTypes: true })) {
    const [source, target] = [join(from, entry.name), join(to, entry.name)];
    const found = lstatSync(target, { throwIfNoEntry: false });
    if (!found) renameSync(source, target);
    else if (found.isDirectory() && entry.isDirectory()) merge(source, target);
  }
  if (readdirSync(from).length === 0) rmdirSync(from);
}
