import { type AgentSummary, type ChildWorktree, totalTokens } from "@covey/contracts";
import { formatCost, formatDuration, formatTokens } from "@covey/internal";
import { type SessionView, standingOf } from "@covey/services";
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

type Tree = Pick<SessionView, "agents">;

/** Time, and once there are any, tokens and cost. `unit` follows the tokens, where there is room for it. */
export function agentFigures(agent: AgentSummary, tree: Tree, unit = ""): string[] {
  const now = Date.now();
  const time = formatSeconds(agent.elapsedMs + now - (agent.runningSince ?? now));
  // A workflow calls no model itself: what it spends is what its agents do.
  const spenders = agent.type === "workflow" ? withDescendants(agent, tree) : [agent];
  const tokens = spenders.reduce((sum, { usage }) => sum + totalTokens(usage), 0);
  if (tokens === 0) return [time];
  const isPriced = spenders.every(({ costUsd }) => costUsd !== null);
  const cost = spenders.reduce((sum, { costUsd }) => sum + (costUsd ?? 0), 0);
  return [time, formatTokens(tokens) + unit, isPriced ? formatCost(cost) : "$?"];
}

/** A child is listed after its parent, so one pass finds them all. */
function withDescendants(top: AgentSummary, { agents }: Tree): AgentSummary[] {
  const found = new Map([[top.id, top]]);
  for (const agent of agents) if (agent.parentId && found.has(agent.parentId)) found.set(agent.id, agent);
  return [...found.values()];
}
