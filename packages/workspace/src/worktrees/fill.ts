// Gives a folder the files of a commit. Writing them all is the dear part of a worktree, so a folder that an earlier
// worktree has given up is used where there is one, and else the file system clones what it can.
import * as fs from "node:fs";
import { availableParallelism } from "node:os";
import { dirname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Shell } from "@covey/contracts";
import { digest } from "@covey/internal";
import { type Place, withFiles } from "@covey/internal/git-files";
import { textOf } from "@covey/internal/git-refs";
import type { Checkout } from "./checkout.js";
import { cloneLargeFiles, isBtrfs, subvolume } from "./clone.js";
import { CopiedPackages } from "./copied-packages.js";
import { parkedIn, unpark } from "./left-out.js";
import { removeFolder } from "./remove-folder.js";
import { hasHiddenRepository, isInUse, scrub, touchedSince } from "./scrub.js";
import { type Spare, Spares, type Stock } from "./spares.js";

const MAX_WORKERS = 8;
/** An index of about a thousand files. Fewer are written as fast as a snapshot is made. */
const SNAPSHOT_FROM_BYTES = 80_000;

interface Filled extends Stock, Pick<Place, "sparse"> {
  /** By the file system's clock. Whatever has changed since has a later time. */
  since: number;
  /** Of a new folder. */
  mode: number;
}

export class Filler {
  readonly packages: CopiedPackages;
  readonly #shell: Shell;
  readonly #spares: Spares;
  /** By their roots. Only a folder that this process filled is used again. */
  readonly #filled = new Map<string, Filled>();
  /** On btrfs, by pool and key: the folder that others are snapshots of. A lone worktree is not worth one. */
  readonly #originals = new Map<string, Promise<Spare | undefined> | "next time">();
  #writing = 0;

  constructor(shell: Shell, folder: string) {
    this.#shell = shell;
    this.#spares = new Spares(join(folder, ".spares"));
    this.packages = new CopiedPackages(shell, this.#spares);
  }

  /** The folder may hold a `.git` file, and nothing else. */
  async fill(checkout: Checkout, place: Place, commit: string, pool?: string): Promise<void> {
    for (const folder of [place.root, dirname(place.index)]) fs.mkdirSync(folder, { recursive: true });
    for (const path of [place.index, `${place.index}.lock`]) fs.rmSync(path, { force: true });
    await removeFolder(parkedIn(dirname(place.index)));
    if (pool === undefined) return this.#write(checkout, place, commit);

    const { mode } = fs.lstatSync(place.root);
    const stock = { pool, key: keyOf(checkout, place), commit };
    const used = await this.#spareFor(checkout, stock);
    const snapshot = used ? undefined : await this.#snapshotFor(checkout, place, stock);
    const spare = used ?? snapshot;
    if (spare) this.#moveIn(spare, place);
    if (snapshot?.commit !== commit) await this.#write(checkout, place, commit, spare !== undefined);
    // The index is written last. Files of the same tick count as touched, and are only written once more.
    const since = fs.lstatSync(place.index).ctimeMs - 0.5;
    this.#filled.set(place.root, { ...stock, sparse: place.sparse, since, mode });
  }

  /**
   * Takes the folder for a later worktree, and says whether it did. Its index must be of its files, but for `untracked`.
   * `letGo` runs once that is decided, while the folder is still whole and parked.
   */
  recycle(place: Place, untracked: readonly string[], letGo?: (parked: string) => Promise<void>): Promise<boolean> {
    return this.#recycle(place, untracked, letGo).finally(() => this.forget(place.root));
  }

  async #recycle(
    place: Place,
    untracked: readonly string[],
    letGo?: (parked: string) => Promise<void>,
  ): Promise<boolean> {
    const filled = this.#filled.get(place.root);
    if (!filled || !isDeepStrictEqual(filled.sparse, place.sparse)) return false;
    // From here on nothing reaches it by its old path.
    const parked = parkedIn(dirname(place.index));
    fs.renameSync(place.root, parked);
    const touched = await this.#touchedIn(parked, filled, untracked)
      .then(async (names) => {
        if (names) await letGo?.(parked);
        return names;
      })
      .catch(() => undefined);
    if (!touched) {
      unpark(parked, place.root);
      return false;
    }
    const spare = this.#spares.open(filled);
    try {
      await this.packages.keep(place.root, parked);
      fs.renameSync(parked, spare.root);
      fs.renameSync(place.index, spare.index);
      await scrub(spare.root, { touched, untracked, mode: filled.mode });
      this.#spares.add(spare);
    } catch {
      this.#spares.discard(spare);
    }
    return true;
  }

  forget(root: string): void {
    this.#filled.delete(root);
    this.packages.forget(root);
  }

  /** Deletes the pool's folders, and those that killed processes left. */
  close(pool?: string): Promise<void> {
    for (const [root, filled] of this.#filled) if (filled.pool === pool) this.forget(root);
    for (const name of this.#originals.keys()) if (name.startsWith(`${pool} `)) this.#originals.delete(name);
    return this.#spares.close(pool);
  }

  /** Undefined if the folder cannot be made as good as new. */
  async #touchedIn(root: string, { since }: Filled, untracked: readonly string[]): Promise<string[] | undefined> {
    if (await isInUse(this.#shell, root, since)) return undefined;
    const touched = await touchedSince(this.#shell, root, since);
    return touched && !hasHiddenRepository(root, touched, untracked) ? touched : undefined;
  }

  async #spareFor(checkout: Checkout, stock: Stock): Promise<Spare | undefined> {
    for (let spare = this.#spares.take(stock); spare; spare = this.#spares.take(stock)) {
      if (await fits(checkout, spare, stock)) return spare;
      this.#spares.discard(spare);
    }
    return undefined;
  }

  /** A snapshot takes the same time for any number of files, and they keep their inodes and times, so the index holds. */
  async #snapshotFor(checkout: Checkout, { root, sparse }: Place, stock: Stock): Promise<Spare | undefined> {
    const size = fs.statSync(join(checkout.gitFolder, "index"), { throwIfNoEntry: false })?.size ?? 0;
    if (size < SNAPSHOT_FROM_BYTES || !isBtrfs(root)) return undefined;
    const name = `${stock.pool} ${stock.key}`;
    const known = this.#originals.get(name);
    const making = known === "next time" ? this.#makeOriginal(checkout, stock, sparse) : known;
    this.#originals.set(name, making ?? "next time");
    const original = await making;
    if (!original) return undefined;
    if (!this.#spares.renew(original) || !(await fits(checkout, original, stock))) {
      this.#originals.set(name, "next time");
      return undefined;
    }
    const spare = this.#spares.open({ ...stock, commit: original.commit });
    fs.copyFileSync(original.index, spare.index);
    if (await subvolume(this.#shell, "snapshot", original.root, spare.root)) return spare;
    this.#spares.discard(spare);
    return undefined;
  }

  async #makeOriginal(checkout: Checkout, stock: Stock, sparse: Place["sparse"]): Promise<Spare | undefined> {
    const original = this.#spares.open({ ...stock, key: "original" });
    const write = (): Promise<boolean> =>
      this.#write(checkout, { ...original, sparse }, stock.commit).then(
        () => true,
        () => false,
      );
    const isMade = (await subvolume(this.#shell, "create", original.root)) && (await write());
    if (isMade) this.#spares.add(original);
    else this.#spares.discard(original);
    return isMade ? original : undefined;
  }

  #moveIn(spare: Spare, { root, index }: Place): void {
    const pointer = textOf(join(root, ".git"));
    if (pointer) fs.writeFileSync(join(spare.root, ".git"), pointer);
    fs.rmSync(root, { recursive: true });
    fs.renameSync(spare.root, root);
    fs.renameSync(spare.index, index);
    fs.rmdirSync(spare.folder);
  }

  /** Git writes only the files that are missing, or differ from the index or the commit. */
  async #write(checkout: Checkout, place: Place, commit: string, isFew = false): Promise<void> {
    if (!isFew) await cloneLargeFiles(checkout, place);
    const workers = Math.floor(Math.min(availableParallelism(), MAX_WORKERS) / ++this.#writing);
    const isChosen = isFew || "checkout.workers" in checkout.settings;
    const parallel: Record<string, string> = isChosen || workers < 2 ? {} : { "checkout.workers": String(workers) };
    await withFiles(checkout, place, commit, (git) => git.run("read-tree", "--reset", "-u", commit), parallel).finally(
      () => this.#writing--,
    );
  }
}

/** Attributes decide a file's line ends and filter, and git does not write a file again when only they have changed. */
async function fits({ git }: Checkout, { commit, index }: Spare, wanted: Stock): Promise<boolean> {
  const differ = ["diff-tree", "-r", "--quiet", commit, wanted.commit, "--", "*.gitattributes"];
  return fs.existsSync(index) && (commit === wanted.commit || (await git.attempt(...differ)).exitCode === 0);
}

function keyOf({ root, repository, settings }: Checkout, { sparse }: Place): string {
  const deciding = Object.entries(settings).filter(([key]) => /^(core|filter|lfs)\./.test(key));
  return digest(root, repository, deciding, sparse, textOf(join(repository, "info/attributes")));
}
