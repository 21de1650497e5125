// How an agent's spec records the worktree that it works in. Local and remote isolation both use one.
import type { Agent, AgentDraft, Host, Worktree } from "@covey/contracts";

export function moveInto(spec: AgentDraft["spec"], worktree: Worktree): void {
  spec.extras.worktree = worktree;
  spec.cwd = worktree.cwd;
  spec.ceiling = { ...spec.ceiling, confinedTo: { root: worktree.path, gitWritable: worktree.gitWritable } };
}

/** For an agent that `moveInto` has placed. */
export function worktreeOf({ state }: Agent): Worktree {
  return state.spec.extras.worktree as Worktree;
}

export async function discardWorktree({ spec }: AgentDraft, { ports }: Host): Promise<void> {
  await ports.worktrees.removeIfUnchanged(spec.extras.worktree as Worktree);
}
