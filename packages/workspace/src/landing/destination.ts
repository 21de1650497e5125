import {
  type Change,
  CoveyError,
  type Destination,
  type LandingStatus,
  type LandingStep,
  type Merge,
  type Worktree,
} from "@covey/contracts";
import type { Git } from "@covey/internal/git";
import { commitOf } from "../worktrees/checkout.js";
import { idOf } from "../worktrees/records.js";
import type { Ledger } from "./ledger.js";
import { filesWithMarkers } from "./markers.js";
import type { Target } from "./target.js";
import { changedFiles, type Difference, differences, mergeCommits, withoutSide } from "./trees.js";
import type { Work, Works } from "./work.js";

const MAX_TEXT_BYTES = 1024 * 1024;

/** A child's work as it stands to one destination. */
export interface Pending {
  work: Work;
  /** The commit that its changes count from, and a commit of its files on top of that. */
  since: string;
  side: string;
  differences: Difference[];
  landedBefore: boolean;
}

export interface Parts {
  git: Git;
  root: string;
  /** Names the destination in the ledger. */
  name: string;
  target: Target;
  works: Works;
  ledger: Ledger;
  reinstate(worktree: Worktree): Promise<void>;
  copy<T>(commit: string, use: (copy: Worktree) => Promise<T>): Promise<T>;
}

/** What has landed at this destination is no longer part of the change. */
export async function pendingAt({ git, name, target }: Parts, work: Work): Promise<Pending> {
  const receipt = work.landed.find(({ destination }) => destination === name);
  const landed = receipt && (await target.holds(receipt)) ? receipt.tree : undefined;
  // Git may have dropped a tree that no commit held.
  const isKept = landed && (await git.resolve(`${landed}^{tree}`));
  const since = isKept ? await git.commit(landed, work.base, "What has landed") : work.base;
  const side = !isKept && work.isCommitted ? work.head : await git.commit(work.tree, since, "A child's work");
  return { work, since, side, differences: await differences(git, since, side), landedBefore: landed !== undefined };
}

export class GitDestination implements Destination {
  readonly root: string;
  readonly tree: string;
  readonly changes: Change[];
  readonly #parts: Parts;
  readonly #pending: Map<string, Pending>;
  #tip: string;

  constructor(parts: Parts, start: { commit: string; tree: string }, pending: Pending[], unreadable: Change[]) {
    this.root = parts.root;
    this.tree = start.tree;
    this.changes = [...pending.map(changeOf), ...unreadable];
    this.#parts = parts;
    this.#pending = new Map(pending.map((each) => [idOf(each.work.worktree), each]));
    this.#tip = start.commit;
  }

  async merge(id: string, onto: string): Promise<Merge> {
    const { git, target } = this.#parts;
    const { tree, conflicts } = await this.#merge(id, onto);
    if (conflicts.length > 0) return { conflicts: [...new Set(conflicts.map(withoutSide))] };
    const changes = await differences(git, onto, tree);
    return (await target.obstacle(changes, onto)) ?? { tree, files: changedFiles(changes) };
  }

  async withCopy<T>(tree: string, use: (copy: Worktree) => Promise<T>): Promise<T> {
    const { git, copy } = this.#parts;
    return copy(await commitOf(git, tree, this.#tip, "Merged changes"), use);
  }

  async text(tree: string, path: string): Promise<string> {
    const { git } = this.#parts;
    const size = await git.attempt("cat-file", "-s", `${tree}:${path}`);
    if (size.exitCode !== 0 || Number(size.stdout) > MAX_TEXT_BYTES) return "";
    const { stdout } = await git.attempt("cat-file", "blob", `${tree}:${path}`);
    return stdout.includes("\0") ? "" : stdout;
  }

  async write(steps: readonly LandingStep[]): ReturnType<Destination["write"]> {
    const { name: destination, target } = this.#parts;
    const receipts = steps.map(({ id }) => {
      const { base, tree, leftOut } = this.#of(id).work;
      return { id, destination, base, tree, leftOut };
    });
    const written = await target.write(steps, receipts);
    if (written) this.#tip = written.tip;
    return written;
  }

  async leave(id: string, status: Required<LandingStatus>): Promise<void> {
    const { tree, worktree } = this.#of(id).work;
    await this.#parts.ledger.change(id, { left: { ...status, tree } });
    if (status.state !== "ready") await this.#parts.reinstate(worktree);
  }

  async update(id: string, status: Required<LandingStatus>): ReturnType<Destination["update"]> {
    const { git, works } = this.#parts;
    const { work } = this.#of(id);
    const base = this.#tip;
    const { tree, conflicts } = await this.#merge(id, `${base}^{tree}`);
    const own = await commitOf(git, work.tree, work.head, "Work of a child");
    const parents = [...new Set([own, base])].flatMap((parent) => ["-p", parent]);
    const commit = await git.run("commit-tree", "--no-gpg-sign", ...parents, "-m", "Merge what has landed", tree);
    const withMarkers = await filesWithMarkers(git, base, tree);
    const marked = conflicts.filter((path) => withMarkers.includes(path));
    const unmarked = conflicts.filter((path) => !withMarkers.includes(path));
    await works.update(work.worktree, { commit, base, before: work.tree, marked, unmarked }, { ...status, tree });
    return { marked, unmarked };
  }

  async #merge(id: string, onto: string): ReturnType<typeof mergeCommits> {
    const { git } = this.#parts;
    const { since, side } = this.#of(id);
    return mergeCommits(git, since, side, await git.commit(onto, since, "What is there already"));
  }

  #of(id: string): Pending {
    const pending = this.#pending.get(id);
    if (!pending) throw new CoveyError(`${id} is not among the changes of this landing.`);
    return pending;
  }
}

function changeOf({ work, differences, landedBefore }: Pending): Change {
  const { worktree, leftOut, unresolved, held } = work;
  return { id: idOf(worktree), files: changedFiles(differences), leftOut, landedBefore, unresolved, held };
}
