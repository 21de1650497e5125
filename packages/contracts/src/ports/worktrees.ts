import type { DestinationOptions, Landings } from "../landing.js";

import type { ReceiptFile } from "../log.js";

export interface Worktree {
  path: string;
  branch: string;
  /** The commit that it started from, which includes the parent's uncommitted changes. */
  base: string;
  /** The root of the checkout that it was made from. */
  origin: string;
  /** The child's working folder: the parent's, at the same place inside the worktree. */
  cwd: string;
  /** The folders that the child's git writes to: its git folder first, then its objects, then any that hold its branch. */
  gitWritable: string[];
  /** The session whose agent works in it. */
  sessionId?: string;
  /** The root of the person's checkout. It is not `origin` if the worktree was made from another child's. */
  checkout?: string;
  /** The person's `.git` folder, in which it is registered. */
  repository?: string;
  /** Folders that its git and its dependencies read from, which a sandbox must show. */
  readable?: string[];
  /** The ignored paths that it was given, such as `node_modules`, from its root. */
  provided?: string[];
  /** What does not work as it does in the checkout. Each is a sentence for both the child and its parent. */
  shortfalls?: string[];
  /** Present until its setup has run. `trusted` is false if a child has written any of its files. */
  awaitsSetup?: { trusted: boolean };
}

export interface WorktreeOptions {
  /** Whether a rule denies reading this absolute path. Such a file is not copied or committed, unless git tracks it. */
  isDenied?(path: string): boolean;
  /** No command will run in it, so it needs only the files that git knows of. */
  filesOnly?: boolean;
  /** A setup command will run in it, perhaps outside the sandbox, so its dependencies are copies and not links. */
  hasSetup?: boolean;
  /** `commit` will be called when its child ends. Otherwise `removeIfUnchanged` brings the branch up to date. */
  willCommit?: boolean;
  /** A folder that is given up is cleaned for a later worktree of the same pool, until `closePool`. */
  pool?: string;
  /**
   * It is one of many whose changes will be landed. It may start from the checkout as it was a moment ago, and `commit`
   * gives up its folder if its branch holds all of its changes. `restore` brings the folder back.
   */
  recycles?: boolean;
  /** Stops the writing of its files. `create` then gives a worktree that is gone, for `restore` to make; `restore` rejects. */
  signal?: AbortSignal;
}

export interface CommitOptions extends Pick<WorktreeOptions, "isDenied" | "recycles"> {
  message: string;
  /** The child will go on, so its own view of git is left as it is. */
  unfinished?: boolean;
}

export interface Worktrees {
  /** Makes `covey/<id>` from the present state of the checkout around `cwd`. Asking twice gives the same worktree. */
  create(id: string, cwd: string, sessionId?: string, options?: WorktreeOptions): Promise<Worktree>;
  /**
   * Makes it ready for its child to run, and recreates it if it is gone. `from` says whether it was still there, or was
   * made from its branch or from the parent's files.
   */
  restore(
    worktree: Worktree,
    options?: WorktreeOptions,
  ): Promise<{ worktree: Worktree; from: "present" | "branch" | "parent" }>;
  /** Removes it and its branch if it is proved unchanged, and says whether it did. */
  removeIfUnchanged(worktree: Worktree, options?: WorktreeOptions): Promise<boolean>;
  /**
   * Puts the child's commits on its branch, and then one with all that it left uncommitted. Until the next `restore` it
   * is an ordinary worktree of the repository. The warnings say what is not on the branch.
   */
  commit?(worktree: Worktree, options: CommitOptions): Promise<{ warnings: string[] }>;
  /** Ends `awaitsSetup`. What the setup wrote does not count as the child's work. */
  finishSetup?(worktree: Worktree, options?: WorktreeOptions): Promise<Worktree>;
  /** Git's lock files in the repository around `cwd`, such as a killed command leaves. */
  locks?(cwd: string): Promise<string[]>;
  /**
   * Deletes the folders that wait for a worktree of this pool, and those that killed processes left.
   * It also ends any git that was kept running.
   */
  closePool?(pool: string): Promise<void>;
  /** For `covey worktrees`. Agents need none of it. */
  readonly kept?: KeptWorktrees;
  /** Without it and `kept`, there is no `Land`. */
  readonly landings?: Landings;
}

export interface KeptWorktree extends Worktree {
  /** Its agent's id. */
  id: string;
  createdAt: number;
  /** False if only its branch is left. */
  present: boolean;
  /** Where its child's ignored files are, if it has given up its folder. */
  leftOutIn?: string;
}

export interface ChangedFile {
  change: "added" | "modified" | "deleted";
  /** From the root of the repository. */
  path: string;
}

/** What a child did since `base`, committed or not. */
export interface WorktreeChanges {
  files: ChangedFile[];
  /** What a patch cannot carry: ignored and denied files, and nested repositories. */
  leftOut: string[];
}

export interface KeptWorktrees {
  /** Those of the repository around `cwd`, or without it of every repository. Oldest first. */
  list(cwd?: string): Promise<KeptWorktree[]>;
  changes(worktree: Worktree, options?: WorktreeOptions): Promise<WorktreeChanges>;
  /** The changes as its child left them, with line counts and renames. */
  tally?(worktree: Worktree, options?: WorktreeOptions): Promise<ReceiptFile[]>;
  /** The changes as a patch that `git apply` takes, binary files included. */
  diff(worktree: Worktree): Promise<Uint8Array>;
  /**
   * Merges the changes into the files of the checkout around `cwd`, and gives those that it wrote.
   * If any file is in conflict, it writes none.
   */
  apply(
    worktree: Worktree,
    cwd: string,
    options?: Pick<DestinationOptions, "checkpoints">,
  ): Promise<WorktreeChanges & { conflicts: string[] }>;
  /** Removes it and its branch, whatever they hold. */
  remove(worktree: Worktree): Promise<void>;
}
