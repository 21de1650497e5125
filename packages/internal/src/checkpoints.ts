// What a session, its checkpoints plugin, landings and front ends share.
import { join } from "node:path";
import {
  type Agent,
  defineService,
  type LeftFile,
  type Service,
  type SessionDiff,
  type UndoOptions,
  type UndoReport,
} from "@covey/contracts";
import { plural } from "./format.js";

export interface UndoRequest extends UndoOptions {
  /** Takes back all since the prompt with this `seq`. */
  since?: number;
  /** Stops these agents and background commands, and resolves when they have ended. */
  stop(taskIds: readonly string[]): Promise<void>;
}

export interface CheckpointsService {
  diff(options: Pick<UndoOptions, "agent">): Promise<SessionDiff>;
  undo(request: UndoRequest): Promise<UndoReport>;
  redo(request: Pick<UndoRequest, "dryRun" | "stop">): Promise<UndoReport>;
  /** The conversation has gone back, so the root must hear how the files differ from what it now knows. */
  rewound(): Promise<void>;
}

export const CHECKPOINTS: Service<CheckpointsService> = defineService("covey.checkpoints");

/** The file in a session's checkpoints folder that each recorded change, undo and redo is added to. */
export const CHECKPOINTS_LOG = "log.jsonl";

/** Not in the session's own folder, which agents may read: a copy may be of a file that a rule denies them. */
export function checkpointsFolder(coveyHome: string, sessionId: string): string {
  return join(coveyHome, "checkpoints", sessionId);
}

/** When the work that an agent is doing was asked for. A background child's belongs to the prompt that started it. */
export function askedAt(agent: Agent, now: number): number {
  return agent.parent ? Math.min(agent.state.runningSince ?? now, askedAt(agent.parent, now)) : now;
}

const REASONS: Record<LeftFile["reason"], string> = {
  too_large: "too large to keep (checkpoints.maxFileBytes)",
  not_kept: "no copy could be kept (checkpoints.maxStoreBytes)",
  moved_in: "moved in from a place that checkpoints do not cover, so this may be the only copy",
  unattributed: "the change cannot be attributed: another agent or you may have made it (--unattributed takes it back)",
  not_empty: "a folder that holds other files",
};

export function formatLeft(left: readonly LeftFile[], heading: string, maxFiles: number): string[] {
  return Object.entries(REASONS).flatMap(([key, why]) => {
    const paths = left.flatMap(({ path, reason }) => (reason === key ? shownName(path) : []));
    return paths.length > 0 ? [`${heading}, ${why}:`, ...indented(paths, maxFiles)] : [];
  });
}

export function formatUndo(report: UndoReport, action: "undo" | "redo", maxFiles = Number.POSITIVE_INFINITY): string {
  const { status, subject, files, conflicts, left, stopped, landings, warnings } = report;
  const isDone = status === "done";
  const verb = isDone ? { undo: "Undid", redo: "Redid" }[action] : `Would ${action}`;
  const changes = files.map(({ change, path }) => `${VERBS[change][isDone ? 1 : 0].padEnd(9)}${shownName(path)}`);
  const state = action === "undo" ? "ready to land again" : "landed again";
  const lines =
    status === "conflict"
      ? [
          `Nothing was changed. The changes of ${subject} overlap later ones in:`,
          ...indented(conflicts.map(shownName), maxFiles),
          `Put those places back as they were, and ${action} again.`,
        ]
      : [
          status === "nothing"
            ? `There is nothing to ${action}${subject && ` for ${subject}`}.`
            : `${verb} the changes of ${subject}: ${plural(files.length, "file")}.`,
          ...indented(changes, maxFiles),
          ...landings.map((id) => `The worktree of ${id} ${isDone ? "is" : "would be"} ${state}.`),
        ];
  if (stopped.length > 0) lines.push(`${status === "ready" ? "Would stop" : "Stopped"} first: ${stopped.join(", ")}.`);
  return [...lines, ...formatLeft(left, "Left as it is", maxFiles), ...warnings].join("\n");
}

const VERBS = {
  added: ["create", "created"],
  modified: ["change", "changed"],
  deleted: ["delete", "deleted"],
} as const;

function indented(lines: readonly string[], most: number): string[] {
  const rest = lines.length > most ? [`and ${plural(lines.length - most, "other")}`] : [];
  return [...lines.slice(0, most), ...rest].map((line) => `  ${line}`);
}

/** A name with a line break must not pass for two lines of a report. */
export function shownName(path: string): string {
  return /[\n\r]/.test(path) ? JSON.stringify(path) : path;
}
