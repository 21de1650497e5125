// Without a sandbox, or with a setup command, a worktree gets copies of the installed packages, which may be more files
// than the project has. The items of a batch hand on those that nobody has touched, there or in the checkout.
import { lstatSync, mkdirSync, realpathSync, renameSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Shell } from "@covey/contracts";
import { CLOCK_LAG_MS } from "../files/exact-times.js";
import { orNothing } from "../files/real-path.js";
import type { Handover, Plan } from "./dependencies.js";
import type { Spare, Spares, Stock } from "./spares.js";
import { touchedSince } from "./touched.js";

/** Packages in one tree, as they were at one time. A folder that is moved keeps its files' times, so its inode counts too. */
interface Marks {
  roots: readonly string[];
  since: number;
  inodes: Map<string, number | undefined>;
}

interface Given {
  stock: Stock;
  source: Marks;
  copies: Marks;
}

export class CopiedPackages {
  readonly #shell: Shell;
  readonly #spares: Spares;
  /** By the worktree's root. */
  readonly #given = new Map<string, Given>();
  readonly #sources = new WeakMap<Spare, Marks>();

  constructor(shell: Shell, spares: Spares) {
    this.#shell = shell;
    this.#spares = spares;
  }

  async begin({ from, roots }: Plan, root: string, pool: string): Promise<Handover> {
    const stock = { pool, key: `packages of ${from}`, commit: "" };
    const source: Marks = { roots, since: Date.now() - CLOCK_LAG_MS, inodes: new Map() };
    const spare = this.#spares.take(stock);
    const earlier = spare && this.#sources.get(spare);
    const usable = new Set(earlier && (await this.#untouched(from, earlier)));
    return {
      moveIn(name) {
        source.inodes.set(name, inodeOf(from, name));
        return spare !== undefined && usable.has(name) && move(name, spare.root, root);
      },
      finish: (since) => {
        if (spare) this.#spares.discard(spare);
        const inodes = new Map([...source.inodes.keys()].map((name) => [name, inodeOf(root, name)]));
        this.#given.set(root, { stock, source, copies: { roots, since, inodes } });
      },
    };
  }

  /** Takes them out of the worktree that was at `root`, and is now at `parked`. */
  async keep(root: string, parked: string): Promise<void> {
    const given = this.#given.get(root);
    if (!given) return;
    const spare = this.#spares.open(given.stock);
    for (const name of await this.#untouched(parked, given.copies)) move(name, parked, spare.root);
    this.#sources.set(spare, given.source);
    this.#spares.add(spare);
  }

  forget(root: string): void {
    this.#given.delete(root);
  }

  async #untouched(tree: string, { roots, since, inodes }: Marks): Promise<string[]> {
    const names = new Set([...inodes.keys()].filter((name) => (inodeOf(tree, name) ?? -1) === inodes.get(name)));
    for (const root of roots.filter((each) => orNothing(() => lstatSync(join(tree, each)))?.isDirectory())) {
      const touched = await touchedSince(this.#shell, join(tree, root), since);
      if (!touched) return [];
      for (const name of touched)
        for (let path = `${root}/${name}`; path !== "."; path = dirname(path)) names.delete(path);
    }
    return [...names];
  }
}

/** Undefined if a symlink lies on the way. */
export function inodeOf(tree: string, name: string): number | undefined {
  const path = join(tree, name);
  return orNothing(() => (realpathSync.native(path) === path ? lstatSync(path).ino : undefined));
}

function move(name: string, from: string, to: string): boolean {
  const moved = orNothing(() => {
    mkdirSync(dirname(join(to, name)), { recursive: true });
    renameSync(join(from, name), join(to, name));
    return true;
  });
  return moved === true;
}
