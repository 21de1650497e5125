import type { WorktreeActions } from "@covey/services";
import { type Cli, EXIT } from "../../cli.js";

export interface PruneFlags {
  force?: boolean;
  all?: boolean;
}

const REASONS = { in_use: "its session is running", changed: "it holds changes that have not landed" };

export async function pruneWorktrees(
  cli: Cli,
  actions: WorktreeActions,
  names: readonly string[],
  flags: PruneFlags,
): Promise<void> {
  let count = 0;
  for await (const pruned of actions.prune(names, flags)) {
    const { id } = pruned.worktree;
    count++;
    if (pruned.status === "removed") cli.print(`Removed ${id}`);
    else if (pruned.status === "failed") cli.warn(`Kept ${id}: ${pruned.error}`);
    else
      cli.print(
        `Kept ${id}: ${REASONS[pruned.status]}. To remove it anyway: ${cli.name} worktrees prune --force ${id}`,
      );
    if (pruned.status === "failed" || (pruned.status !== "removed" && names.length > 0)) cli.exitCode = EXIT.failure;
  }
  if (count === 0) cli.print("There are no worktrees to prune.");
}
