// A folder of installed packages has a link for each, and there may be thousands. The items of a batch hand such a folder
// on, unless anything in it was touched.
import { lstatSync, renameSync, rmdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { digest, isWithin } from "@covey/internal";
import { orNothing } from "../files/real-path.js";
import { inodeOf } from "./copied-packages.js";
import { type Handover, isLinkOrFolder, type Plan, type Step } from "./dependencies.js";
import type { Spares, Stock } from "./spares.js";

/** Fewer are made as fast as their folder is handed on. */
const MIN_LINKS = 20;

interface Given {
  name: string;
  stock: Stock;
  steps: readonly Step[];
  inode?: number;
  /** Whatever has changed since it was made has a later time. */
  since: number;
}

export class LinkedPackages {
  readonly #spares: Spares;
  /** By the worktree's root. */
  readonly #given = new Map<string, Given[]>();

  constructor(spares: Spares) {
    this.#spares = spares;
  }

  begin({ from }: Plan, root: string, pool: string): Handover {
    const folders: Omit<Given, "since">[] = [];
    return {
      moveLinksIn: (name, steps) => {
        const links = steps.filter(isLinkOrFolder);
        if (links.length < MIN_LINKS) return false;
        const stock = { pool, key: digest(from, links), commit: "" };
        folders.push({ name, stock, steps });
        const spare = this.#spares.take(stock);
        if (!spare) return false;
        renameSync(spare.root, join(root, name));
        rmdirSync(spare.folder);
        return true;
      },
      finish: (since) => {
        this.#given.set(
          root,
          folders.map((each) => ({ ...each, since, inode: inodeOf(root, each.name) })),
        );
      },
    };
  }

  /** Takes them out of the worktree that was at `root`, and is now at `parked`. `touched` counts from when that was filled. */
  keep(root: string, parked: string, touched: readonly string[]): void {
    for (const { name, stock, steps, inode, since } of this.#given.get(root) ?? []) {
      const isAsGiven = (path: string): boolean =>
        !isWithin(path, name) || orNothing(() => lstatSync(join(parked, path)).ctimeMs < since) === true;
      if ((inodeOf(parked, name) ?? -1) !== inode || !touched.every(isAsGiven)) continue;
      // The rest is made for one worktree, or from what the checkout has at the time.
      for (const step of steps)
        if (!isLinkOrFolder(step)) rmSync(join(parked, step.name), { recursive: true, force: true });
      const spare = this.#spares.open(stock);
      renameSync(join(parked, name), spare.root);
      this.#spares.add(spare);
    }
  }

  forget(root: string): void {
    this.#given.delete(root);
  }
}
