import type { Landings, Shell } from "@covey/contracts";
import type { Internals } from "./access.js";

/** Most runs land nothing, so the code is loaded on first use. */
export function landingsOnUse(shell: Shell, folder: string, worktrees: Internals): Landings {
  let loading: Promise<Landings> | undefined;
  const loaded = (): Promise<Landings> => {
    loading ??= import("./landings.js").then(({ GitLandings }) => new GitLandings(shell, folder, worktrees));
    return loading;
  };
  return {
    open: async (options, use) => (await loaded()).open(options, use),
    status: async (worktree) => (await loaded()).status(worktree),
    hold: async (worktree, status) => (await loaded()).hold(worktree, status),
    forget: async (worktree) => (await loaded()).forget(worktree),
  };
}
