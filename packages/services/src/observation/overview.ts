import type { AgentSummary, SessionInfo, Store, Totals } from "@covey/contracts";
import { readTree, totalsOf } from "@covey/core";
import { openSpillFile } from "@covey/internal/spill-file";
import { merged, type Span } from "./spans.js";

export interface SessionOverview {
  session: SessionInfo;
  /** The root, then the others in order of creation. A run that has not ended is counted in `elapsedMs`. */
  agents: AgentSummary[];
  totals: Totals;
  /** Each agent's runs, by its id. */
  spans: Map<string, Span[]>;
  /** When any agent was at work, and for how long in all. */
  busy: Span[];
  durationMs: number;
}

/**
 * A stored session's tree. It takes no lease and writes nothing, so the session may be live.
 * `onAgent` is the cheap place to read every outcome of a very large one.
 */
export async function readOverview(
  store: Store,
  session: SessionInfo,
  onAgent?: (agent: AgentSummary) => void,
): Promise<SessionOverview> {
  // If no process holds the session, nothing has run since its last entry.
  const asOf = session.live ? Date.now() : session.updatedAt;
  const spans = new Map<string, Span[]>();
  const stored = await readTree(store, session.id, {
    spill: openSpillFile(),
    onAgent,
    onSpans: (id, own) =>
      spans.set(
        id,
        own.map(({ from, to = Math.max(from, asOf) }) => ({ from, to })),
      ),
  });
  const agents = stored.map((summary) => {
    if (summary.runningSince === undefined) return summary;
    const { runningSince, ...agent } = summary;
    return { ...agent, elapsedMs: agent.elapsedMs + Math.max(0, asOf - runningSince) };
  });
  const busy = merged([...spans.values()].flat());
  const durationMs = busy.reduce((sum, { from, to }) => sum + to - from, 0);
  return { session, agents, totals: totalsOf(agents), spans, busy, durationMs };
}
