// Writes a commit's files with a git on each core. Git's own workers take turns within each folder, and so wait for its
// lock. Here each process has folders to itself, which on two cores takes a third less time.
import { mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { committedFilters, type Place, withFiles } from "@covey/internal/git-files";
import { withScratch } from "@covey/internal/temporary";
import { IndexLookup, indexParts } from "../files/git-index.js";
import { PLAIN_INDEX, writeIndex } from "./abridged-index.js";
import type { Checkout } from "./checkout.js";
import { limit } from "./concurrency.js";
import { BAD_BYTES } from "./touched.js";

/** Files differ in size, so a worker that is done early must find more to do. */
const PARTS_PER_WORKER = 4;
const MIN_PART_FILES = 500;
const ATTRIBUTES = /\.gitattributes$/i;
const WRITE = ["checkout-index", "--index", "-z", "--stdin"];

/** Entries of the whole index. */
type Range = [from: number, to: number];

/**
 * For an empty folder with no index. False if it has not written every file, as when two names differ only in case and
 * the disk takes them for one. The index then says which it has written, so git can do the rest.
 */
export async function writeInParallel(
  checkout: Checkout,
  place: Place,
  commit: string,
  workers: number,
  signal?: AbortSignal,
): Promise<boolean> {
  // Every part needs these, and here a core is free to find them.
  committedFilters(checkout, commit).catch(() => {});
  await withFiles(checkout, place, commit, (git) => git.run("read-tree", commit), { only: [], settings: PLAIN_INDEX });
  const whole = IndexLookup.of(readFileSync(place.index));
  const names = whole?.names() ?? [];
  if (!whole || names.some((name) => name.includes(BAD_BYTES))) return false;

  // These come last. Git then takes attributes from the index, never from a half-written file, and meets no symlink.
  const attributes: Range[] = [];
  const last = new Set<number>();
  names.forEach((name, at) => {
    const hasAttributes = ATTRIBUTES.test(name);
    if (hasAttributes) attributes.push([at, at + 1]);
    if (hasAttributes || whole.isSymlink(at)) last.add(at);
  });
  const size = Math.max(MIN_PART_FILES, Math.ceil(whole.count / workers / PARTS_PER_WORKER));
  const starts = Array.from({ length: Math.ceil(whole.count / size) }, (_, part) => part * size);
  // Git fails if another process makes a folder at the same moment. Each that two parts share is above one's first file.
  for (const at of starts) mkdirSync(join(place.root, dirname(whole.name(at))), { recursive: true });

  const write = (ranges: readonly Range[], files: readonly string[]): Promise<boolean> =>
    writePart(checkout, place, commit, { whole, ranges, files, signal }).catch(() => false);
  const limited = limit(workers);
  const results = await Promise.all(
    starts.map((from) => {
      const to = Math.min(from + size, whole.count);
      const [before, after] = [attributes.filter(([at]) => at < from), attributes.filter(([at]) => at >= to)];
      const files = names.slice(from, to).filter((_, at) => !last.has(from + at));
      return limited(() => write([...before, [from, to], ...after], files));
    }),
  );
  const rest = [...last].map((at): Range => [at, at + 1]);
  const lastFiles = [...last].map((at) => whole.name(at));
  const isWhole = results.every(Boolean) && (await write(rest, lastFiles));
  writeIndex(place.index, whole.sealed());
  return isWhole;
}

interface Part {
  whole: IndexLookup;
  /** What its git gets as an index, in order. */
  ranges: readonly Range[];
  files: readonly string[];
  signal?: AbortSignal;
}

/** Notes each file's size, times and inode in `whole`. */
async function writePart(checkout: Checkout, { root }: Place, commit: string, part: Part): Promise<boolean> {
  const { whole, ranges, files, signal } = part;
  if (files.length === 0) return true;
  return withScratch(async (folder) => {
    const index = join(folder, "index");
    const count = ranges.reduce((sum, [from, to]) => sum + to - from, 0);
    const slices = ranges.map(([from, to]) => whole.slice(from, to));
    writeIndex(index, indexParts(count, slices));
    const input = `${files.join("\0")}\0`;
    await withFiles(checkout, { root, index }, commit, (git) => git.with({ input }).run(...WRITE), {
      only: "committed",
      settings: PLAIN_INDEX,
      signal,
    });
    const written = IndexLookup.of(readFileSync(index));
    if (written?.count !== count) return false;
    const entries = written.slice(0, count);
    let at = 0;
    for (const slice of slices) at += entries.copy(slice, 0, at);
    return true;
  });
}
