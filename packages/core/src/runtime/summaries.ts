import { type AgentSummary, addUsage, modelName, NO_USAGE, type Store, type Totals } from "@covey/contracts";
import { receiptOf, type Spill } from "@covey/internal";
import type { LiveAgent } from "../kernel/agent.js";
import { isRunning, type State } from "../kernel/state.js";
import type { Tree } from "../kernel/tree.js";
import { PackedState, packedOf } from "./ended/packed-state.js";
import { contextSaved, Packer } from "./ended/packer.js";
import { storedAgents } from "./ended/stored-agents.js";
import { isBackground, PROGRESS } from "./tasks/notes.js";

type Summarised = Pick<LiveAgent, "id" | "depth" | "state" | "activity" | "unloaded">;

const PACKED = Symbol("packed state");

/** A list of very many children must not bring all their answers into memory, so these are read on use. */
const ON_USE: PropertyDescriptorMap = {
  outcome: onUse((state) => state.outcome),
  receipt: onUse((state) => state.outcome && receiptOf(state.outcome)),
  lastCall: onUse((state) => state.lastCall),
};

export function summaryOf(agent: Summarised): AgentSummary {
  const packed = packedOf(agent);
  if (!packed) return wholeSummary(agent);
  packed.summary ??= packedSummary(agent, packed);
  return packed.summary;
}

function wholeSummary(agent: Summarised): AgentSummary {
  const { state } = agent;
  const { outcome, lastCall } = state;
  const status = isRunning(state) ? "running" : (outcome?.status ?? "completed");
  const summary = lightSummary(agent, { status, contextSavedTokens: contextSaved(state) });
  summary.outcome = outcome;
  if (outcome && state.parentId !== null) summary.receipt = receiptOf(outcome);
  summary.lastCall = lastCall;
  return summary;
}

function packedSummary(agent: Summarised, packed: PackedState): AgentSummary {
  const summary = Object.defineProperty(lightSummary(agent, packed.head), PACKED, { value: packed });
  return Object.defineProperties(summary, ON_USE);
}

function onUse(read: (state: State) => unknown): PropertyDescriptor {
  return {
    enumerable: true,
    get(this: { [PACKED]: PackedState }) {
      return read(this[PACKED].load().state);
    },
  };
}

function lightSummary(
  { id, depth, state, activity }: Summarised,
  { status, contextSavedTokens }: Pick<AgentSummary, "status" | "contextSavedTokens">,
): AgentSummary {
  const { spec } = state;
  return {
    id,
    parentId: state.parentId,
    depth,
    type: spec.type,
    description: spec.description,
    name: spec.name,
    color: spec.color,
    callId: spec.callId,
    model: modelName(spec.model),
    status,
    activity: status === "running" ? activity : undefined,
    background: isBackground(state),
    progress: PROGRESS.get({ state }),
    toolUses: state.toolUses,
    usage: state.usage,
    costUsd: state.costUsd,
    savedUsd: state.savedUsd,
    contextTokens: state.contextTokens,
    contextSavedTokens,
    createdAt: state.createdAt,
    elapsedMs: state.elapsedMs,
    runningSince: state.runningSince,
  };
}

export function totalsOf(agents: Iterable<Totals>): Totals {
  const totals: Totals = { usage: NO_USAGE, costUsd: 0, savedUsd: 0, contextSavedTokens: 0 };
  for (const agent of agents) {
    totals.usage = addUsage(totals.usage, agent.usage);
    totals.costUsd = totals.costUsd === null || agent.costUsd === null ? null : totals.costUsd + agent.costUsd;
    totals.savedUsd += agent.savedUsd;
    totals.contextSavedTokens += agent.contextSavedTokens;
  }
  return totals;
}

/** Front ends ask after every event, so the children that are out of memory are added up only when they change. */
export function totalsOfTree(runtime: { tree: Tree; ended: { version: number } }): () => Totals {
  let known: { key: string; totals: Totals } | undefined;
  return () => {
    const { agents, loaded } = runtime.tree;
    const key = `${runtime.ended.version} ${agents.size - loaded.size}`;
    if (known?.key !== key)
      known = { key, totals: totalsOf([...agents.values()].flatMap((agent) => packedOf(agent)?.head ?? [])) };
    return totalsOf([known.totals, ...Array.from(loaded, summaryOf)]);
  };
}

/** A stored session's agents, the root first. It takes no lease, so the session may be live. */
export async function readTree(store: Store, sessionId: string, options: TreeReading = {}): Promise<AgentSummary[]> {
  const summaries = new Map<string | null, AgentSummary>();
  const source = { store, sessionId, packer: new Packer(options.spill) };
  for await (const { id, parentId, fold } of storedAgents(source, await store.agentIds(sessionId))) {
    const depth = (summaries.get(parentId)?.depth ?? -1) + 1;
    const [state, unloaded] = fold instanceof PackedState ? [fold.view(), fold] : [fold.state, undefined];
    const summary = summaryOf({ id, depth, state, unloaded, activity: undefined });
    summaries.set(id, summary);
    options.onAgent?.(summary);
    options.onSpans?.(id, state.spans);
  }
  return [...summaries.values()];
}

interface TreeReading {
  /** Where the answers of ended children wait until they are read. Without this, it is memory. */
  spill?: Spill;
  /** Hears of each agent while its outcome is at hand. Reading that later means unpacking it again. */
  onAgent?(agent: AgentSummary): void;
  /** Hears when each agent was at work, without its time in the queue. A run that has not ended has no `to`. */
  onSpans?(agentId: string, spans: readonly { from: number; to?: number }[]): void;
}
