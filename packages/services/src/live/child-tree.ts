import type { AgentSummary } from "@covey/contracts";

export const ENDED_PAGE = 20;
export const MAX_ENDED = 100;

export interface ChildRow {
  agent: AgentSummary;
  /** For each level from 2 down to its own, whether the agent at that level has a later sibling. */
  branches: readonly boolean[];
}

/**
 * The running children and the last `ended` of the others, each under its ancestors, in order of creation.
 * `agents` has parents before children, and `endedAt` ranks those that ended.
 */
export function childTree(
  agents: readonly AgentSummary[],
  ended: number,
  endedAt: (agent: AgentSummary) => number,
): { rows: ChildRow[]; hidden: number } {
  const children = agents.filter(({ parentId }) => parentId !== null);
  const finished = children.filter(({ status }) => status !== "running").sort((a, b) => endedAt(a) - endedAt(b));
  const recent = finished.slice(Math.max(0, finished.length - ended));
  const shown = new Set<string | null>(recent.map(({ id }) => id));
  const below = new Map<string | null, AgentSummary[]>();
  for (const agent of children.toReversed()) {
    if (agent.status !== "running" && !shown.has(agent.id)) continue;
    shown.add(agent.parentId);
    const siblings = below.get(agent.parentId) ?? [];
    siblings.push(agent);
    below.set(agent.parentId, siblings);
  }
  const rowsUnder = (id: string | null, above: readonly boolean[]): ChildRow[] =>
    (below.get(id) ?? []).toReversed().flatMap((agent, index, siblings) => {
      const branches = agent.depth > 1 ? [...above, index < siblings.length - 1] : [];
      return [{ agent, branches }, ...rowsUnder(agent.id, branches)];
    });
  const rows = rowsUnder(agents[0]?.id ?? null, []);
  return { rows, hidden: children.length - rows.length };
}
