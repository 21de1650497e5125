// Finds what has happened in a folder since it was filled. This goes by each entry's change time, which a program cannot
// set, so it takes one pass and reads no file. It also sees what git does not: modes, empty folders, pipes and hard links.
import * as fs from "node:fs";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import type { Shell } from "@covey/contracts";
import type { IndexLookup } from "../files/git-index.js";
import { unlessMissing } from "../files/real-path.js";
import { output } from "./programs.js";

export const ENTRIES_PER_TURN = 1000;
/** Stands for bytes that are not UTF-8, so the name cannot be looked up. */
export const BAD_BYTES = "\uFFFD";
/** Well above the rounding of a time in milliseconds. */
const PRECISION_MS = 0.01;
/** Folders differ in size, so it takes several for the shares to be about even. */
const FOLDERS_PER_WORKER = 8;

/** How a folder differs from the index that it was filled with. */
export interface Touches {
  index: IndexLookup;
  /** Every entry with a new change time, each folder before what it holds. */
  touched: string[];
  /** The index's files that may be different, or are gone. */
  changed: string[];
  /** The outermost paths that the index does not have, or not as that kind of entry. */
  others: string[];
}

/** It stays the same until the clock is set. A file that changes after that may get a time from before. */
export function clockOffset(): number {
  return Date.now() - process.uptime() * 1000;
}

/**
 * A time after that of every file so far, and before that of any to come. It is read from a file in `folder`, since the
 * file system's clock moves in steps, and may be a server's.
 */
export async function nextTick(folder: string): Promise<number> {
  const path = `${folder}/clock`;
  const now = (): number => {
    fs.appendFileSync(path, ".");
    return fs.statSync(path).ctimeMs;
  };
  const before = now();
  for (;;) {
    const time = now();
    if (time - before > PRECISION_MS) return (before + time) / 2;
    await sleep(1);
  }
}

/** Paths from `root`, each folder before what it holds. Undefined if some may be missing. */
export async function touchedSince(
  shell: Shell,
  root: string,
  since: number,
  workers = 1,
): Promise<string[] | undefined> {
  const names = await findTouched(shell, root, since, workers).catch(() => undefined);
  return names?.some((name) => name.includes(BAD_BYTES)) ? undefined : names;
}

/**
 * Lists each touched folder against the index. What is in a moved folder keeps its times, so an untouched folder in a
 * touched one is listed too, unless a file in it proves by its inode that the folder is where it was.
 */
export async function compare(root: string, index: IndexLookup, touched: string[]): Promise<Touches | undefined> {
  const isTouched = new Set(touched);
  const changed = new Set<string>();
  // A set visits what is added to it on the way.
  const folders = new Set([""]);
  const others: string[] = [];
  const statOf = (name: string) => unlessMissing(() => fs.lstatSync(`${root}/${name}`, { bigint: true }));
  const isSameFile = (name: string, position: number): boolean => {
    const found = statOf(name);
    return found?.isDirectory() === false && index.hasInode(position, found.ino);
  };
  const isInPlace = (folder: string): boolean => {
    const [first] = index.range(folder);
    const name = index.name(first);
    for (let end = folder.length - 1; end >= 0; end = name.indexOf("/", end + 1))
      if (isTouched.has(name.slice(0, end)) || !statOf(name.slice(0, end))?.isDirectory()) return false;
    return isSameFile(name, first);
  };
  // Most of what is touched lies in installed packages, and needs no look-up.
  const outside = new Set<string>();
  for (const name of touched) {
    const isOutside = outside.has(name.slice(0, Math.max(0, name.lastIndexOf("/"))));
    if (!isOutside && index.hasFolder(name) && statOf(name)?.isDirectory()) folders.add(`${name}/`);
    else outside.add(name);
    if (!isOutside && index.find(name) !== undefined) changed.add(name);
  }
  let count = 0;
  for (const folder of folders) {
    if (folder !== "" && isInPlace(folder)) continue;
    const { files, inner } = entriesIn(index, folder);
    for (const [name, position] of files) if (!isSameFile(name, position)) changed.add(name);
    for (const entry of fs.readdirSync(`${root}/${folder}`, { withFileTypes: true })) {
      const name = folder + entry.name;
      if (entry.isDirectory() && inner.delete(`${name}/`)) folders.add(`${name}/`);
      else if (name !== ".git" && (entry.isDirectory() || !files.has(name))) others.push(name);
    }
    for (const [from, to] of inner.values()) for (let at = from; at < to; at++) changed.add(index.name(at));
    count += files.size + 1;
    if (count < ENTRIES_PER_TURN) continue;
    count = 0;
    await nextTurn();
  }
  if ([...changed, ...others].some((name) => name.includes(BAD_BYTES))) return undefined;
  return { index, touched, changed: [...changed], others };
}

/** What the index has directly in a folder: each file's position, and each folder's range. */
function entriesIn(index: IndexLookup, folder: string) {
  const [files, inner] = [new Map<string, number>(), new Map<string, [number, number]>()];
  for (let [at, end] = index.range(folder); at < end; ) {
    const name = index.name(at);
    const below = name.slice(0, name.indexOf("/", folder.length) + 1);
    if (below === "" || below.includes(BAD_BYTES)) files.set(name, at++);
    else {
      const range = index.range(below);
      inner.set(below, range);
      at = range[1];
    }
  }
  return { files, inner };
}

/** GNU find is several times faster than Node, which goes only far enough to have folders to share out. */
async function findTouched(shell: Shell, root: string, since: number, workers: number): Promise<string[]> {
  const enough = process.platform !== "linux" ? Infinity : workers > 1 ? workers * FOLDERS_PER_WORKER : 1;
  const { touched, left } = await walkTouched(root, since, enough);
  const test = ["-mindepth", "1", "-newerct", `@${(since / 1000).toFixed(7)}`, "-print0"];
  const found = await Promise.all(
    Array.from({ length: Math.min(workers, left.length) }, (_, worker) => {
      const own = left.filter((_, at) => at % workers === worker).map((folder) => `./${folder}`.slice(0, -1));
      return output(shell, ["find", ...own, ...test], root);
    }),
  );
  if (found.includes(undefined)) return (await walkTouched(root, since, Infinity)).touched;
  const paths = found.join("").split("\0").filter(Boolean);
  return [...touched, ...paths.map((path) => path.slice("./".length))];
}

/** Stops when `enough` folders are left to look into. */
async function walkTouched(root: string, since: number, enough: number): Promise<Record<"touched" | "left", string[]>> {
  const [touched, folders]: [string[], string[]] = [[], [""]];
  let count = 0;
  for (const [at, folder] of folders.entries()) {
    if (folders.length - at >= enough) return { touched, left: folders.slice(at) };
    for (const name of fs.readdirSync(`${root}/${folder}`)) {
      const found = fs.lstatSync(`${root}/${folder}${name}`);
      if (found.ctimeMs > since) touched.push(folder + name);
      if (found.isDirectory()) folders.push(`${folder}${name}/`);
      if (++count % ENTRIES_PER_TURN === 0) await nextTurn();
    }
  }
  return { touched, left: [] };
}
