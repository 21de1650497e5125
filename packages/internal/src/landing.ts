import type { AgentStatus, LandingReport, LandingRow, Store } from "@covey/contracts";
import { shownName } from "./checkpoints.js";
import { plural } from "./format.js";

/** What git logs for a branch that a landing moves. */
export const LANDING_REFLOG = "Covey: land";

const MAX_FILES_SHOWN = 10;
const OUTPUT_SHOWN = 1500;

/** A worktree's child, as its stored log has it. Undefined if its session is gone. */
export async function readChild(
  store: Store,
  { id, sessionId }: { id: string; sessionId?: string },
): Promise<{ description?: string; status: AgentStatus; hasCheck: boolean } | undefined> {
  const entries = (sessionId ? await store.read(sessionId, id) : []).map(({ entry }) => entry);
  const [first] = entries;
  if (first?.type !== "created") return undefined;
  const last = entries.findLast(
    (entry) => entry.type === "settled" || entry.type === "delivered" || (entry.type === "mail" && !entry.mail.quiet),
  );
  const { description, extras } = first.spec;
  return {
    description,
    status: last?.type === "settled" ? last.outcome.status : "running",
    hasCheck: "checks" in extras,
  };
}

/** For a model or a person. */
export function formatLanding({ landed, left, check, warnings }: LandingReport, { listLanded = true } = {}): string {
  const passed = check && check.runs > 0 && landed.some(({ files }) => files.length > 0);
  return [
    ...(listLanded && landed.length > 0 ? [`Landed ${landed.length}:`, ...landed.flatMap(linesOf)] : []),
    ...(left.length > 0
      ? [`Left ${left.length}, whose changes are only in their worktrees:`, ...left.flatMap(linesOf)]
      : []),
    ...(passed ? [`The check passed on what landed (${plural(check.runs, "run")}): ${check.command}`] : []),
    ...(check?.failsWithoutChanges === undefined
      ? []
      : [`The check fails without any of the changes: ${check.command}`, indented(check.failsWithoutChanges)]),
    ...warnings.map((warning) => `Warning: ${warning}`),
  ].join("\n");
}

/** A landing's report for a front end, where children go by their descriptions. */
export function withoutIds(report: string): string {
  return report.replace(/^- \S+ \((.*?)\):/gm, "- $1:");
}

function linesOf({ id, description, state, reason, files, leftOut, output, ...back }: LandingRow): string[] {
  const { returns, returnedBecause } = back;
  const why = returnedBecause && returnedBecause !== reason ? `, and was told: ${returnedBecause}` : ".";
  const changes = someOf(
    files.map(({ change, path }) => (change === "modified" ? path : `${shownName(path)} (${change})`)),
  );
  const sentences = [
    state === "landed" ? changes && `${changes}.` : `[${state}]`,
    reason,
    returns && `It went back to its child ${returns === 1 ? "once" : "twice"}${why}`,
    state === "landed" && leftOut && `Left out, as ignored by git or in another repository: ${someOf(leftOut)}.`,
  ];
  const name = description ? `${id} (${description.replace(/\s+/g, " ")})` : id;
  const line = `- ${name}: ${sentences.filter(Boolean).join(" ")}`;
  return state !== "landed" && output ? [line, indented(output)] : [line];
}

/** The first few, and how many more there are. */
export function someOf(names: readonly string[], most = MAX_FILES_SHOWN): string {
  const more = names.length - most;
  return names.slice(0, most).map(shownName).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

function indented(output: string): string {
  const end = output.length > OUTPUT_SHOWN ? `…${output.slice(-OUTPUT_SHOWN).toWellFormed()}` : output;
  return end.replace(/^/gm, "    | ");
}
