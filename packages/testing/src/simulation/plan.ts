import type { PermissionMode, SubagentSettings } from "@covey/contracts";
import type { Dice } from "../ports/random.js";

export const ROOT = "root";
/** The child that code, not the root's model, delegates to. */
export const FROM_CODE = "caller";
/** The root while it works on a second task, which the person will rewind. */
export const DETOUR = "detour";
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

/** What a child is, besides a loop in its parent's folder. */
export interface Traits {
  kind?: "typed" | "driven";
  isolated: boolean;
}

/** What a plan asks for beyond the kernel and delegation. */
interface Features {
  traits: Map<string, Traits>;
  hooks: boolean;
  maxBudgetUsd?: number;
  /** The provider has usage limits, whose reset it may tell. The session waits by itself, or the person does. */
  limits?: { tellsReset: boolean; waits: boolean };
  /** The detour, and the agents that it starts. */
  abandoned: Set<string>;
}

export interface Plan extends Features {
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
  if (dice.chance(0.2)) planAgent({ dice, agents, marker: FROM_CODE, levelsBelow: maxDepth - 1 });
  return {
    traits: new Map(),
    hooks: false,
    abandoned: new Set(),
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

/** Each feature joins about a quarter of the plans, so that every pair of them meets. */
export function addFeatures(plan: Plan, dice: Dice): void {
  const { agents, subagents } = plan;
  const sometimes = (): boolean => dice.chance(0.25);
  if (sometimes()) {
    const detour: Plan["agents"] = new Map();
    planAgent({ dice, agents: detour, marker: DETOUR, levelsBelow: subagents.maxDepth ?? 1, prefix: "d", most: 4 });
    for (const [marker, replies] of detour) agents.set(marker, replies);
    plan.abandoned = new Set(detour.keys());
  }
  const [isolates, types, drives] = [sometimes(), sometimes(), sometimes()];
  for (const action of [...agents.values()].flat(2)) {
    if (action.do !== "spawn" || action.fork) continue;
    const isLeaf = agents.get(action.target)?.every((reply) => reply.every((call) => call.do !== "spawn"));
    const kind = drives && isLeaf && dice.chance(0.6) ? "driven" : types && dice.chance(0.6) ? "typed" : undefined;
    plan.traits.set(action.target, { kind, isolated: isolates && dice.chance(0.6) });
  }
  plan.hooks = sometimes();
  if (sometimes()) plan.maxBudgetUsd = dice.pick([0.05, 0.15, 0.3, 2]);
  if (sometimes()) plan.limits = { tellsReset: dice.chance(0.7), waits: dice.chance(0.5) };
}

interface Planning {
  dice: Dice;
  agents: Plan["agents"];
  marker: string;
  levelsBelow: number;
  /** How its agents' markers begin, and how many there may be. */
  prefix?: string;
  most?: number;
}

export function isRoot(marker: string): boolean {
  return marker === ROOT || marker === DETOUR;
}

function planAgent(planning: Planning): void {
  const { dice, agents, marker } = planning;
  const replies: Action[][] = [];
  const children: string[] = [];
  agents.set(marker, replies);
  for (let left = isRoot(marker) ? dice.between(2, 5) : dice.between(0, 3); left > 0; left--) {
    replies.push(Array.from({ length: dice.between(1, 3) }, () => planAction(planning, children)));
  }
}

function planAction(planning: Planning, children: string[]): Action {
  const { dice, agents, marker, levelsBelow, prefix = "a", most = MAX_AGENTS } = planning;
  if (levelsBelow > 0 && agents.size < most && dice.chance(children.length > 0 ? 0.4 : 0.7)) {
    const target = `${prefix}${agents.size}`;
    const fork = dice.chance(0.2);
    children.push(target);
    planAgent({ ...planning, marker: target, levelsBelow: fork ? 0 : levelsBelow - 1 });
    return { do: "spawn", target, fork, as: dice.pick(["foreground", "background"]) };
  }
  const target = dice.pick(children);
  if (target && dice.chance(0.55)) return { do: dice.pick(["message", "message", "stop", "output"]), target };
  if (dice.chance(0.2))
    return { do: !isRoot(marker) && marker !== FROM_CODE && dice.chance(0.7) ? "report" : "stop job" };
  return { do: dice.pick(["look", "change", "change", "job"]), ms: dice.pick([0, 5, 40, 300]) };
}
