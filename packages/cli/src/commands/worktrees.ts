import { CoveyError } from "@covey/contracts";
import type { Command } from "commander";
import type { Cli } from "../cli.js";
import { applyWorktree, diffWorktree } from "./worktrees/changes.js";
import type { Keeper } from "./worktrees/keeper.js";
import { type ListFlags, listWorktrees } from "./worktrees/list.js";
import { type PruneFlags, pruneWorktrees } from "./worktrees/prune.js";

const NAME = "its agent's id or the start of it, its branch, or its path";
const ALL_FLAG = ["--all", "of every repository, not only this one"] as const;

export function define(command: Command, cli: Cli): void {
  const withKeeper = (use: (keeper: Keeper) => Promise<void>): Promise<void> =>
    cli.withCovey({}, ({ ports: { worktrees, store }, configuration }) => {
      if (!worktrees.kept) throw new CoveyError(`The worktrees of ${cli.name} cannot be managed from here.`);
      return use({ cli, worktrees, kept: worktrees.kept, store, cwd: configuration.paths.cwd });
    });

  command
    .command("list")
    .description("list children's worktrees, and what each has changed")
    .option(...ALL_FLAG)
    .option("--json", "print JSON")
    .action((flags: ListFlags) => withKeeper((keeper) => listWorktrees(keeper, flags)));

  command
    .command("diff")
    .description("print a child's changes, committed or not, as a patch")
    .argument("<worktree>", NAME)
    .action((name: string) => withKeeper((keeper) => diffWorktree(keeper, name)));

  command
    .command("apply")
    .description("merge a child's changes into your files; on any conflict, nothing is changed")
    .argument("<worktree>", NAME)
    .action((name: string) => withKeeper((keeper) => applyWorktree(keeper, name)));

  command
    .command("prune")
    .description("remove the worktrees that hold no changes and are not in use, with their branches")
    .argument("[worktrees...]", "only these")
    .option("--force", "remove the named ones even with changes, or in use")
    .option(...ALL_FLAG)
    .action((names: string[], flags: PruneFlags) => withKeeper((keeper) => pruneWorktrees(keeper, names, flags)));
}
