import { type AgentSummary, type ChildWorktree, totalTokens } from "@covey/contracts";
import { formatCost, formatDuration, formatTokens } from "@covey/internal";
import { standingOf } from "@covey/services";
import { type Line, oneLineSpan, type Span, span } from "../text/line.js";

const PALETTE = ["cyan", "magenta", "blue", "yellow", "green"];
const NAMED: Record<string, string> = { purple: "magenta", orange: "#ff8700", pink: "#ff87af", teal: "#00afaf" };
const BASIC = /^(red|green|yellow|blue|magenta|cyan|gray|#[0-9a-f]{3}|#[0-9a-f]{6})$/;

/** Each has its own shape, so that it reads without colour. */
const MARKS = {
  running: ["●", "cyan"],
  queued: ["○", "gray"],
  completed: ["✓", "green"],
  partial: ["◐", "yellow"],
  failed: ["✗", "red"],
  stopped: ["■", "yellow"],
} as const;

/** Its profile's colour, or else one that follows from its type. */
export function colorOf({ type, color = "" }: Pick<AgentSummary, "type" | "color">): string | undefined {
  if (BASIC.test(color)) return color;
  if (Object.hasOwn(NAMED, color)) return NAMED[color];
  return PALETTE[[...type].reduce((sum, character) => sum + character.charCodeAt(0), 0) % PALETTE.length];
}

export function statusMark({ status, activity }: Pick<AgentSummary, "status" | "activity">): Span {
  const [mark, color] = MARKS[activity === "queued" ? activity : status];
  return span(`${mark} `, { color });
}

/** Such as `● Explore find the parser`. A child that completed has not succeeded if its work cannot land, or its verdict is not a pass. */
export function agentTitle(agent: AgentSummary, worktree?: ChildWorktree): Line {
  const isHeld = agent.status === "completed" && (worktree?.state === "conflict" || worktree?.state === "failed_check");
  const name = oneLineSpan(agent.name ?? shortType(agent), { color: colorOf(agent), bold: true });
  return [
    statusMark({ ...agent, status: isHeld ? "partial" : standingOf(agent) }),
    name,
    span(" "),
    oneLineSpan(agent.description),
  ];
}

export function shortType({ type }: AgentSummary): string {
  return type === "general-purpose" ? "Agent" : type;
}

/** In whole seconds, so that a row changes once a second. */
export function formatSeconds(ms: number): string {
  return formatDuration(Math.floor(Math.max(0, ms) / 1000) * 1000).replace(".0s", "s");
}

/** Time, tokens and cost. */
export function agentFigures({ elapsedMs, runningSince, usage, costUsd }: AgentSummary, now: number): string[] {
  const cost = costUsd === null ? "$?" : formatCost(costUsd);
  return [formatSeconds(elapsedMs + now - (runningSince ?? now)), formatTokens(totalTokens(usage)), cost];
}
