import { type AgentSummary, addUsage, modelName, NO_USAGE, type Store, type Totals } from "@covey/contracts";
import { estimateText, receiptOf } from "@covey/internal";
import type { LiveAgent } from "../kernel/agent.js";
import { fold } from "../kernel/fold.js";
import { isRunning, type State } from "../kernel/state.js";
import { isBackground, PROGRESS } from "./tasks/notes.js";

export function summaryOf({
  id,
  depth,
  state,
  activity,
}: Pick<LiveAgent, "id" | "depth" | "state" | "activity">): AgentSummary {
  const { spec, outcome } = state;
  const running = isRunning(state);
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
    status: running ? "running" : (outcome?.status ?? "completed"),
    activity: running ? activity : undefined,
    background: isBackground(state),
    outcome,
    ...(outcome && state.parentId !== null && { receipt: receiptOf(outcome) }),
    lastCall: state.lastCall,
    progress: PROGRESS.get({ state }),
    toolUses: state.toolUses,
    usage: state.usage,
    costUsd: state.costUsd,
    savedUsd: state.savedUsd,
    contextTokens: state.contextTokens,
    contextSavedTokens: contextSaved(state),
    createdAt: state.createdAt,
    elapsedMs: state.elapsedMs,
    runningSince: state.runningSince,
  };
}

function contextSaved({ parentId, workedTokens, outcome }: State): number {
  return parentId === null ? 0 : Math.max(0, workedTokens - estimateText(outcome?.text ?? ""));
}

export function totalsOf(agents: Iterable<AgentSummary>): Totals {
  const totals: Totals = { usage: NO_USAGE, costUsd: 0, savedUsd: 0, contextSavedTokens: 0 };
  for (const agent of agents) {
    totals.usage = addUsage(totals.usage, agent.usage);
    totals.costUsd = totals.costUsd === null || agent.costUsd === null ? null : totals.costUsd + agent.costUsd;
    totals.savedUsd += agent.savedUsd;
    totals.contextSavedTokens += agent.contextSavedTokens;
  }
  return totals;
}

/** A stored session's agents, the root first. It takes no lease, so the session may be live. */
export async function readTree(store: Store, sessionId: string): Promise<AgentSummary[]> {
  const summaries = new Map<string | null, AgentSummary>();
  for (const id of await store.agentIds(sessionId)) {
    const state = fold(await store.read(sessionId, id));
    const depth = (summaries.get(state.parentId)?.depth ?? -1) + 1;
    summaries.set(id, summaryOf({ id, depth, state, activity: undefined }));
  }
  return [...summaries.values()];
}
