import { type AgentSummary, type Store, totalTokens } from "@covey/contracts";
import { formatCost, formatDuration, formatTime, formatTokens } from "@covey/internal";
import type { SessionOverview } from "../overview.js";
import { storedStatus } from "../resume.js";
import { transcriptOf } from "../transcript.js";
import { childrenByParent, treeRows } from "../tree.js";
import { type Html, html } from "./html.js";
import { STYLE } from "./style.js";
import { type TimelineRow, timeline } from "./timeline.js";
import { transcript } from "./transcript.js";

/** Whatever a transcript holds, the page runs no script and fetches nothing. */
const POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";

/** One self-contained page, in pieces, so that only one agent's log is in memory at a time. */
export async function* sessionPage(store: Store, overview: SessionOverview): AsyncGenerator<string> {
  const { session, agents, spans } = overview;
  const inTreeOrder = [...agents.slice(0, 1), ...treeRows(agents).map(({ agent }) => agent)];
  const rows = inTreeOrder.map((agent) => ({
    agent,
    status: storedStatus(agent, session),
    spans: spans.get(agent.id) ?? [],
  }));

  yield html`${opening(overview)}${timeline(rows, overview)}<h2>Transcripts</h2>`.source;
  const below = childrenByParent(agents);
  for (const row of rows) {
    const items = transcriptOf(await store.read(session.id, row.agent.id));
    yield section(row, transcript(items, below.get(row.agent.id) ?? [])).source;
  }
  yield "</body></html>\n";
}

function opening({ session, agents, totals, durationMs }: SessionOverview): Html {
  const title = session.title || "Session";
  const figures = {
    Children: Math.max(0, agents.length - 1),
    Time: formatDuration(durationMs),
    Tokens: formatTokens(totalTokens(totals.usage)),
    Cost: formatCost(totals.costUsd),
    "Context saved": formatTokens(totals.contextSavedTokens),
  };
  return html`<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>${STYLE}</head><body>
<h1>${title}</h1>
<div class="faint">${formatTime(session.createdAt)} · ${session.cwd} · ${session.id}${session.live && " · live"}</div>
<dl class="totals">${Object.entries(figures).map(([name, value]) => html`<div><dt>${name}</dt><dd>${value}</dd></div>`)}</dl>`;
}

function section({ agent, status }: TimelineRow, body: Html): Html {
  // The target of links lies inside, so that following one opens the section.
  return html`
<details class="agent"${agent.parentId === null && html` open`}><summary><b>${agent.type}</b> ${agent.description}
<span class="${status}">${status}</span></summary><div id="agent-${agent.id}" class="faint">${facts(agent)}</div>${body}</details>`;
}

function facts({ id, name, model, background, type }: AgentSummary): string {
  const fork = type === "fork" && "starts from its parent's conversation";
  return [id, name, model, background && "in the background", fork].filter(Boolean).join(" · ");
}
