// `writes`: the only paths that an agent and those below it may change.
import type { AgentSpec, Ceiling, Paths } from "@covey/contracts";
import { isWithin, normalizeGlobs, transplant } from "@covey/internal";

/** Adds a limit for each list that is set. A change must pass them all, so none can widen another. */
export function limitWrites(
  { ceiling, cwd }: Pick<AgentSpec, "ceiling" | "cwd">,
  lists: readonly (readonly string[] | undefined)[],
  { projectRoot }: Pick<Paths, "projectRoot">,
): Ceiling {
  const own = ceiling.confinedTo?.root;
  // In a worktree, a path of the project means the worktree's copy.
  const here = (glob: string): string => (own && !isWithin(glob, own) && transplant(glob, projectRoot, own)) || glob;
  const added = lists.flatMap((globs) => (globs ? { globs: normalizeGlobs(globs.map(here), cwd) } : []));
  return added.length > 0 ? { ...ceiling, writes: [...(ceiling.writes ?? []), ...added] } : ceiling;
}
