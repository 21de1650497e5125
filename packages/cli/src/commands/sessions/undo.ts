import { sessionDiff } from "@covey/bootstrap";
import {
  type Covey,
  CoveyError,
  codeOf,
  type Session,
  type SessionInfo,
  type UndoOptions,
  type UndoReport,
} from "@covey/contracts";
import { formatLeft, formatUndo } from "@covey/internal";
import { attachToSession } from "@covey/services";
import { type Cli, EXIT } from "../../cli.js";
import { unreachable } from "./live.js";

const PATIENCE_MS = 5000;

export interface UndoFlags extends UndoOptions {
  json?: boolean;
}

export async function diffSession(
  cli: Cli,
  covey: Covey,
  session: SessionInfo,
  { agent, json }: UndoFlags,
): Promise<void> {
  const { id } = session;
  // This makes the holder record what its running commands have changed. Its answer lacks the exact bytes.
  const holder = await holderOf(covey, session).catch(() => undefined);
  await holder?.request("changes", { agent }).catch(() => {});
  holder?.leave();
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
  session: SessionInfo,
  action: "undo" | "redo",
  { json, ...options }: UndoFlags,
): Promise<void> {
  const { id } = session;
  const report = await carryOut(cli, covey, session, action, options);
  if (json) cli.printJson({ session_id: id, dry_run: options.dryRun === true, ...report }, 2);
  else cli.print(formatUndo(report, action));
  if (!json && report.status === "done" && action === "undo")
    cli.warn(`To bring them back: ${cli.name} sessions redo ${id}`);
  cli.exitCode = exitCodeOf(report, options.dryRun);
}

/** A live session's own process does it, since that must stop the agents and tell them. */
async function carryOut(
  cli: Cli,
  covey: Covey,
  session: SessionInfo,
  action: "undo" | "redo",
  options: UndoOptions,
): Promise<UndoReport> {
  const { id } = session;
  const holder = await holderOf(covey, session);
  try {
    return await (holder ? holder.request(action, options) : (await openIdle(cli, covey, id))[action](options));
  } catch (error) {
    if (codeOf(error) === "session_busy")
      throw unreachable(id, `Use ${action} there, or end that process and try again.`);
    if (!holder || codeOf(error) !== "closed") throw error;
    const advice = `See what stands with \`${cli.name} sessions diff ${id}\` before you try again.`;
    throw new CoveyError(`The session's process ended before it answered. ${advice}`, { cause: error });
  } finally {
    holder?.leave();
  }
}

async function holderOf({ configuration }: Covey, { id, live }: SessionInfo): ReturnType<typeof attachToSession> {
  if (!live) return undefined;
  return attachToSession(configuration.paths.coveyHome, id, { timeoutMs: PATIENCE_MS });
}

/** It runs no agent, so it needs none of the session's guards. */
export function openIdle(cli: Cli, covey: Covey, id: string): Promise<Session> {
  return covey.openSession({ resume: id, keep: "none", onEvent: (event) => cli.warnOfEvent(event) });
}

/** A preview that finds nothing to do has not failed. */
function exitCodeOf({ status }: UndoReport, dryRun = false): number {
  return status === "conflict" || (status === "nothing" && !dryRun) ? EXIT.failure : EXIT.success;
}
