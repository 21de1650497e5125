import {
  CoveyError,
  type DestinationOptions,
  type KeptWorktrees,
  type Landings,
  type Worktree,
} from "@covey/contracts";
import { idOf } from "../worktrees/records.js";

/**
 * The person's own way to take one child's changes. It counts as a landing, but no check, rule or hold applies.
 */
export async function applyChanges(
  landings: Landings,
  worktree: Worktree,
  cwd: string,
  checkpoints: DestinationOptions["checkpoints"],
): ReturnType<KeptWorktrees["apply"]> {
  const id = idOf(worktree);
  const applied = await landings.open({ cwd, worktrees: [worktree], asIs: true, checkpoints }, async (destination) => {
    const [{ leftOut = [], unresolved = [], error = undefined } = {}] = destination.changes;
    if (error) throw new CoveyError(error);
    const merged = unresolved.length > 0 ? { conflicts: unresolved } : await destination.merge(id, destination.tree);
    if ("conflicts" in merged) return { files: [], leftOut, conflicts: merged.conflicts };
    if ("obstacle" in merged) return { files: [], leftOut, conflicts: [merged.path] };
    const written = await destination.write([{ id, tree: merged.tree, message: "" }]);
    return written && { files: merged.files, leftOut, conflicts: [] };
  });
  if (applied) return applied;
  throw new CoveyError("Nothing was changed, since your files changed meanwhile. Apply again.");
}
