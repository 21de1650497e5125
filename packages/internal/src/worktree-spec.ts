// How an agent's spec records the worktree that it works in. Local and remote isolation both use one.
import {
  type Agent,
  type AgentDraft,
  type AgentSpec,
  type Ceiling,
  defineService,
  type Host,
  type Service,
  type Worktree,
  type WorktreeOptions,
} from "@covey/contracts";

/** The owner of the commands that Covey itself runs for worktrees and landings. */
export const WORKTREE_COMMANDS = "worktrees";

/** A batch that lands sets this, so that its items hand their folders on. */
export const RECYCLING: Service<{ isOn: boolean }> = defineService("covey.worktrees.recycling");

export function moveInto(spec: AgentDraft["spec"], worktree: Worktree): void {
  spec.extras.worktree = worktree;
  spec.cwd = worktree.cwd;
  spec.ceiling = confinedIn(spec.ceiling, worktree);
}

export function confinedIn(ceiling: Ceiling, { path, gitWritable, readable }: Worktree): Ceiling {
  return { ...ceiling, confinedTo: { root: path, gitWritable, ...(readable && { readable }) } };
}

/** For an agent that `moveInto` has placed. */
export function worktreeOf({ state }: Agent): Worktree {
  return state.spec.extras.worktree as Worktree;
}

/** The terms on which an agent's worktree is made, looked into and committed. */
export async function worktreeOptions(
  spec: Pick<AgentSpec, "ceiling" | "extras" | "detached">,
  host: Host,
): Promise<WorktreeOptions> {
  const filesOnly = spec.extras.remote === true;
  const hasSetup = !filesOnly && host.configuration.settings.worktrees?.setup !== undefined;
  const willCommit = host.ports.worktrees.commit !== undefined;
  const pool = host.ports.worktrees.closePool && host.sessionId;
  const recycles = spec.detached === true && host.use(RECYCLING)?.isOn === true;
  return { isDenied: await host.permissions.deniedFiles(spec), filesOnly, hasSetup, willCommit, pool, recycles };
}

export async function discardWorktree({ spec }: AgentDraft, host: Host): Promise<void> {
  await host.ports.worktrees.removeIfUnchanged(spec.extras.worktree as Worktree, await worktreeOptions(spec, host));
}
