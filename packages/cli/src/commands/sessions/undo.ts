import { sessionDiff } from "@covey/bootstrap";
import type { Covey, Session, UndoOptions, UndoReport } from "@covey/contracts";
import { formatLeft, formatUndo } from "@covey/internal";
import { type Cli, EXIT } from "../../cli.js";

export interface UndoFlags extends UndoOptions {
  json?: boolean;
}

export async function diffSession(cli: Cli, covey: Covey, id: string, { agent, json }: UndoFlags): Promise<void> {
  const { files, patch, left, warnings } = await sessionDiff(covey, id, { agent });
  const text = (): string => new TextDecoder().decode(patch);
  if (json) return cli.printJson({ session_id: id, files, patch: text(), left, warnings }, 2);
  if (patch.length === 0) cli.warn("No changes stand.");
  // A file or a pipe gets the exact bytes. A terminal must not get control characters.
  else if (process.stdout.isTTY) cli.print(text().trimEnd());
  else process.stdout.write(patch);
  for (const line of [...formatLeft(left, "Not shown", Number.POSITIVE_INFINITY), ...warnings]) cli.warn(line);
}

export async function undoSession(
  cli: Cli,
  covey: Covey,
  id: string,
  action: "undo" | "redo",
  { json, ...options }: UndoFlags,
): Promise<void> {
  const report = await (await openIdle(cli, covey, id))[action](options);
  if (json) cli.printJson({ session_id: id, dry_run: options.dryRun === true, ...report }, 2);
  else cli.print(formatUndo(report, action));
  if (!json && report.status === "done" && action === "undo")
    cli.warn(`To bring them back: ${cli.name} sessions redo ${id}`);
  cli.exitCode = exitCodeOf(report, options.dryRun);
}

/** It runs no agent, so it needs none of the session's guards. */
export function openIdle(cli: Cli, covey: Covey, id: string): Promise<Session> {
  return covey.openSession({ resume: id, keep: "none", onEvent: (event) => cli.warnOfEvent(event) });
}

/** A preview that finds nothing to do has not failed. */
function exitCodeOf({ status }: UndoReport, dryRun = false): number {
  return status === "conflict" || (status === "nothing" && !dryRun) ? EXIT.failure : EXIT.success;
}
