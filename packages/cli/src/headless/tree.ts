import { type AgentSummary, type RunResult, totalTokens } from "@covey/contracts";
import { formatCall, formatCost, formatDuration, formatTokens, plural } from "@covey/internal";
import { verdictOf } from "@covey/services";

export const STATUS_MARKS = { running: "●", completed: "✓", partial: "◐", failed: "✗", stopped: "■" } as const;

export function elapsed({ elapsedMs, runningSince }: AgentSummary, now: number): number {
  return elapsedMs + now - (runningSince ?? now);
}

/** What an agent is doing, or why it did not complete. */
export function activityText({ status, activity, progress, lastCall, outcome }: AgentSummary): string {
  const verdict = verdictOf(outcome);
  if (status === "completed") return verdict ? `verdict: ${verdict.toUpperCase()}` : "";
  if (status !== "running") return `${status}: ${outcome?.cause?.message ?? ""}`;
  // A workflow only ever waits, and its progress says for what.
  if (activity === "queued" || (activity === "waiting" && !progress)) return activity;
  return progress ?? (lastCall ? formatCall(lastCall) : "starting");
}

/** The closing lines of a run: time, tokens, cost, and what delegation and the cache saved. */
export function closingLines(
  { durationMs, totals }: Pick<RunResult, "durationMs" | "totals">,
  children: number,
  hasRoot = true,
): string[] {
  const { usage, costUsd, savedUsd, contextSavedTokens } = totals;
  const spent = [
    plural(children, "child", "children"),
    formatDuration(durationMs),
    `${formatTokens(totalTokens(usage))} tokens`,
    formatCost(costUsd),
  ];
  const savings = [
    ...(children > 0 && hasRoot
      ? [`Delegation kept ${formatTokens(contextSavedTokens)} tokens out of the root's context.`]
      : []),
    ...(usage.cacheRead > 0
      ? [
          `${formatTokens(usage.cacheRead)} tokens came from the cache${savedUsd > 0 ? `, which saved ${formatCost(savedUsd)}` : ""}.`,
        ]
      : []),
  ];
  return [spent.join(" · "), ...savings];
}
