// What a new worktree starts from: its parent's files, and all else that it takes to work on them.
import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { WorktreeOptions } from "@covey/contracts";
import { isWithin, unlessAborted } from "@covey/internal";
import type { Git } from "@covey/internal/git";
import { type Listing, listFiles, type Sparse } from "@covey/internal/git-files";
import { textOf } from "@covey/internal/git-refs";
import { type Checkout, commitOf, presentTree } from "./checkout.js";
import { listRefs } from "./child-git.js";
import { sharedWork } from "./concurrency.js";
import { listIgnored, type Plan, planCopies, planDependencies, untrackedInstalls } from "./dependencies.js";
import { historyOf } from "./history.js";
import { type Subject, withWorktree, workIn } from "./inspect.js";
import type { WorktreeRecord } from "./records.js";
import { findSubmodules, type Submodule } from "./submodules.js";

const MESSAGE = "Uncommitted work of the parent agent";
const PATHS_AT_ONCE = 500;

/** No item of a batch is due at any one moment, so it may as well start from what another has just found. */
export function maxAgeOf({ recycles }: Pick<WorktreeOptions, "recycles"> = {}): number | undefined {
  return recycles ? 3000 : undefined;
}

/** The person's checkout, or with `record` the worktree of a child of it. */
export interface Origin {
  checkout: Checkout;
  record?: WorktreeRecord;
}

export function rootOf({ checkout, record }: Origin): string {
  return record?.worktree.path ?? checkout.root;
}

export interface Snapshot {
  checkout: Checkout;
  root: string;
  base: string;
  sparse?: Sparse;
  refs: string;
  tracked: string[];
  /** Denied files, and repositories that git does not track. */
  withheld: string[];
  repositories: string[];
  submodules: Submodule[];
  dependencies: Plan;
  included: Plan;
}

type Survey = Pick<Snapshot, "refs" | "repositories" | "dependencies" | "included"> & { listing: Listing; id: string };

/** Rules name the checkout's paths, and the worktree's. A file that is denied under either name is denied. */
export function subjectOf(checkout: Checkout, record: WorktreeRecord, options?: WorktreeOptions): Subject {
  const isDenied = (name: string): boolean =>
    options?.isDenied
      ? [checkout.root, record.worktree.path].some((root) => options.isDenied?.(join(root, name)))
      : record.withheld?.includes(name) === true;
  return { checkout, record, isDenied };
}

/** Siblings that start together, and are denied the same files, share one snapshot. */
export class Snapshots {
  readonly #surveys = sharedWork<Survey>();
  readonly #commits = sharedWork<string>();

  readonly #landings = new Set<Promise<unknown>>();
  #landingsBegun = 0;

  /** A signal ends only the wait, since siblings share the work. */
  take(origin: Origin, options: WorktreeOptions = {}): Promise<Snapshot> {
    const taking = this.#takeBetweenLandings(origin, options);
    return options.signal ? unlessAborted(taking, options.signal) : taking;
  }

  async #takeBetweenLandings(origin: Origin, options: WorktreeOptions): Promise<Snapshot> {
    for (;;) {
      while (this.#landings.size > 0) await Promise.allSettled(this.#landings);
      const begun = this.#landingsBegun;
      const taking = this.#take(origin, options);
      await taking.catch(() => {});
      if (begun === this.#landingsBegun) return taking;
    }
  }

  /** Runs a write to a checkout's files, so that no snapshot has half of it, and no later one lacks it. */
  landing<T>(write: () => Promise<T>): Promise<T> {
    this.#landingsBegun++;
    const writing = write().finally(() => this.#landings.delete(writing));
    this.#landings.add(writing);
    return writing;
  }

  async #take({ checkout, record }: Origin, options: WorktreeOptions): Promise<Snapshot> {
    const { isDenied = () => false, filesOnly } = options;
    const { git } = checkout;
    const root = rootOf({ checkout, record });
    let found: Survey;
    let withheld: string[];
    let base: string;
    if (record) {
      const subject = subjectOf(checkout, record, options);
      const { head } = await historyOf(checkout, record, subject.isDenied);
      found = await withWorktree(subject, head, async (files) => {
        await files.run("read-tree", "--reset", head);
        return survey(checkout, root, files);
      });
      const work = await workIn(subject, head);
      withheld = work.withheld;
      base = await commitOf(git, work.tree, head, MESSAGE);
    } else {
      const maxAge = maxAgeOf(options);
      found = await this.#surveys(`${this.#landingsBegun} ${root}`, () => survey(checkout, root, git), maxAge);
      withheld = found.listing.untracked.filter((name) => isDenied(join(root, name)));
      const left = [...withheld, ...untrackedInstalls(found.listing)];
      base = await this.#commits(
        JSON.stringify([found.id, withheld]),
        async () => {
          const [tree, head] = await Promise.all([presentTree(checkout, found.listing, left), git.resolve("HEAD")]);
          return commitOf(git, tree, head, MESSAGE);
        },
        maxAge,
      );
    }
    const { listing, id: _, ...rest } = found;
    const { tracked } = listing;
    const submodules = filesOnly ? [] : await findSubmodules(checkout, listing.submodules, isDenied);
    const sparse = filesOnly ? undefined : (record ?? checkout).sparse;
    return { ...rest, checkout, root, base, sparse, withheld, tracked, submodules };
  }
}

async function survey(checkout: Checkout, root: string, files: Git): Promise<Survey> {
  const [listing, ignored, refs] = await Promise.all([listFiles(files), listIgnored(files), listRefs(checkout)]);
  const dependencies = planDependencies(root, [...ignored, ...untrackedInstalls(listing)]);
  const rest = ignored.filter((name) => !dependencies.roots.some((folder) => isWithin(name, folder)));
  const names = await namedToInclude(files, root, rest);
  const included = planCopies(
    root,
    names.filter((name) => !dependencies.roots.some((folder) => isWithin(name, folder))),
  );
  const ignoredRepositories = rest.filter(
    (name) => existsSync(join(root, name, ".git")) && !included.roots.some((each) => isWithin(each, name)),
  );
  const repositories = [...listing.repositories, ...ignoredRepositories.map((name) => `${name}/`)];
  return { id: randomUUID(), listing, refs, repositories, dependencies, included };
}

/** The files among or under `ignored` that `.worktreeinclude` names. Git matches them, since it is in git's syntax. */
async function namedToInclude(git: Git, root: string, ignored: readonly string[]): Promise<string[]> {
  const lines = textOf(join(root, ".worktreeinclude"))
    .replace(/^\uFEFF/, "")
    .split(/\r\n?|\n/);
  const patterns = lines
    .filter((line) => /^[^#]/.test(line))
    .map((line) => `--exclude=${line.replace(/(?<!\\)[ \t]+$/, "")}`);
  const names = new Set<string>();
  for (let start = 0; patterns.length > 0 && start < ignored.length; start += PATHS_AT_ONCE) {
    const paths = ignored.slice(start, start + PATHS_AT_ONCE).map((name) => `:(literal)${name}`);
    for (const name of await git.fields("ls-files", "-z", "--others", "--ignored", ...patterns, "--", ...paths))
      names.add(name);
  }
  return [...names];
}
