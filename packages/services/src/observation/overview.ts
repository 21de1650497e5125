import type { AgentSummary, SessionInfo, Store, Totals } from "@covey/contracts";
import { readTree, totalsOf } from "@covey/core";

export interface SessionOverview {
  session: SessionInfo;
  /** The root, then the others in order of creation. A run that has not ended is counted up to `asOf`. */
  agents: AgentSummary[];
  totals: Totals;
  /** Now for a live session; else its last entry, since nothing has run from then on. */
  asOf: number;
}

/** A stored session's tree. It takes no lease and writes nothing, so the session may be live. */
export async function readOverview(store: Store, session: SessionInfo): Promise<SessionOverview> {
  const stored = await readTree(store, session.id);
  const asOf = session.live ? Date.now() : session.updatedAt;
  const agents = stored.map(({ runningSince = asOf, ...agent }) => ({
    ...agent,
    elapsedMs: agent.elapsedMs + Math.max(0, asOf - runningSince),
  }));
  return { session, agents, totals: totalsOf(agents), asOf };
}
