// Gives a folder the files of a commit. Writing them all is the dear part of a worktree, so a folder that an earlier
// worktree has given up is used where there is one, and else the file system clones what it can.
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Shell, WorktreeOptions } from "@covey/contracts";
import { digest } from "@covey/internal";
import type { Place } from "@covey/internal/git-files";
import { textOf } from "@covey/internal/git-refs";
import { hasExactTimes } from "../files/exact-times.js";
import { IndexLookup, isSha1 } from "../files/git-index.js";
import { orNothing } from "../files/real-path.js";
import type { Checkout } from "./checkout.js";
import { isBtrfs, isSubvolume } from "./clone.js";
import { MAX_WORKERS } from "./concurrency.js";
import { CopiedPackages } from "./copied-packages.js";
import { isInUse } from "./in-use.js";
import { parkedIn, unpark } from "./left-out.js";
import { LinkedPackages } from "./linked-packages.js";
import { Originals } from "./originals.js";
import { PlainPacks } from "./plain-packs.js";
import { removeFolder } from "./remove-folder.js";
import { hasHiddenRepository, scrub } from "./scrub.js";
import { type Spare, Spares, type Stock } from "./spares.js";
import { clockOffset, compare, nextTick, type Touches, touchedSince } from "./touched.js";
import { stepsTo, writeAll, writeRest } from "./write-files.js";

/** No child writes a file this soon after its folder is filled. */
const CLOCK_TOLERANCE_MS = 20;
/** About 10,000 files, which take many times as long to go over as a process takes to start. */
const INDEX_BYTES_PER_WORKER = 800_000;

interface Filled extends Stock, Pick<Place, "sparse"> {
  /** By the file system's clock. Whatever has changed since has a later time. */
  since: number;
  clockOffset: number;
  /** The index as it was then, if times alone can tell what has changed. */
  firstIndex?: string;
}

/** What has happened in a folder since it was filled with `commit`. */
export interface Look extends Touches {
  commit: string;
  firstIndex: string;
  /** Nothing of an ended child's can write there any more. */
  isFinal: boolean;
}

/** What a folder holds that its index does not, and how that was found out. */
export interface Leavings {
  untracked: readonly string[];
  look?: Look;
}

export type FillOptions = Pick<WorktreeOptions, "pool" | "recycles" | "signal">;
type LetGo = (parked: string) => Promise<void>;

export class Filler {
  readonly copies: CopiedPackages;
  readonly links: LinkedPackages;
  readonly packs: PlainPacks;
  readonly #shell: Shell;
  readonly #spares: Spares;
  readonly #originals: Originals;
  /** By their roots. Only a folder that this process filled is used again. */
  readonly #filled = new Map<string, Filled>();

  constructor(shell: Shell, folder: string) {
    this.#shell = shell;
    this.#spares = new Spares(join(folder, ".spares"));
    this.#originals = new Originals(shell, this.#spares);
    this.copies = new CopiedPackages(shell, this.#spares);
    this.packs = new PlainPacks(this.#spares);
    this.links = new LinkedPackages(this.#spares);
  }

  /** The folder may hold a `.git` file, and nothing else. */
  async fill(checkout: Checkout, place: Place, commit: string, { pool, recycles, signal }: FillOptions): Promise<void> {
    const { root, index, sparse } = place;
    const first = `${index}.first`;
    this.forget(root);
    for (const folder of [root, dirname(index)]) fs.mkdirSync(folder, { recursive: true });
    for (const path of [index, `${index}.lock`, first]) fs.rmSync(path, { force: true });
    await removeFolder(parkedIn(dirname(index)));
    if (pool === undefined) return writeAll(checkout, place, commit, { signal });

    const stock = { pool, key: keyOf(checkout, place), commit };
    const write = (original: Spare): Promise<void> => writeAll(checkout, { ...original, sparse }, commit);
    const spare =
      (await this.#spareFor(checkout, stock)) ??
      (recycles ? undefined : await this.#originals.snapshot(checkout, place, stock, write, signal));
    const steps = spare && (await stepsTo(checkout, spare, commit));
    if (spare && steps) {
      moveIn(spare, place);
      await writeRest(checkout, place, commit, spare, steps, signal);
    } else {
      if (spare) this.#spares.discard(spare);
      // On btrfs the siblings that follow are snapshots.
      await writeAll(checkout, place, commit, { signal, packs: isBtrfs(root) ? undefined : this.packs });
    }

    const offset = clockOffset();
    // Whoever writes an index replaces it, so a link keeps this one.
    if (!sparse && isSha1(checkout.settings) && hasExactTimes(root)) orNothing(() => fs.linkSync(index, first));
    const firstIndex = fs.existsSync(first) ? first : undefined;
    const since = await nextTick(dirname(index));
    this.#filled.set(root, { ...stock, sparse, since, clockOffset: offset, firstIndex });
  }

  /** Undefined if only git can tell, by going over every file. */
  async look(root: string): Promise<Look | undefined> {
    const filled = this.#filled.get(root);
    const index = filled && lookupOf(filled);
    if (!filled?.firstIndex || !index) return undefined;
    // With no sandbox, a process may have been left anywhere.
    const isConfined = (await this.#shell.sandboxStatus()).kind !== "none";
    const isFinal = isConfined && !(await isInUse(this.#shell, root, filled.since));
    const touched = await this.#touchedIn(root, filled);
    const touches = touched && (await compare(root, index, touched).catch(() => undefined));
    return touches && { ...touches, commit: filled.commit, firstIndex: filled.firstIndex, isFinal };
  }

  /**
   * Takes the folder for a later worktree, and says whether it did. Its index must be of its files, but for those
   * `untracked`. `letGo` runs once that is decided, while the folder is still whole and parked.
   */
  recycle(place: Place, leavings: Leavings, letGo?: LetGo): Promise<boolean> {
    return this.#recycle(place, leavings, letGo).finally(() => this.forget(place.root));
  }

  async #recycle(place: Place, leavings: Leavings, letGo?: LetGo): Promise<boolean> {
    const filled = this.#filled.get(place.root);
    if (!filled || !isDeepStrictEqual(filled.sparse, place.sparse)) return false;
    // From here on nothing reaches it by its old path.
    const parked = parkedIn(dirname(place.index));
    fs.renameSync(place.root, parked);
    const traces = await this.#tracesIn(parked, filled, leavings)
      .then(async (found) => {
        if (found) await letGo?.(parked);
        return found;
      })
      .catch(() => undefined);
    if (!traces) {
      unpark(parked, place.root);
      return false;
    }
    const spare = this.#spares.open(filled);
    try {
      await this.copies.keep(place.root, parked);
      this.links.keep(place.root, parked, traces.touched);
      fs.renameSync(parked, spare.root);
      // A subvolume's own folder cannot be made anew.
      if (isSubvolume(spare.root)) this.#spares.discard(spare);
      else if ("index" in traces && filled.firstIndex) {
        const { index, touched, changed, others } = traces;
        fs.renameSync(filled.firstIndex, spare.index);
        const removed = await scrub(spare.root, touched, [...others, ...changed]);
        const missing = [...new Set([...changed, ...removed])].filter((name) => index.find(name) !== undefined);
        this.#spares.add({ ...spare, missing });
      } else {
        fs.renameSync(place.index, spare.index);
        await scrub(spare.root, traces.touched, leavings.untracked);
        this.#spares.add(spare);
      }
    } catch {
      this.#spares.discard(spare);
    }
    return true;
  }

  forget(root: string): void {
    this.#filled.delete(root);
    this.copies.forget(root);
    this.links.forget(root);
  }

  /** Deletes the pool's folders, and those that killed processes left. */
  close(pool?: string): Promise<void> {
    for (const [root, filled] of this.#filled) if (filled.pool === pool) this.forget(root);
    this.#originals.forget(pool);
    return this.#spares.close(pool);
  }

  /** Undefined if the folder cannot be made as good as new. */
  async #tracesIn(
    root: string,
    filled: Filled,
    { untracked, look }: Leavings,
  ): Promise<Touches | Pick<Touches, "touched"> | undefined> {
    if (await isInUse(this.#shell, root, filled.since)) return undefined;
    const touched = look?.isFinal ? look.touched : await this.#touchedIn(root, filled);
    if (!touched || hasHiddenRepository(root, touched, untracked)) return undefined;
    const index = look?.index ?? lookupOf(filled);
    // What the child has stopped tracking may yet be set aside, though nothing has touched it.
    if (!index || untracked.some((name) => index.find(name) !== undefined || index.hasFolder(name))) return { touched };
    return look?.isFinal ? look : ((await compare(root, index, touched)) ?? { touched });
  }

  async #touchedIn(root: string, filled: Filled): Promise<string[] | undefined> {
    const indexBytes = orNothing(() => fs.statSync(filled.firstIndex ?? "").size) ?? 0;
    const workers = Math.min(MAX_WORKERS, Math.ceil(indexBytes / INDEX_BYTES_PER_WORKER) || 1);
    const touched = await touchedSince(this.#shell, root, filled.since, workers);
    return Math.abs(clockOffset() - filled.clockOffset) < CLOCK_TOLERANCE_MS ? touched : undefined;
  }

  async #spareFor(checkout: Checkout, stock: Stock): Promise<Spare | undefined> {
    for (let spare = this.#spares.take(stock); spare; spare = this.#spares.take(stock)) {
      if (await stepsTo(checkout, spare, stock.commit)) return spare;
      this.#spares.discard(spare);
    }
    return undefined;
  }
}

function lookupOf({ firstIndex }: Filled): IndexLookup | undefined {
  return firstIndex ? orNothing(() => IndexLookup.of(fs.readFileSync(firstIndex))) : undefined;
}

function moveIn(spare: Spare, { root, index }: Place): void {
  const pointer = textOf(join(root, ".git"));
  if (pointer) fs.writeFileSync(join(spare.root, ".git"), pointer);
  fs.rmSync(root, { recursive: true });
  fs.renameSync(spare.root, root);
  fs.renameSync(spare.index, index);
  fs.rmdirSync(spare.folder);
}

function keyOf({ root, repository, settings }: Checkout, { sparse }: Place): string {
  const deciding = Object.entries(settings).filter(([key]) => /^(core|filter|lfs)\./.test(key));
  return digest(root, repository, deciding, sparse, textOf(join(repository, "info/attributes")));
}
