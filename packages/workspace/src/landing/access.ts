// What landing needs of worktrees: to read a child's work, to reach a checkout's files, and to give a worktree others.
import { existsSync } from "node:fs";
import { mkdir, rm } from "node:fs/promises";
import { join } from "node:path";
import type { Worktree, WorktreeOptions } from "@covey/contracts";
import { type Git, QUOTED } from "@covey/internal/git";
import { withFiles } from "@covey/internal/git-files";
import { replaceIndex } from "../worktrees/checkout.js";
import { closeChildGit } from "../worktrees/child-git.js";
import type { Filler } from "../worktrees/fill.js";
import { type InspectOptions, placeOf, type Subject } from "../worktrees/inspect.js";
import { gitFolderOf, idOf, isPresent, type Records, stateFolderOf } from "../worktrees/records.js";
import { type Origin, rootOf, type Snapshot, type Snapshots } from "../worktrees/snapshots.js";

export interface Inspection {
  git: Git;
  repository: string;
  /** The commit that its changes count from, and the one that it has checked out. */
  base: string;
  head: string;
  /** Its files, committed or not. */
  tree: string;
  /** `head` is known to have that tree. */
  isCommitted?: boolean;
  leftOut: string[];
}

/** The person's checkout, or a child's worktree. */
export interface Site {
  root: string;
  repository: string;
  /** Runs in the person's checkout, so it obeys nothing that a child wrote. */
  git: Git;
  snapshot(): Promise<Snapshot>;
  /** Runs a write to its files, of which no child that starts meanwhile gets a part. */
  writing<T>(write: () => Promise<T>): Promise<T>;
  /** The quoted names of tracked files whose changes git does not see. */
  unwatched(): Promise<string[]>;
  withFiles<T>(index: string, commit: string, use: (git: Git) => Promise<T>): Promise<T>;
}

export interface Internals {
  records: Records;
  filler: Filler;
  snapshots: Snapshots;
  reinstate(worktree: Worktree, options?: WorktreeOptions): Promise<void>;
  originOf(cwd: string): Promise<Origin>;
  subjectOf(worktree: Worktree): Promise<Subject>;
  inspect(worktree: Worktree, options?: InspectOptions): Promise<Inspection>;
}

export class WorktreeAccess {
  readonly #worktrees: Internals;

  constructor(worktrees: Internals) {
    this.#worktrees = worktrees;
  }

  inspect(worktree: Worktree, options?: InspectOptions): Promise<Inspection> {
    return this.#worktrees.inspect(worktree, options);
  }

  /** For a change that its child or the person must mend. */
  reinstate(worktree: Worktree, options?: WorktreeOptions): Promise<void> {
    return this.#worktrees.reinstate(worktree, options);
  }

  async site(cwd: string, options: WorktreeOptions): Promise<Site> {
    const origin = await this.#worktrees.originOf(cwd);
    const { checkout, record } = origin;
    const { git, repository } = checkout;
    const { snapshots } = this.#worktrees;
    return {
      root: rootOf(origin),
      repository,
      git,
      // A landing decides for itself where it can stop.
      snapshot: () => snapshots.take(origin, { ...options, recycles: false, signal: undefined }),
      writing: (write) => snapshots.landing(write),
      async unwatched() {
        const index = record ? git.with({ variables: { GIT_INDEX_FILE: placeOf(record).index } }) : git;
        const listed = await index.run(...QUOTED, "ls-files", "-v");
        return listed.match(/(?<=^[a-zS] ).+/gm) ?? [];
      },
      withFiles: (index, commit, use) =>
        record
          ? withFiles(checkout, { ...placeOf(record), index }, commit, use)
          : use(git.with({ variables: { GIT_INDEX_FILE: index } })),
    };
  }

  /** Puts an ended child's branch and files at `commit`, with `base` as its start. It is safe to repeat. */
  async moveTo(worktree: Worktree, { commit, base }: { commit: string; base: string }): Promise<void> {
    await this.reinstate(worktree);
    const { checkout, record } = await this.#worktrees.subjectOf(worktree);
    const { git } = checkout;
    const ref = `refs/heads/${worktree.branch}`;
    const place = placeOf(record);
    const registered = gitFolderOf(record);
    const locks = [place.index, join(record.repository, ref), join(registered, "HEAD")];
    await Promise.all(locks.map((path) => rm(`${path}.lock`, { force: true })));
    closeChildGit(record, true);
    await git.run("update-ref", "-m", "Covey: brought up to date", ref, commit);
    if (existsSync(registered)) await git.run("symbolic-ref", `worktrees/${idOf(worktree)}/HEAD`, ref);
    await this.#worktrees.records.save({ ...record, ended: undefined, worktree: { ...record.worktree, base } });
    if (!isPresent(record)) return;
    await mkdir(stateFolderOf(worktree), { recursive: true });
    // A worktree of the first release has only the index that git keeps for it.
    if (!existsSync(place.index)) await replaceIndex(join(registered, "index"), place.index);
    await withFiles(checkout, place, commit, (files) => files.run("read-tree", "--reset", "-u", commit));
    if (existsSync(registered)) await replaceIndex(place.index, join(registered, "index"));
  }
}
