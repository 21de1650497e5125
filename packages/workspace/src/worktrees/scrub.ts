// Takes every trace of a child out of a folder.
import * as fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { isWithin } from "@covey/internal";
import { unlessMissing } from "../files/real-path.js";
import { ENTRIES_PER_TURN } from "./touched.js";

/** A repository that was made in a tracked folder. Git does not report one, and it may hold work. */
export function hasHiddenRepository(root: string, touched: readonly string[], untracked: readonly string[]): boolean {
  return touched.some(
    (name) =>
      basename(name) === ".git" &&
      !untracked.some((folder) => isWithin(name, folder)) &&
      fs.lstatSync(join(root, name)).isDirectory(),
  );
}

/**
 * Leaves only files and folders that nothing has touched, and none that are `unwanted`. Node cannot read a folder's
 * extended attributes or ACLs, so a touched one is made anew, beside `root`. Gives the files that went with those folders.
 */
export async function scrub(root: string, touched: readonly string[], unwanted: readonly string[]): Promise<string[]> {
  const [folders, removed]: [string[], string[]] = [[""], []];
  fs.chmodSync(root, 0o700);
  for (const [index, name] of touched.entries()) {
    const path = `${root}/${name}`;
    if (unlessMissing(() => isFolderElseRemoved(path))) {
      fs.chmodSync(path, 0o700);
      folders.push(`${name}/`);
    }
    if ((index + 1) % ENTRIES_PER_TURN === 0) await nextTurn();
  }
  // A folder that was moved still has its old files.
  for (const name of unwanted)
    if (unlessMissing(() => fs.lstatSync(join(root, name))))
      await fs.promises.rm(join(root, name), { recursive: true });
  for (const [index, folder] of folders.reverse().entries()) {
    const [path, fresh] = [join(root, folder, "."), `${root}.new`];
    const entries = unlessMissing(() => fs.readdirSync(path, { withFileTypes: true }));
    if (!entries) continue;
    const isKept = folder === "" || entries.some((entry) => entry.isDirectory());
    if (isKept) fs.mkdirSync(fresh);
    for (const entry of entries) {
      if (entry.isDirectory()) fs.renameSync(join(path, entry.name), join(fresh, entry.name));
      else {
        // To move it would change its time, and git would take it for modified.
        fs.unlinkSync(join(path, entry.name));
        removed.push(folder + entry.name);
      }
    }
    fs.rmdirSync(path);
    if (isKept) fs.renameSync(fresh, path);
    else removeIfEmpty(root, dirname(folder));
    if ((index + 1) % ENTRIES_PER_TURN === 0) await nextTurn();
  }
  return removed;
}

/** And so on upwards. Git would leave an empty folder that the next commit lacks. */
function removeIfEmpty(root: string, folder: string): void {
  if (folder === "." || fs.readdirSync(join(root, folder)).length > 0) return;
  fs.rmdirSync(join(root, folder));
  removeIfEmpty(root, dirname(folder));
}

/** Most are files, so this does not ask first. */
function isFolderElseRemoved(path: string): boolean {
  try {
    fs.unlinkSync(path);
    return false;
  } catch (error) {
    if (fs.lstatSync(path).isDirectory()) return true;
    throw error;
  }
}
