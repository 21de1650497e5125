// Takes every trace of a child out of a folder. Git sees neither modes, empty folders, pipes nor hard links, so this goes
// by each entry's change time, which a program cannot set.
import * as fs from "node:fs";
import { basename, join } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { Shell } from "@covey/contracts";
import { isWithin } from "@covey/internal";
import { orNothing, unlessMissing } from "../files/real-path.js";
import { output } from "./programs.js";

const ENTRIES_PER_TURN = 1000;
/** Stands for bytes that are not UTF-8, so the name cannot be looked up. */
export const BAD_BYTES = "\uFFFD";

/** Paths from `root`, each folder before what it holds. Undefined if some may be missing. */
export async function touchedSince(shell: Shell, root: string, since: number): Promise<string[] | undefined> {
  const names = (await findTouched(shell, root, since)) ?? (await walkTouched(root, since).catch(() => undefined));
  return names?.some((name) => name.includes(BAD_BYTES)) ? undefined : names;
}

/** A repository that was made in a tracked folder. Git does not report one, and it may hold work. */
export function hasHiddenRepository(root: string, touched: readonly string[], untracked: readonly string[]): boolean {
  return touched.some(
    (name) =>
      basename(name) === ".git" &&
      !untracked.some((folder) => isWithin(name, folder)) &&
      fs.lstatSync(join(root, name)).isDirectory(),
  );
}

/** Leaves only tracked files that nothing has touched, in folders of the given mode. */
export async function scrub(
  root: string,
  { touched, untracked, mode }: { touched: readonly string[]; untracked: readonly string[]; mode: number },
): Promise<void> {
  const folders: string[] = [];
  fs.chmodSync(root, mode);
  for (const [index, name] of touched.entries()) {
    const path = `${root}/${name}`;
    const found = unlessMissing(() => fs.lstatSync(path, { throwIfNoEntry: false }));
    if (found?.isDirectory()) {
      if (found.mode !== mode) fs.chmodSync(path, mode);
      folders.push(path);
    } else if (found) fs.unlinkSync(path);
    if ((index + 1) % ENTRIES_PER_TURN === 0) await nextTurn();
  }
  // A folder that was moved among these still has its old files.
  for (const name of untracked) await fs.promises.rm(join(root, name), { recursive: true, force: true });
  for (const path of folders.reverse()) if (unlessMissing(() => fs.readdirSync(path))?.length === 0) fs.rmdirSync(path);
}

/** Whether a process works in the folder or has a file open there, or that cannot be found out. */
export async function isInUse(shell: Shell, root: string, since: number): Promise<boolean> {
  if (fs.existsSync("/proc/self/cwd"))
    return fs.readdirSync("/proc").some((id) => /^\d+$/.test(id) && uses(`/proc/${id}`, root, since));
  const listed = await output(shell, ["lsof", "-nPw", "-Fn", "-u", String(process.getuid?.())], "/");
  return listed?.split("\n").some((line) => isWithin(line.slice(1), root)) ?? true;
}

/** A process that is older than the child is not one of its leftovers, and its many files are not gone through. */
function uses(process: string, root: string, since: number): boolean {
  const leadsIn = (link: string): boolean => isWithin(orNothing(() => fs.readlinkSync(link)) ?? "", root);
  if (leadsIn(`${process}/cwd`)) return true;
  const open = orNothing(() => (fs.lstatSync(process).ctimeMs > since ? fs.readdirSync(`${process}/fd`) : []));
  return open?.some((number) => leadsIn(`${process}/fd/${number}`)) ?? false;
}

/** GNU find is several times faster than Node. */
async function findTouched(shell: Shell, root: string, since: number): Promise<string[] | undefined> {
  if (process.platform !== "linux") return undefined;
  const find = ["find", ".", "-mindepth", "1", "-newerct", `@${(since / 1000).toFixed(4)}`, "-printf", "%P\\0"];
  return (await output(shell, find, root))?.split("\0").filter(Boolean);
}

async function walkTouched(root: string, since: number): Promise<string[]> {
  const [touched, folders]: [string[], string[]] = [[], [""]];
  let count = 0;
  for (const folder of folders) {
    for (const name of fs.readdirSync(`${root}/${folder}`)) {
      const found = fs.lstatSync(`${root}/${folder}${name}`);
      if (found.ctimeMs > since) touched.push(folder + name);
      if (found.isDirectory()) folders.push(`${folder}${name}/`);
      if (++count % ENTRIES_PER_TURN === 0) await nextTurn();
    }
  }
  return touched;
}
