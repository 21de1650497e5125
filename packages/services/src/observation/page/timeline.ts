import { type AgentSummary, totalTokens } from "@covey/contracts";
import { formatCost, formatDuration, formatTokens } from "@covey/internal";
import type { SessionOverview } from "../overview.js";
import type { Span } from "../spans.js";
import { type Html, html } from "./html.js";

export interface TimelineRow {
  agent: AgentSummary;
  status: string;
  spans: Span[];
}

/** A row for each agent, with its figures and a bar for each of its runs. */
export function timeline(rows: readonly TimelineRow[], { busy, durationMs }: SessionOverview): Html {
  // Time in which no agent ran is left out, or a session resumed the next day would be two slivers.
  const busyBefore = (at: number): number =>
    busy.reduce((sum, { from, to }) => sum + Math.max(0, Math.min(at, to) - from), 0);
  const percent = (ms: number): string => `${((ms / (durationMs || 1)) * 100).toFixed(2)}%`;
  const bar = ({ from, to }: Span): Html =>
    html`<i style="left:${percent(busyBefore(from))};width:${percent(to - from)}" title="${formatDuration(to - from)}"></i>`;

  return html`
<h2>Timeline</h2><div class="timeline"><table>
<tr><th>Agent</th><th>Status</th><th class="axis">0s<span>${formatDuration(durationMs)}</span></th>
${["Time", "Tokens", "Cost", "Context saved"].map((name) => html`<th class="number">${name}</th>`)}</tr>
${rows.map((each) => row(each, each.spans.map(bar)))}</table></div>`;
}

function row({ agent, status }: TimelineRow, bars: Html[]): Html {
  const figures = [
    formatDuration(agent.elapsedMs),
    formatTokens(totalTokens(agent.usage)),
    formatCost(agent.costUsd),
    agent.parentId === null ? "" : formatTokens(agent.contextSavedTokens),
  ];
  return html`
<tr><td style="padding-left:${0.6 + agent.depth}rem"><a href="#agent-${agent.id}" title="${agent.description}"><b>${agent.type}</b> ${agent.description}</a></td>
<td class="${status}">${status}</td><td class="${status}"><div class="track">${bars}</div></td>
${figures.map((figure) => html`<td class="number">${figure}</td>`)}</tr>`;
}
