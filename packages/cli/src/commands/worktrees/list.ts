import { formatTime, plural } from "@covey/internal";
import type { WorktreeActions, WorktreeReport } from "@covey/services";
import type { Cli } from "../../cli.js";
import { formatTable, oneLine } from "../../table.js";

export interface ListFlags {
  all?: boolean;
  json?: boolean;
}

export async function listWorktrees(cli: Cli, actions: WorktreeActions, flags: ListFlags): Promise<void> {
  const rows = await actions.list(flags);
  if (flags.json) return cli.printJson({ worktrees: rows.map(rowJson) }, 2);
  if (rows.length === 0) return cli.print(`No worktrees are kept${flags.all ? "" : " for this repository"}.`);
  cli.print(formatTable([["ID", "MADE", "STATE", "CHANGES", "TASK", "PATH"], ...rows.map(cells)]));
  for (const { worktree, error } of rows) if (error) cli.warn(`warning: ${worktree.id}: ${error}`);
}

function cells({ worktree, inUse, state, description = "", files, leftOut = [] }: WorktreeReport): string[] {
  const changes = [
    files ? plural(files.length, "file") : "unknown",
    ...(leftOut.length > 0 ? [`${leftOut.length} ignored`] : []),
    ...(inUse ? ["in use"] : []),
  ];
  const place = worktree.present ? worktree.path : `(no folder; see the branch ${worktree.branch})`;
  return [worktree.id, formatTime(worktree.createdAt), state, changes.join(", "), oneLine(description), place];
}

function rowJson({ worktree, inUse, state, reason, description, files, leftOut, error }: WorktreeReport): object {
  const { id, path, branch, base, origin, present, sessionId, createdAt } = worktree;
  const times = { session_id: sessionId, created_at: new Date(createdAt).toISOString() };
  return {
    id,
    path,
    branch,
    base,
    origin,
    present,
    in_use: inUse,
    state,
    reason,
    ...times,
    description,
    files,
    left_out: leftOut,
    error,
  };
}
