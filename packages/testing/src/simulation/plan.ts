import type { PermissionMode, SubagentSettings } from "@covey/contracts";
import type { Dice } from "../ports/random.js";

export const ROOT = "root";
/** The child that code, not the root's model, delegates to. */
export const ERRAND = "errand";
const SMALL_CONTEXT = 8000;
const MAX_AGENTS = 12;

/** One tool call. A target is a child's marker. */
export type Action =
  | { do: "spawn"; target: string; as: "foreground" | "background"; fork: boolean }
  | { do: "message" | "stop" | "output"; target: string }
  | { do: "look" | "change" | "job"; ms: number }
  | { do: "report" | "stop job" };

/** How a process ends, if not by finishing. */
export interface Crash {
  /** Counts this process's commits from 1. */
  atCommit: number;
  how: "killed before the commit" | "killed after the commit" | "disk full" | "closed";
}

export interface Plan {
  subagents: Partial<SubagentSettings> & { maxConcurrent: number };
  mode: PermissionMode;
  /** By marker, the calls of each reply in order. After them an agent answers, as often as it is woken. */
  agents: Map<string, Action[][]>;
  /** If set, the model's context is small and reads are long. A model that hides its limit is compacted on its errors. */
  context: { contextLimit: number; contextWindow?: number } | undefined;
  slowHooks: boolean;
  /** The share of requests that meet a fault. */
  faultRate: number;
  /** How many times the person steps in, in each process. */
  interventions: number;
  crashes: Crash[];
}

export function generatePlan(dice: Dice): Plan {
  const maxDepth = dice.between(1, 3);
  const agents = new Map<string, Action[][]>();
  planAgent({ dice, agents, marker: ROOT, levelsBelow: maxDepth });
  if (dice.chance(0.2)) planAgent({ dice, agents, marker: ERRAND, levelsBelow: maxDepth - 1 });
  return {
    subagents: {
      maxDepth,
      maxConcurrent: dice.pick([1, 2, 3, 32]),
      maxTurns: dice.pick([3, 200, 200, 200]),
      autoBackgroundMs: dice.pick([undefined, undefined, 150]),
      backgroundBashMaxMs: dice.pick([100, 60_000]),
      idleTimeoutMs: 5000,
    },
    mode: dice.pick(["default", "bypassPermissions"]),
    agents,
    context: dice.chance(0.25)
      ? { contextLimit: SMALL_CONTEXT, contextWindow: dice.pick([SMALL_CONTEXT, undefined]) }
      : undefined,
    slowHooks: dice.chance(0.5),
    faultRate: dice.pick([0, 0.05, 0.2]),
    interventions: dice.pick([0, 0, 2, 6]),
    crashes: Array.from({ length: dice.between(0, 4) }, () => ({
      atCommit: dice.between(1, dice.pick([8, 40, 40, 100])),
      how: dice.pick(["killed before the commit", "killed after the commit", "disk full", "closed"]),
    })),
  };
}

interface Planning {
  dice: Dice;
  agents: Plan["agents"];
  marker: string;
  levelsBelow: number;
}

function planAgent(planning: Planning): void {
  const { dice, agents, marker } = planning;
  const replies: Action[][] = [];
  const children: string[] = [];
  agents.set(marker, replies);
  for (let left = marker === ROOT ? dice.between(2, 5) : dice.between(0, 3); left > 0; left--) {
    replies.push(Array.from({ length: dice.between(1, 3) }, () => planAction(planning, children)));
  }
}

function planAction(planning: Planning, children: string[]): Action {
  const { dice, agents, marker, levelsBelow } = planning;
  if (levelsBelow > 0 && agents.size < MAX_AGENTS && dice.chance(children.length > 0 ? 0.4 : 0.7)) {
    const target = `a${agents.size}`;
    const fork = dice.chance(0.2);
    children.push(target);
    planAgent({ dice, agents, marker: target, levelsBelow: fork ? 0 : levelsBelow - 1 });
    return { do: "spawn", target, fork, as: dice.pick(["foreground", "background"]) };
  }
  const target = dice.pick(children);
  if (target && dice.chance(0.55)) return { do: dice.pick(["message", "message", "stop", "output"]), target };
  if (dice.chance(0.2)) return { do: marker !== ROOT && marker !== ERRAND && dice.chance(0.7) ? "report" : "stop job" };
  return { do: dice.pick(["look", "change", "change", "job"]), ms: dice.pick([0, 5, 40, 300]) };
}
