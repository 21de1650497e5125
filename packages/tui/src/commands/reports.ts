import { type AgentSummary, totalTokens } from "@covey/contracts";
import { formatCost, formatTokens, plural } from "@covey/services";
import type { Chat } from "../chat/chat.js";
import { BOLD, brief, DIM, type Line } from "../text/line.js";
import { table } from "../text/table.js";
import { paragraph } from "../text/wrap.js";

export function showCost({ session, watch, dialogs }: Chat): Promise<void> {
  const kindOf = ({ parentId, type }: AgentSummary): string => (parentId ? type : "main");
  const kinds = [...new Set(watch.agents.map(kindOf))];
  const rows = kinds.map((kind) =>
    costRow(
      kind,
      watch.agents.filter((agent) => kindOf(agent) === kind),
    ),
  );
  const { usage, savedUsd, contextSavedTokens } = session.totals();
  const notes = [
    `Input ${formatTokens(usage.input)}, output ${formatTokens(usage.output)}, cache read ${formatTokens(usage.cacheRead)}, cache written ${formatTokens(usage.cacheWrite)}.`,
    savedUsd > 0 && `The cache saved ${formatCost(savedUsd)}.`,
    contextSavedTokens > 0 && `Children kept ${formatTokens(contextSavedTokens)} tokens out of their parents' context.`,
  ];
  const cells = [...rows, costRow("total", watch.agents)];
  const header = ["kind", "agents", "tokens", "cost"].map((text) => [brief(text, BOLD)]);
  return dialogs.show({
    title: "Cost of this session",
    body: (width) => [
      ...table(header, cells, width, [null, "right", "right", "right"]),
      [],
      ...paragraph(notes.filter(Boolean).join("\n"), width, DIM),
    ],
  });
}

function costRow(name: string, agents: readonly AgentSummary[]): Line[] {
  const sum = (of: (agent: AgentSummary) => number): number => agents.reduce((total, agent) => total + of(agent), 0);
  const cost = agents.some(({ costUsd }) => costUsd === null) ? null : sum(({ costUsd }) => costUsd ?? 0);
  const tokens = sum(({ usage }) => totalTokens(usage));
  return [name, String(agents.length), formatTokens(tokens), formatCost(cost)].map((text) => [brief(text)]);
}

export function showServers({ session, dialogs }: Chat): Promise<void> {
  const lines = session
    .describe()
    .mcpServers.map(({ name, status, tools, error }) =>
      status === "connected" ? `✓ ${name}: ${plural(tools, "tool")}` : `✗ ${name}: ${error ?? status}`,
    );
  const text = lines.join("\n") || "None is set up. Add one to .mcp.json, or pass --mcp-config.";
  return dialogs.show({ title: "MCP servers", body: (width) => paragraph(text, width) });
}
