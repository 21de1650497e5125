import type { AgentSummary } from "@covey/contracts";

/** The agents below the root, each after its parent, with the lines that join it to the tree. */
export function treeRows(agents: readonly AgentSummary[]): { agent: AgentSummary; prefix: string }[] {
  const children = childrenByParent(agents);
  const below = ({ id }: AgentSummary, indent: string): { agent: AgentSummary; prefix: string }[] =>
    (children.get(id) ?? []).flatMap((agent, index, siblings) => {
      const isLast = index === siblings.length - 1;
      return [{ agent, prefix: indent + (isLast ? "└─ " : "├─ ") }, ...below(agent, indent + (isLast ? "   " : "│  "))];
    });
  return (children.get(null) ?? []).flatMap((root) => below(root, ""));
}

export function childrenByParent(agents: readonly AgentSummary[]): Map<string | null, AgentSummary[]> {
  const children = new Map<string | null, AgentSummary[]>();
  for (const agent of agents) {
    if (!children.get(agent.parentId)?.push(agent)) children.set(agent.parentId, [agent]);
  }
  return children;
}
