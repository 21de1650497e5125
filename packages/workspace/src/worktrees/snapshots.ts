// What a new worktree starts from: its parent's files, and all else that it takes to work on them.
import { join } from "node:path";
import type { WorktreeOptions } from "@covey/contracts";
import { isWithin } from "@covey/internal";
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

/** The person's checkout, or with `record` the worktree of a child of it. */
export interface Origin {
  checkout: Checkout;
  record?: WorktreeRecord;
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

type Survey = Pick<Snapshot, "refs" | "dependencies" | "included"> & { listing: Listing };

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

  async take({ checkout, record }: Origin, options: WorktreeOptions = {}): Promise<Snapshot> {
    const { isDenied = () => false, filesOnly } = options;
    const { git } = checkout;
    const root = record?.worktree.path ?? checkout.root;
    let found: Survey;
    let withheld: string[];
    let base: string;
    if (record) {
      const subject = subjectOf(checkout, record, options);
      const { head } = await historyOf(checkout, record, subject.isDenied);
      found = await withWorktree(subject, head, (files) => survey(checkout, root, files));
      const work = await workIn(subject, head);
      withheld = work.withheld;
      base = await commitOf(git, work.tree, head, MESSAGE);
    } else {
      found = await this.#surveys(root, () => survey(checkout, root, git));
      withheld = found.listing.untracked.filter((name) => isDenied(join(root, name)));
      const left = [...withheld, ...untrackedInstalls(found.listing)];
      base = await this.#commits(JSON.stringify([root, withheld]), async () => {
        const [tree, head] = await Promise.all([presentTree(checkout, found.listing, left), git.resolve("HEAD")]);
        return commitOf(git, tree, head, MESSAGE);
      });
    }
    const { listing, ...rest } = found;
    const { tracked, repositories } = listing;
    const submodules = filesOnly ? [] : await findSubmodules(checkout, listing.submodules, isDenied);
    const sparse = filesOnly ? undefined : (record ?? checkout).sparse;
    return { ...rest, checkout, root, base, sparse, withheld, tracked, repositories, submodules };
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
  return { listing, refs, dependencies, included };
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
