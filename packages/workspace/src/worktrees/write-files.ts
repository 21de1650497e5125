// Has git write a commit's files in a folder: all of them, or only those that a spare folder lacks.
import { existsSync, readFileSync, rmSync, statfsSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { CoveyError } from "@covey/contracts";
import { type Place, withFiles } from "@covey/internal/git-files";
import { IndexLookup, isSha1 } from "../files/git-index.js";
import { orNothing } from "../files/real-path.js";
import { AbridgedIndex, PLAIN_INDEX, writeIndex } from "./abridged-index.js";
import { type Checkout, isPartialClone } from "./checkout.js";
import { cloneLargeFiles } from "./clone.js";
import { MAX_WORKERS } from "./concurrency.js";
import { writeInParallel } from "./parallel-checkout.js";
import type { PlainPacks } from "./plain-packs.js";
import { isLarge, type Spare } from "./spares.js";
import { BAD_BYTES } from "./touched.js";

const FULL_BYTES = 1024 * 1024;

let writing = 0;
/** The items of a batch take the same step, from one snapshot to the next. */
let lastStep: { key: string; names: Promise<string[]> } | undefined;

interface WriteOptions {
  packs?: PlainPacks;
  signal?: AbortSignal;
}

export async function writeAll(
  checkout: Checkout,
  place: Place,
  commit: string,
  options: WriteOptions = {},
): Promise<void> {
  const { packs, signal } = options;
  await cloneLargeFiles(checkout, place, signal);
  // Workers add some work, so they get only the cores that no other checkout will want.
  const rivals = Math.max(++writing, packs?.waitingFor(checkout, commit) ?? 0);
  const workers = Math.floor(MAX_WORKERS / rivals);
  const isChosen = workers < 2 || "checkout.workers" in checkout.settings;
  // Packs and parts would hold the files that were cloned, or that a sparse checkout leaves out.
  const needsAll = !place.sparse && !existsSync(place.index);
  const isSplit = needsAll && !isChosen && isWorthSplitting(checkout);
  const write = async (from: Checkout): Promise<void> => {
    if (!isSplit) return reset(from, place, commit, signal, isChosen ? {} : { "checkout.workers": String(workers) });
    // What failed may have been a race, so one process does the rest.
    if (!(await writeInParallel(from, place, commit, workers, signal))) await reset(from, place, commit, signal);
  };
  try {
    await (packs && needsAll ? packs.reading(checkout, commit, write) : write(checkout));
  } catch (cause) {
    // Git says only that it cannot write, once for each file.
    if (signal?.aborted || !isFull(place.root)) throw cause;
    const message = `The disk that holds ${place.root} is full. Free some space: \`covey worktrees prune\` may help.`;
    throw new CoveyError(message, { code: "ENOSPC", cause });
  } finally {
    writing--;
  }
}

function isFull(folder: string): boolean {
  const disk = orNothing(() => statfsSync(folder));
  if (!disk) return false;
  // A file system with no limit on either gives 0 for it.
  return (disk.blocks > 0 && disk.bavail * disk.bsize < FULL_BYTES) || (disk.files > 0 && disk.ffree === 0);
}

/** In parts, git would fetch the files that a partial clone lacks one by one. */
function isWorthSplitting(checkout: Checkout): boolean {
  return isLarge(join(checkout.gitFolder, "index")) && isSha1(checkout.settings) && !isPartialClone(checkout);
}

/**
 * The files that differ between a spare and a commit. Undefined if the spare will not do: attributes decide a file's line
 * ends and filter, and git does not write a file again when only they have changed.
 */
export async function stepsTo({ git }: Checkout, spare: Spare, commit: string): Promise<string[] | undefined> {
  if (!existsSync(spare.index)) return undefined;
  if (spare.commit === commit) return [];
  const key = `${spare.commit} ${commit}`;
  const diff = ["diff-tree", "-r", "-z", "--name-only", "--no-renames", "--ignore-submodules=none"];
  if (lastStep?.key !== key) lastStep = { key, names: git.fields(...diff, spare.commit, commit) };
  const names = await lastStep.names.catch(() => undefined);
  return names?.some((name) => name.toLowerCase().endsWith(".gitattributes")) ? undefined : names;
}

/** For a spare that has been moved to `place`. Where it is known what that lacks, git looks at no other file. */
export async function writeRest(
  checkout: Checkout,
  place: Place,
  commit: string,
  { commit: from, missing }: Spare,
  steps: readonly string[],
  signal?: AbortSignal,
): Promise<void> {
  if (!missing || steps.some((name) => name.includes(BAD_BYTES))) return reset(checkout, place, commit, signal);
  const stepped = new Set(steps);
  const rest = missing.filter((name) => !stepped.has(name));
  if (steps.length + rest.length === 0) return;
  const isIndexed = await withFiles(
    checkout,
    place,
    commit,
    async (git) => {
      const run = (input: string, ...args: string[]): Promise<string> => {
        trustTimes(place.index);
        return git.with({ input }).run(...args);
      };
      if (steps.length > 0) await run("", "read-tree", "--reset", "-u", from, commit);
      if (rest.length === 0) return true;
      const whole = IndexLookup.of(readFileSync(place.index));
      const abridged = whole && new AbridgedIndex(whole, rest);
      if (abridged) writeIndex(place.index, [abridged.index.bytes]);
      await run(`${rest.join("\0")}\0`, "checkout-index", "--index", "--force", "-z", "--stdin");
      return abridged?.complete(place.index) ?? true;
    },
    { only: [...steps, ...rest], settings: PLAIN_INDEX, signal },
  );
  if (isIndexed) return;
  rmSync(place.index);
  await reset(checkout, place, commit, signal);
}

/**
 * Git reads every file that is as new as its index, which after a checkout may be all of them. This is for an index whose
 * times are known to be right, and that git is about to replace.
 */
export function trustTimes(index: string): void {
  const soon = new Date(Date.now() + 2000);
  utimesSync(index, soon, soon);
}

/** Git writes only the files that are missing, or differ from the index or the commit. */
async function reset(
  checkout: Checkout,
  place: Place,
  commit: string,
  signal?: AbortSignal,
  settings = {},
): Promise<void> {
  await withFiles(checkout, place, commit, (git) => git.run("read-tree", "--reset", "-u", commit), {
    only: "committed",
    settings: { ...PLAIN_INDEX, ...settings },
    signal,
  });
}
