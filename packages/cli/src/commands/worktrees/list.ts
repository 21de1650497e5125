import { type KeptWorktree, messageOf, type WorktreeChanges } from "@covey/contracts";
import { plural } from "../../format.js";
import { formatTable, oneLine } from "../../table.js";
import { formatTime } from "../sessions/describe.js";
import { isInUse, type Keeper } from "./keeper.js";

export interface ListFlags {
  all?: boolean;
  json?: boolean;
}

interface Row extends Partial<WorktreeChanges> {
  worktree: KeptWorktree;
  inUse: boolean;
  task: string | undefined;
  error?: string;
}

export async function listWorktrees(keeper: Keeper, flags: ListFlags): Promise<void> {
  const { cli, kept, cwd } = keeper;
  const rows = await Promise.all((await kept.list(flags.all ? undefined : cwd)).map((each) => rowOf(keeper, each)));
  if (flags.json) return cli.printJson({ worktrees: rows.map(rowJson) }, 2);
  if (rows.length === 0) return cli.print(`No worktrees are kept${flags.all ? "" : " for this repository"}.`);
  cli.print(formatTable([["ID", "MADE", "CHANGES", "TASK", "PATH"], ...rows.map(cells)]));
  for (const { worktree, error } of rows) if (error) cli.warn(`warning: ${worktree.id}: ${error}`);
}

async function rowOf(keeper: Keeper, worktree: KeptWorktree): Promise<Row> {
  const changes = await keeper.kept.changes(worktree).catch((error) => ({ error: messageOf(error) }));
  const [first] = worktree.sessionId ? await keeper.store.read(worktree.sessionId, worktree.id, 1) : [];
  const task = first?.entry.type === "created" ? first.entry.spec.description : undefined;
  return { worktree, inUse: await isInUse(keeper, worktree), task, ...changes };
}

function cells({ worktree, inUse, task = "", files, leftOut = [] }: Row): string[] {
  const changes = [
    files ? plural(files.length, "file") : "unknown",
    ...(leftOut.length > 0 ? [`${leftOut.length} ignored`] : []),
    ...(inUse ? ["in use"] : []),
  ];
  const place = worktree.present ? worktree.path : `(gone; see the branch ${worktree.branch})`;
  return [worktree.id, formatTime(worktree.createdAt), changes.join(", "), oneLine(task), place];
}

function rowJson({ worktree, inUse, task, files, leftOut, error }: Row): object {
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
    ...times,
    description: task,
    files,
    left_out: leftOut,
    error,
  };
}
