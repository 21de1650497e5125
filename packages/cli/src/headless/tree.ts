import { type AgentSummary, type RunResult, totalTokens } from "@covey/contracts";
import { formatCall, formatCost, formatDuration, formatTokens, plural } from "../format.js";

export const STATUS_MARKS = { running: "●", completed: "✓", partial: "◐", failed: "✗", stopped: "■" } as const;

/** The agents below the root, each after its parent, with the lines that join it to the tree. */
export function branches(agents: readonly AgentSummary[]): { agent: AgentSummary; prefix: string }[] {
  const children = new Map<string | null, AgentSummary[]>();
  for (const agent of agents) {
    if (!children.get(agent.parentId)?.push(agent)) children.set(agent.parentId, [agent]);
  }
  const below = ({ id }: AgentSummary, indent: string): { agent: AgentSummary; prefix: string }[] =>
    (children.get(id) ?? []).flatMap((agent, index, siblings) => {
      const isLast = index === siblings.length - 1;
      return [{ agent, prefix: indent + (isLast ? "└─ " : "├─ ") }, ...below(agent, indent + (isLast ? "   " : "│  "))];
    });
  return (children.get(null) ?? []).flatMap((root) => below(root, ""));
}

export function elapsed({ elapsedMs, runningSince }: AgentSummary, now: number): number {
  return elapsedMs + now - (runningSince ?? now);
}

/** What an agent is doing, or why it did not complete. */
export function doing({ status, activity, progress, lastCall, outcome }: AgentSummary): string {
  if (status === "completed") return "";
  if (status !== "running") return `${status}: ${outcome?.cause?.message ?? ""}`;
  if (activity === "queued" || activity === "waiting") return activity;
  return progress ?? (lastCall ? formatCall(lastCall) : "starting");
}

/** The closing lines of a run: time, tokens, cost, and what delegation and the cache saved. */
export function closingLines(
  { durationMs, totals }: Pick<RunResult, "durationMs" | "totals">,
  children: number,
): string[] {
  const { usage, costUsd, savedUsd, contextSavedTokens } = totals;
  const spent = [
    plural(children, "child", "children"),
    formatDuration(durationMs),
    `${formatTokens(totalTokens(usage))} tokens`,
    formatCost(costUsd),
  ];
  const savings = [
    ...(children > 0 ? [`Delegation kept ${formatTokens(contextSavedTokens)} tokens out of the root's context.`] : []),
    ...(usage.cacheRead > 0
      ? [
          `${formatTokens(usage.cacheRead)} tokens came from the cache${savedUsd > 0 ? `, which saved ${formatCost(savedUsd)}` : ""}.`,
        ]
      : []),
  ];
  return [spent.join(" · "), ...savings];
}
