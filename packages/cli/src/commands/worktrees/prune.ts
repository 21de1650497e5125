import { CoveyError, type KeptWorktree, messageOf } from "@covey/contracts";
import { EXIT } from "../../cli.js";
import { findWorktree, isInUse, type Keeper } from "./keeper.js";

export interface PruneFlags {
  force?: boolean;
  all?: boolean;
}

/** Every name is checked first, so that one mistake removes nothing. */
export async function pruneWorktrees(
  keeper: Keeper,
  names: readonly string[],
  { force, all }: PruneFlags,
): Promise<void> {
  const { cli, kept, cwd } = keeper;
  const isNamed = names.length > 0;
  if (force && !isNamed)
    throw new CoveyError("--force deletes work, so name each worktree to remove.", { code: "usage" });
  const found = await (isNamed
    ? Promise.all(names.map((name) => findWorktree(keeper, name)))
    : kept.list(all ? undefined : cwd));
  if (found.length === 0) cli.print("There are no worktrees to prune.");

  for (const worktree of new Map(found.map((each) => [each.id, each])).values()) {
    try {
      const reason = await prune(keeper, worktree, force === true);
      if (!reason) cli.print(`Removed ${worktree.id}`);
      else
        cli.print(
          `Kept ${worktree.id}: ${reason}. To remove it anyway: ${cli.name} worktrees prune --force ${worktree.id}`,
        );
      if (reason && isNamed) cli.exitCode = EXIT.failure;
    } catch (error) {
      cli.warn(`Kept ${worktree.id}: ${messageOf(error)}`);
      cli.exitCode = EXIT.failure;
    }
  }
}

/** Gives the reason if it stays. */
async function prune(keeper: Keeper, worktree: KeptWorktree, force: boolean): Promise<string | undefined> {
  if (force) await keeper.kept.remove(worktree);
  else if (await isInUse(keeper, worktree)) return "its session is running";
  else if (!(await keeper.worktrees.removeIfUnchanged(worktree))) return "it holds changes";
  return undefined;
}
