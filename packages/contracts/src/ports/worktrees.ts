export interface Worktree {
  path: string;
  branch: string;
  /** The commit that holds the state which it started from. */
  base: string;
  /** The root of the checkout that it was made from. */
  origin: string;
  /** The folder in it that stands for the parent's working folder. */
  cwd: string;
  /** What a commit in it must write to in `.git`. */
  gitWritable: string[];
}

export interface Worktrees {
  /** Makes `covey/<id>` from the present state of the checkout around `cwd`. Asking twice gives the same worktree. */
  create(id: string, cwd: string): Promise<Worktree>;
  /** Makes it again if it is gone, and says from what. */
  restore(worktree: Worktree): Promise<{ worktree: Worktree; from: "present" | "branch" | "parent" }>;
  /** Removes it and its branch if it is proved unchanged, and says whether it did. */
  removeIfUnchanged(worktree: Worktree): Promise<boolean>;
}
