import { type AgentSummary, type Block, type Outcome, type ReplyPart, totalTokens } from "@covey/contracts";
import { formatCall, formatCost, formatTokens } from "@covey/internal";
import type { TranscriptItem } from "../transcript.js";
import { type Html, html } from "./html.js";

const MAIL_LABELS = { prompt: "Prompt", notice: "Notification", report: "Message from a child", reminder: "Reminder" };
const STANDING_LABELS = { current: "", rewound: "rewound", waiting: "not yet seen" };

/** What is known of an agent's calls, by their ids. */
interface Calls {
  labels: Map<string, string>;
  children: Map<string | undefined, AgentSummary>;
}

export function transcript(items: readonly TranscriptItem[], children: readonly AgentSummary[]): Html {
  const calls: Calls = { labels: new Map(), children: new Map(children.map((child) => [child.callId, child])) };
  return html`${items.map(
    (item) => html`\n<div class="item ${item.entry.type} ${item.standing}">${content(item, calls)}</div>`,
  )}`;
}

function content({ entry, at, standing }: TranscriptItem, calls: Calls): Html {
  const heading = (name: string, ...notes: string[]): Html => {
    const time = new Date(at).toTimeString().slice(0, 8);
    return html`<h3>${name} <span class="faint">${[time, ...notes, STANDING_LABELS[standing]].filter(Boolean).join(" · ")}</span></h3>`;
  };
  switch (entry.type) {
    case "mail":
      return html`${heading(MAIL_LABELS[entry.mail.kind])}${entry.mail.content.map((each) => block(each, "prose"))}`;
    case "reply": {
      const spent = [`${formatTokens(totalTokens(entry.usage))} tokens`, formatCost(entry.costUsd)];
      return html`${heading("Reply", ...spent)}${entry.parts.map((each) => part(each, calls))}`;
    }
    case "result": {
      const kind = entry.isError ? html`<span class="failed">Error</span>` : "Result";
      const summary = html`${kind} <span class="faint">${calls.labels.get(entry.callId)}</span>`;
      return folded(summary, html`${entry.content.map((each) => block(each, "code"))}`);
    }
    case "compacted":
      return html`${heading("Context was compacted")}${entry.summary && folded("Summary", html`<pre>${entry.summary.text}</pre>`)}`;
    case "settled":
      return html`${heading(`Run ended: ${entry.outcome.status}`)}${ending(entry.outcome)}`;
    case "rewound":
      return heading("The conversation was rewound");
  }
}

function part(each: ReplyPart, calls: Calls): Html {
  if (each.type === "text") return block(each, "prose");
  if (each.type === "reasoning") return html`${each.text && folded("Reasoning", html`<pre>${each.text}</pre>`)}`;
  const label = formatCall(each);
  calls.labels.set(each.id, label);
  const child = calls.children.get(each.id);
  const link = child && html` <a class="running" href="#agent-${child.id}">→ transcript</a>`;
  return folded(html`${label}${link}`, html`<pre>${each.malformed ?? JSON.stringify(each.input, null, 2)}</pre>`);
}

function block(each: Block, style: "prose" | "code"): Html {
  if (each.type === "image") return html`<img alt="image" src="data:${each.mediaType};base64,${each.data}">`;
  return style === "code" ? html`<pre>${each.text}</pre>` : html`<div class="prose">${each.text}</div>`;
}

function ending({ cause, warnings = [], facts = {} }: Outcome): Html {
  const lines = [cause?.message, ...warnings, ...Object.entries(facts).map(([name, value]) => `${name}: ${value}`)];
  return html`${lines.map((line) => line && html`<div class="prose">${line}</div>`)}`;
}

function folded(summary: Html | string, body: Html): Html {
  return html`<details><summary>${summary}</summary>${body}</details>`;
}
