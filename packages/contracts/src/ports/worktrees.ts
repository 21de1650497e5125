export interface Worktree {
  path: string;
  branch: string;
  /** The commit that it started from, which includes the parent's uncommitted changes. */
  base: string;
  /** The root of the checkout that it was made from. */
  origin: string;
  /** The child's working folder: the parent's, at the same place inside the worktree. */
  cwd: string;
  /**
   * The folders in `.git` that a commit writes to: the worktree's own folder first, then `objects`, then those that
   * hold its branch.
   */
  gitWritable: string[];
  /** The session whose agent works in it. */
  sessionId?: string;
}

export interface Worktrees {
  /** Makes `covey/<id>` from the present state of the checkout around `cwd`. Asking twice gives the same worktree. */
  create(id: string, cwd: string, sessionId?: string): Promise<Worktree>;
  /**
   * Recreates the worktree if it is gone. `from` says whether it was still there, or was made from its branch or from
   * the parent's files.
   */
  restore(worktree: Worktree): Promise<{ worktree: Worktree; from: "present" | "branch" | "parent" }>;
  /** Removes it and its branch if it is proved unchanged, and says whether it did. */
  removeIfUnchanged(worktree: Worktree): Promise<boolean>;
  /** For `covey worktrees`. Agents need none of it. */
  readonly kept?: KeptWorktrees;
}

export interface KeptWorktree extends Worktree {
  /** Its agent's id. */
  id: string;
  createdAt: number;
  /** False if only its branch is left. */
  present: boolean;
}

export interface ChangedFile {
  change: "added" | "modified" | "deleted";
  /** From the root of the repository. */
  path: string;
}

/** What a child did since `base`, committed or not. */
export interface WorktreeChanges {
  files: ChangedFile[];
  /** What a patch cannot carry: ignored files and nested repositories. */
  leftOut: string[];
}

export interface KeptWorktrees {
  /** Those of the repository around `cwd`, or without it of every repository. Oldest first. */
  list(cwd?: string): Promise<KeptWorktree[]>;
  changes(worktree: Worktree): Promise<WorktreeChanges>;
  /** The changes as a patch that `git apply` takes, binary files included. */
  diff(worktree: Worktree): Promise<Uint8Array>;
  /**
   * Merges the changes into the files of the checkout around `cwd`, and gives those that it wrote.
   * If any file is in conflict, it writes none.
   */
  apply(worktree: Worktree, cwd: string): Promise<WorktreeChanges & { conflicts: string[] }>;
  /** Removes it and its branch, whatever they hold. */
  remove(worktree: Worktree): Promise<void>;
}
