import { WorktreeActions } from "@covey/services";
import type { Command } from "commander";
import type { Cli } from "../cli.js";
import { applyWorktree, diffWorktree } from "./worktrees/changes.js";
import { type ListFlags, listWorktrees } from "./worktrees/list.js";
import { type PruneFlags, pruneWorktrees } from "./worktrees/prune.js";

const NAME = "its agent's id or the start of it, its branch, or its path";
const ALL_FLAG = ["--all", "of every repository, not only this one"] as const;

export function define(command: Command, cli: Cli): void {
  const withActions = (use: (actions: WorktreeActions) => Promise<void>): Promise<void> =>
    cli.withCovey({}, (covey) => use(new WorktreeActions(covey, cli.name)));

  command
    .command("list")
    .description("list children's worktrees, and what each has changed")
    .option(...ALL_FLAG)
    .option("--json", "print JSON")
    .action((flags: ListFlags) => withActions((actions) => listWorktrees(cli, actions, flags)));

  command
    .command("diff")
    .description("print a child's changes, committed or not, as a patch")
    .argument("<worktree>", NAME)
    .action((name: string) => withActions((actions) => diffWorktree(cli, actions, name)));

  command
    .command("apply")
    .description("merge a child's changes into your files; on any conflict, nothing is changed")
    .argument("<worktree>", NAME)
    .action((name: string) => withActions((actions) => applyWorktree(cli, actions, name)));

  command
    .command("prune")
    .description("remove the worktrees that hold no changes and are not in use, with their branches")
    .argument("[worktrees...]", "only these")
    .option("--force", "remove the named ones even with changes, or in use")
    .option(...ALL_FLAG)
    .action((names: string[], flags: PruneFlags) =>
      withActions((actions) => pruneWorktrees(cli, actions, names, flags)),
    );
}
