// What a child changed, its check, and where its worktree stands. Words carry all that colours do.
import type { AgentSummary, ChildWorktree, Receipt } from "@covey/contracts";
import { plural } from "@covey/internal";
import { DIM, justify, type Line, oneLineSpan, type Span, type Style, span, truncate } from "../text/line.js";
import { wrap } from "../text/wrap.js";

const GOOD: Style = { color: "green" };
const BAD: Style = { color: "red" };
const WARNING: Style = { color: "yellow" };

const STATES: Record<ChildWorktree["state"], [string, Style]> = {
  working: ["working", DIM],
  ready: ["not landed", { color: "cyan" }],
  landed: ["landed", GOOD],
  conflict: ["conflict", BAD],
  failed_check: ["failed check", BAD],
  removed: ["removed", DIM],
  unreadable: ["unreadable", WARNING],
};

export function stateSpan({ state }: ChildWorktree): Span {
  return span(...STATES[state]);
}

/** Such as `check passed · 2 files +14 -3`. Empty if there is nothing to say, or the child is at work again. */
export function changeSummary({ status, receipt }: AgentSummary, worktree?: ChildWorktree): Line {
  if (status === "running" || !receipt) return [];
  const { files, check, denied } = receipt;
  const sum = (side: "added" | "removed"): number => files.reduce((total, file) => total + file[side], 0);
  // The state says it then. Its own check may have passed, and the landing's not.
  const isOverruled = worktree?.state === "failed_check" && check?.attempts !== 0;
  const parts = [
    check && !isOverruled ? checkSpan(check) : undefined,
    files.length > 0 ? span(`${plural(files.length, "file")} +${sum("added")} -${sum("removed")}`, DIM) : undefined,
    denied > 0 ? span(`${denied} denied`, WARNING) : undefined,
  ];
  return dotted(parts);
}

export function dotted(parts: readonly (Span | Line | undefined)[]): Line {
  const shown = parts.map((part) => [part ?? []].flat()).filter((part) => part.length > 0);
  return shown.flatMap((part, index) => (index > 0 ? [span(" · ", DIM), ...part] : part));
}

/** The state with its reason, the check with its command, and at most `most` files. */
export function changeDetails(
  { status, receipt }: AgentSummary,
  worktree: ChildWorktree | undefined,
  width: number,
  most = Number.POSITIVE_INFINITY,
): Line[] {
  if (status === "running" || !receipt) return [];
  const { files, check, unattributed = [], incomplete } = receipt;
  const tries = check && check.attempts > 1 ? ` (${check.attempts} attempts)` : "";
  const notes = [
    worktree && dotted([stateSpan(worktree), worktree.reason ? oneLineSpan(worktree.reason) : undefined]),
    check && [span("own ", DIM), checkSpan(check), span(`${tries}: `, DIM), oneLineSpan(check.command)],
    unattributed.length > 0 && [oneLineSpan(`Perhaps also: ${unattributed.join(", ")}`, WARNING)],
    incomplete && [oneLineSpan(`The list may be incomplete: ${incomplete}`, WARNING)],
  ];
  const shown = files.length > most ? files.slice(0, most - 1) : files;
  const rest = files.length - shown.length;
  return [
    ...notes.flatMap((note) => (note ? wrap(note, width).slice(0, most) : [])),
    ...shown.map((file) => fileLine(file, width)),
    ...(rest > 0 ? [truncate([span(`… ${plural(rest, "more file")}`, DIM)], width)] : []),
  ];
}

/** Spaces are kept, and a line end is shown, so that one name cannot pass for another or for two. */
export function pathSpan(path: string, style?: Style): Span {
  return span(path.replace(/[\n\u2028\u2029]/g, "␊"), style);
}

function checkSpan({ passed, attempts }: NonNullable<Receipt["check"]>): Span {
  if (passed) return span("check passed", GOOD);
  return attempts === 0 ? span("check not run", WARNING) : span("check failed", BAD);
}

function fileLine({ status, path, from, added, removed, uncounted }: Receipt["files"][number], width: number): Line {
  const name = [span(`${status.charAt(0).toUpperCase()} `, DIM), pathSpan(from ? `${from} → ${path}` : path)];
  const counts = uncounted ? [span(uncounted, DIM)] : [span(`+${added}`, GOOD), span(` -${removed}`, BAD)];
  return justify(name, counts, Math.min(width, 72));
}
