import { WorktreeActions } from "@covey/services";
import type { Command } from "commander";
import type { Cli } from "../cli.js";
import { addPermissionFlags, notBlank } from "../flags.js";
import { applyWorktree, diffWorktree } from "./worktrees/changes.js";
import { INTO_FLAG, type LandFlags, landWorktrees } from "./worktrees/land.js";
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

  const land = command
    .command("land")
    .description("merge children's changes into your files or onto a branch, if the check passes on the result")
    .argument("[worktrees...]", `in the order to merge, each by ${NAME}`)
    .option("--all", "all of this repository's that have not landed, oldest first")
    .option("--check <command>", "must pass on the merged result (default: the setting worktrees.check)", notBlank)
    .option(...INTO_FLAG, notBlank)
    .option("--json", "print JSON");
  addPermissionFlags(land)
    .option("--trust", "trust this project's settings and hooks for this run")
    .action((names: string[], flags: LandFlags) => landWorktrees(cli, names, flags));

  command
    .command("apply")
    .description("merge a child's changes into your files; on any conflict, nothing is changed")
    .argument("<worktree>", NAME)
    .action((name: string) => withActions((actions) => applyWorktree(cli, actions, name)));

  command
    .command("prune")
    .description("remove the worktrees that have landed or hold no changes, and are not in use, with their branches")
    .argument("[worktrees...]", "only these")
    .option("--force", "remove the named ones even with changes, or in use")
    .option(...ALL_FLAG)
    .action((names: string[], flags: PruneFlags) =>
      cli.withCovey({}, (covey) => pruneWorktrees(cli, covey, names, flags), { without: ["covey:mcp"] }),
    );
}
