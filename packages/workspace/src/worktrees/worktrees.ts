import type { Worktrees } from "@covey/contracts";
import type { GitWorktrees, WorktreesOptions } from "./git-worktrees.js";

export type { WorktreesOptions };

/**
 * Git worktrees. The index, stash, branch and files of the checkout that one is made from are only read.
 * Most runs make none, so the code is loaded on first use.
 */
export function createWorktrees(options: WorktreesOptions): Required<Worktrees> {
  let loading: Promise<GitWorktrees> | undefined;
  const loaded = (): Promise<GitWorktrees> => {
    loading ??= import("./git-worktrees.js").then(({ GitWorktrees }) => new GitWorktrees(options));
    return loading;
  };
  return {
    create: async (...args) => (await loaded()).create(...args),
    restore: async (...args) => (await loaded()).restore(...args),
    removeIfUnchanged: async (...args) => (await loaded()).removeIfUnchanged(...args),
    commit: async (...args) => (await loaded()).commit(...args),
    finishSetup: async (...args) => (await loaded()).finishSetup(...args),
    locks: async (cwd) => (await loaded()).locks(cwd),
    closePool: async (pool) => (await loading)?.closePool(pool),
    kept: {
      list: async (cwd) => (await loaded()).kept.list(cwd),
      changes: async (...args) => (await loaded()).kept.changes(...args),
      tally: async (...args) => (await loaded()).kept.tally(...args),
      diff: async (worktree) => (await loaded()).kept.diff(worktree),
      apply: async (...args) => (await loaded()).kept.apply(...args),
      remove: async (worktree) => (await loaded()).kept.remove(worktree),
    },
    landings: {
      open: async (options, use) => (await loaded()).landings.open(options, use),
      status: async (worktree) => (await loaded()).landings.status(worktree),
      hold: async (...args) => (await loaded()).landings.hold(...args),
      forget: async (worktree) => (await loaded()).landings.forget(worktree),
    },
  };
}
