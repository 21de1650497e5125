// On btrfs a snapshot takes the same time for any number of files, and they keep their inodes and times, so the index holds.
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import type { Shell } from "@covey/contracts";
import { unlessAborted } from "@covey/internal";
import type { Place } from "@covey/internal/git-files";
import type { Checkout } from "./checkout.js";
import { isBtrfs, subvolume } from "./clone.js";
import { isLarge, type Spare, type Spares, type Stock } from "./spares.js";
import { stepsTo } from "./write-files.js";

/** The folders that others are snapshots of. */
export class Originals {
  readonly #shell: Shell;
  readonly #spares: Spares;
  /** By pool and key. A lone worktree is not worth one. */
  readonly #known = new Map<string, Promise<Spare | undefined> | "next time">();

  constructor(shell: Shell, spares: Spares) {
    this.#shell = shell;
    this.#spares = spares;
  }

  /** `write` fills a new original. That goes on after `signal` aborts, since siblings share it. */
  async snapshot(
    checkout: Checkout,
    { root }: Place,
    stock: Stock,
    write: (original: Spare) => Promise<void>,
    signal?: AbortSignal,
  ): Promise<Spare | undefined> {
    // A few files are written as fast as a snapshot is made.
    if (!isLarge(join(checkout.gitFolder, "index")) || !isBtrfs(root)) return undefined;
    const name = `${stock.pool} ${stock.key}`;
    const known = this.#known.get(name);
    const making = known === "next time" ? this.#make(stock, write) : known;
    this.#known.set(name, making ?? "next time");
    const original = await (making && signal ? unlessAborted(making, signal) : making);
    if (!original) return undefined;
    if (!this.#spares.renew(original) || !(await stepsTo(checkout, original, stock.commit))) {
      this.#known.set(name, "next time");
      return undefined;
    }
    const spare = { ...this.#spares.open({ ...stock, commit: original.commit }), missing: [] };
    copyFileSync(original.index, spare.index);
    if (await subvolume(this.#shell, "snapshot", original.root, spare.root)) return spare;
    this.#spares.discard(spare);
    return undefined;
  }

  forget(pool?: string): void {
    for (const name of this.#known.keys()) if (name.startsWith(`${pool} `)) this.#known.delete(name);
  }

  async #make(stock: Stock, write: (original: Spare) => Promise<void>): Promise<Spare | undefined> {
    const original = this.#spares.open({ ...stock, key: "original" });
    const isWritten = (): Promise<boolean> =>
      write(original).then(
        () => true,
        () => false,
      );
    const isMade = (await subvolume(this.#shell, "create", original.root)) && (await isWritten());
    if (isMade) this.#spares.add(original);
    else this.#spares.discard(original);
    return isMade ? original : undefined;
  }
}
