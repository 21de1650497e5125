import { existsSync } from "node:fs";
import { join } from "node:path";
import {
  type Change,
  CoveyError,
  type Destination,
  type DestinationOptions,
  type LandingStatus,
  type Landings,
  messageOf,
  type Shell,
  type Worktree,
} from "@covey/contracts";
import { digest } from "@covey/internal";
import type { Git } from "@covey/internal/git";
import { withLock } from "@covey/internal/lock";
import { withScratch } from "@covey/internal/temporary";
import { limit } from "../worktrees/concurrency.js";
import type { Filler } from "../worktrees/fill.js";
import { idOf } from "../worktrees/records.js";
import type { Snapshot } from "../worktrees/snapshots.js";
import { submodulesAt } from "../worktrees/submodules.js";
import { type Internals, type Site, WorktreeAccess } from "./access.js";
import { BranchTarget } from "./branch-target.js";
import { withCopy } from "./copy.js";
import { GitDestination, type Parts, type Pending, pendingAt } from "./destination.js";
import { FilesTarget } from "./files-target.js";
import { Ledger } from "./ledger.js";
import { type Work, Works } from "./work.js";

const MAX_AT_ONCE = 4;

/** Merges worktrees' changes with git. Its records are in `.landing`, in the `folder` of the worktrees. */
export class GitLandings implements Landings {
  readonly #shell: Shell;
  readonly #folder: string;
  readonly #access: WorktreeAccess;
  readonly #filler: Filler;
  readonly #ledger: Ledger;
  readonly #works: Works;
  readonly #limited = limit(MAX_AT_ONCE);

  constructor(shell: Shell, folder: string, worktrees: Internals) {
    this.#shell = shell;
    this.#folder = join(folder, ".landing");
    this.#access = new WorktreeAccess(worktrees);
    this.#filler = worktrees.filler;
    this.#ledger = new Ledger(this.#folder);
    this.#works = new Works(this.#access, this.#ledger);
  }

  async open<T>(options: DestinationOptions, use: (destination: Destination) => Promise<T>): Promise<T> {
    const { cwd, branch, worktrees, signal } = options;
    const site = await this.#access.site(cwd, options);
    const name = branch === undefined ? site.root : `refs/heads/${branch}`;
    const folder = join(this.#folder, digest(site.repository, name));
    const ledger = this.#ledger;
    const target =
      branch === undefined
        ? new FilesTarget(site, options, folder, ledger)
        : new BranchTarget(site, this.#shell, branch, folder, ledger);
    let snapshot: Promise<Snapshot> | undefined;
    const copy: Parts["copy"] = async (commit, inCopy) => {
      snapshot ??= site.snapshot();
      const where = { folder: join(this.#folder, "copies"), filler: this.#filler };
      const found = await snapshot;
      // A branch gets each submodule's commit, and not the files that the person has there.
      const submodules =
        branch === undefined ? found.submodules : await submodulesAt(found.checkout, commit, found.submodules);
      return withCopy({ ...options, ...where, snapshot: { ...found, submodules }, commit }, inCopy);
    };
    const reinstate = (worktree: Worktree): Promise<void> => this.#access.reinstate(worktree, { pool: options.pool });
    const parts = { git: site.git, root: site.root, name, target, works: this.#works, ledger, copy, reinstate };
    return withLock(join(folder, "lock"), signal, async () => {
      await target.recover();
      const read = await Promise.all(
        worktrees.map((each) => this.#limited(() => this.#read(each, site, parts, options))),
      );
      const pending = read.filter((each) => "work" in each);
      const unreadable = read.filter((each) => "id" in each);
      const commit = await target.read(pending.flatMap(({ differences }) => differences));
      const tree = await site.git.run("rev-parse", `${commit}^{tree}`);
      return use(new GitDestination(parts, { commit, tree }, pending, unreadable));
    });
  }

  status(worktree: Worktree): ReturnType<Landings["status"]> {
    return withScratch(async (scratch) => this.#statusOf(await this.#works.read(worktree, { scratch })));
  }

  async #statusOf(work: Work): ReturnType<Landings["status"]> {
    const { worktree, git, tree, leftOut, landed, unresolved, held, left } = work;
    for (const receipt of landed.filter((each) => each.tree === tree).reverse()) {
      if (receipt.commit && !(await isOnABranch(git, receipt.commit))) continue;
      const isNewer = (name: string): boolean =>
        !receipt.leftOut.includes(name) || existsSync(join(worktree.path, name, ".git"));
      return { state: "landed", removable: !leftOut.some(isNewer) };
    }
    const reason = `It has unresolved conflicts in ${unresolved.join(", ")}.`;
    const status: LandingStatus = unresolved.length > 0 ? { state: "conflict", reason } : { state: "ready" };
    return { ...(held ?? left ?? status), removable: false };
  }

  async hold(worktree: Worktree, status?: Required<LandingStatus>): Promise<void> {
    const id = idOf(worktree);
    if (!status && !this.#ledger.read(id).held) return;
    // If its files cannot be read now, the hold is on whatever they are.
    const found = status && (await this.#access.inspect(worktree).catch(() => undefined));
    await this.#ledger.change(id, { held: status && { ...status, tree: found?.tree } });
    if (status) await this.#access.reinstate(worktree);
  }

  forget(worktree: Worktree): Promise<void> {
    return this.#ledger.remove(idOf(worktree));
  }

  /** One that cannot be read must not keep the others from landing. */
  async #read(
    worktree: Worktree,
    site: Site,
    parts: Parts,
    { isDenied, asIs }: DestinationOptions,
  ): Promise<Pending | Change> {
    try {
      await this.#works.finishUpdate(worktree);
      const work = await this.#works.read(worktree, { isDenied });
      if (work.repository !== site.repository || worktree.path === site.root)
        throw new CoveyError(`Its changes cannot be applied in ${site.root}. Run this in ${worktree.origin}.`);
      if (!asIs) return await pendingAt(parts, work);
      const landed = work.landed.filter(({ tree }) => tree !== work.tree);
      const unresolved = this.#ledger.read(idOf(worktree)).update ? work.unresolved : [];
      return await pendingAt(parts, { ...work, landed, unresolved });
    } catch (error) {
      return {
        id: idOf(worktree),
        files: [],
        leftOut: [],
        landedBefore: false,
        unresolved: [],
        error: messageOf(error),
      };
    }
  }
}

/** If the branch that it landed on was deleted, the worktree may be the only copy again. */
async function isOnABranch(git: Git, commit: string): Promise<boolean> {
  const { stdout } = await git.attempt("for-each-ref", "--format=%(refname)", "--contains", commit);
  return stdout.split("\n").some((ref) => ref !== "" && !/^refs\/heads\/covey\/a[\da-f]+$/.test(ref));
}
