import type { Covey } from "@covey/contracts";
import { WorktreeActions } from "@covey/services";
import { type Cli, EXIT } from "../../cli.js";
import { announceRemovals } from "../../session-hooks.js";

export interface PruneFlags {
  force?: boolean;
  all?: boolean;
}

const REASONS = { in_use: "its session is running", changed: "it holds changes that have not landed" };

export async function pruneWorktrees(
  cli: Cli,
  covey: Covey,
  names: readonly string[],
  flags: PruneFlags,
): Promise<void> {
  let count = 0;
  const removed: string[] = [];
  for await (const pruned of new WorktreeActions(covey, cli.name).prune(names, flags)) {
    const { id } = pruned.worktree;
    count++;
    if (pruned.status === "removed") removed.push(pruned.worktree.path);
    if (pruned.status === "removed") cli.print(`Removed ${id}`);
    else if (pruned.status === "failed") cli.warn(`Kept ${id}: ${pruned.error}`);
    else
      cli.print(
        `Kept ${id}: ${REASONS[pruned.status]}. To remove it anyway: ${cli.name} worktrees prune --force ${id}`,
      );
    if (pruned.status === "failed" || (pruned.status !== "removed" && names.length > 0)) cli.exitCode = EXIT.failure;
  }
  await announceRemovals(cli, covey, removed);
  if (count === 0) cli.print("There are no worktrees to prune.");
}
