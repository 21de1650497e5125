// Goes over the whole workspace, and hands each path that may have changed to `check`.
import type { BigIntStats } from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { isWithin } from "@covey/internal";
import { ancestorsOf, pathOf } from "../names.js";
import type { Baseline, Expectation } from "./baseline.js";
import { verbatimIn } from "./repository.js";
import { StatIndex } from "./stat-index.js";
import { type Findings, readable, type Surroundings, Tree } from "./tree.js";

/** Below this many files, looking at each is quicker than starting git. */
const INDEX_FROM = 1000;
/** A repository this small is copied, so that its files come back even if a command removes `.git` too. */
const BORROW_FROM = { files: 200, bytes: 2 * 1024 * 1024 };
const TURN_MS = 20;

type Check = (name: string, stats: BigIntStats | undefined, expectation: Expectation) => void;

export class Scanner {
  readonly #baseline: Baseline;
  readonly #folder: string;
  readonly #around: Surroundings;
  readonly #check: Check;
  readonly #trees = new Map<string, Tree>();
  readonly #indexes = new Map<string, StatIndex>();
  #canIndex = true;
  #turnBegan = 0;

  constructor(
    baseline: Baseline,
    folder: string,
    around: Pick<Surroundings, "env" | "files" | "user" | "skipped">,
    check: Check,
  ) {
    this.#baseline = baseline;
    this.#folder = folder;
    this.#check = check;
    this.#around = {
      ...around,
      passedOver: baseline.passedOver,
      isKnown: (name) => baseline.hasFile(name),
      onPassOver: (name) => baseline.note(["passed", name]),
    };
  }

  /** `areListed`: a killed process had listed these whole. Gives a sentence for each thing that is not covered. */
  async scan(roots: readonly string[], areListed = false): Promise<string[]> {
    const gaps: string[] = [];
    const asking = this.#touched();
    const checked = new Set<string>();
    for (const root of roots) {
      const isFirst = !this.#trees.has(root);
      const tree = this.#trees.get(root) ?? new Tree(root, this.#around, areListed);
      const findings = await tree.look();
      this.#trees.set(root, tree);
      await this.#take(findings, checked);
      if (isFirst) this.#baseline.note(["tree", root]);
      for (const name of findings.lostRepositories)
        gaps.push(`${pathOf(name)}/.git was removed or moved. Git's own files are not kept.`);
    }
    const touched = await asking;
    // After a kill no folder is known to be unchanged.
    const others = areListed ? this.#baseline.names() : new Set([...this.#baseline.loose, ...touched]);
    for (const name of others) {
      if (checked.has(name) || !this.#baseline.has(name)) continue;
      this.#lookAt(name, {}, areListed && ancestorsOf(name).some((each) => readable(each)?.isDirectory() === false));
      if (this.#isTurnOver()) await setImmediate();
    }
    if (!areListed) this.#reindex(touched.length);
    return gaps;
  }

  async #take({ found, gone, repositories }: Findings, checked: Set<string>): Promise<void> {
    // A link may stand where the folder was, and lead to files of the same names.
    for (const name of gone.size > 0 ? this.#baseline.names() : [])
      if (!gone.has(name) && ancestorsOf(name).some((folder) => gone.has(folder))) this.#lookAt(name, {}, true);
    for (const name of gone)
      this.#lookAt(
        name,
        {},
        ancestorsOf(name).some((folder) => gone.has(folder)),
      );
    for (const root of repositories) this.#baseline.addRepository(root);
    const verbatim = new Map<string, string>();
    for (const root of found.length < INDEX_FROM ? [] : repositories)
      for (const [name, mark] of await verbatimIn(this.#around.env, root)) verbatim.set(name, mark);
    const copied = { files: 0, bytes: 0 };
    // If there is no room to copy all, the files that git can give back come last.
    for (const { name, isNew, tracked } of found.toSorted((a, b) => Number(!!a.tracked) - Number(!!b.tracked))) {
      const borrows = copied.files >= BORROW_FROM.files || copied.bytes >= BORROW_FROM.bytes;
      const size = this.#lookAt(name, { isNew, tracked, borrows, verbatim: verbatim.get(name) });
      if (tracked && !borrows) Object.assign(copied, { files: copied.files + 1, bytes: copied.bytes + size });
      checked.add(name);
      if (this.#isTurnOver()) await setImmediate();
    }
  }

  /** Gives its size. */
  #lookAt(name: string, expectation: Expectation, isGone = false): number {
    const stats = isGone ? undefined : readable(name);
    if (stats !== null) this.#check(name, stats, expectation);
    return Number(stats?.size ?? 0);
  }

  async #touched(): Promise<string[]> {
    try {
      return (await Promise.all(Array.from(this.#indexes.values(), (index) => index.touched()))).flat();
    } catch {
      this.#canIndex = false;
      this.#indexes.clear();
      const files = this.#baseline.names().filter((name) => this.#baseline.hasFile(name));
      for (const name of files) this.#baseline.loose.add(name);
      return [];
    }
  }

  #reindex(stale: number): void {
    const baseline = this.#baseline;
    const roots = [...this.#trees.keys()];
    const isIndexable = (name: string): boolean => baseline.isOld(name) && roots.some((root) => isWithin(name, root));
    if (!this.#canIndex || stale + baseline.loose.size < INDEX_FROM) return;
    const indexable = [...baseline.loose].filter(isIndexable);
    if (indexable.length < INDEX_FROM && stale < baseline.loose.size + INDEX_FROM) return;
    for (const [number, root] of roots.entries()) {
      const index = new StatIndex(root, join(this.#folder, `index-${number}`), this.#around.env);
      index.write(baseline.oldFilesIn(root));
      this.#indexes.set(root, index);
    }
    for (const name of indexable) baseline.loose.delete(name);
  }

  #isTurnOver(): boolean {
    const now = performance.now();
    if (now - this.#turnBegan < TURN_MS) return false;
    this.#turnBegan = now;
    return true;
  }
}
