import { type BatchCounts, type PermissionMode, toolInputs, type UsagePause } from "@covey/contracts";
import { formatCost, formatReset, formatTokens, plural } from "@covey/internal";
import { windowStart } from "../dialogs/dialog.js";
import {
  ACCENT,
  DIM,
  justify,
  type Line,
  oneLineSpan,
  pad,
  prefixLines,
  type Style,
  span,
  textWidth,
  truncate,
  widthOf,
} from "../text/line.js";
import { paragraph } from "../text/wrap.js";
import { formatSeconds } from "../transcript/agent-lines.js";
import { todoLines } from "../transcript/call-lines.js";
import type { Chat } from "./chat.js";
import { awaitedChildren } from "./child-actions.js";

export const SPIN_MS = 200;
const BAR_WIDTH = 12;
/** Of the size at which the conversation is compacted. */
const NEARLY_FULL = 0.8;
const SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const PAUSED: Style = { color: "yellow" };
const TONES = { info: DIM, success: { color: "green" }, warning: PAUSED, error: { color: "red" } } as const;
const MODES: Record<PermissionMode, Style> = {
  default: DIM,
  acceptEdits: { color: "magenta" },
  plan: { color: "cyan" },
  auto: { color: "yellow" },
  bypassPermissions: { color: "red", bold: true },
};

/** Mode, model, branch, context used and cost. In a narrow window the provider's name is left out first. */
export function statusLine(chat: Chat, width: number): Line {
  const { model, mode, statusItems = [] } = chat.client.state;
  const tokens = chat.sessionView.root.contextTokens || (chat.usage?.used ?? 0);
  const used = chat.usage ? `${Math.round((100 * tokens) / chat.usage.window)}%` : formatTokens(tokens);
  const isNearlyFull = chat.usage && tokens > NEARLY_FULL * chat.usage.compactsAt;
  const right = [
    span(`${used} ${width < 60 ? "ctx" : "context"}`, isNearlyFull ? PAUSED : DIM),
    span(` · ${formatCost(chat.client.state.totals.costUsd)}`, DIM),
  ];
  const branch = chat.branch ? [span(" · ", DIM), oneLineSpan(chat.branch, DIM)] : [];
  const items = statusItems.flatMap(({ text, tone }) => [span(" · ", DIM), oneLineSpan(text, TONES[tone])]);
  const left = (name: string): Line => [
    span(mode, MODES[mode]),
    span(" · ", DIM),
    oneLineSpan(name, DIM),
    ...branch,
    ...items,
  ];
  const fits = widthOf([...left(model), ...right]) < width;
  return justify(left(fits ? model : model.slice(model.indexOf("/") + 1)), right, width);
}

/** What is going on, above the input: the turn, a batch, a landing, and what is left of the to-do list. */
export function activityLines(chat: Chat, width: number, mostTodos: number): Line[] {
  const { sessionView } = chat;
  const spinner = span(`${SPINNER[Math.floor(Date.now() / SPIN_MS) % SPINNER.length]} `, ACCENT);
  const row = (what: string, rest: string): Line => {
    const tail = span(` · ${rest}`, DIM);
    return truncate(
      [spinner, ...truncate([oneLineSpan(what)], Math.max(16, width - 2 - textWidth(tail.text))), tail],
      width,
    );
  };
  const running = sessionView.agents.filter(({ status, parentId }) => parentId && status === "running").length;
  const jobs = chat.client.state.jobs.length;
  const lines: Line[] = [];
  const { pause, batch } = chat.client.state;
  if (pause) lines.push(...pauseLines(pause, chat.isBusy, width));
  else if (chat.isBusy) {
    const what = sessionView.root.status === "running" ? sessionView.action(sessionView.root) : "starting";
    const keys = chat.focus === "input" ? ["esc to interrupt"] : [];
    if (width >= 80 && awaitedChildren(chat).length > 0) keys.push("ctrl+b to background");
    const time = formatSeconds(Date.now() - (sessionView.root.runningSince ?? Date.now()));
    lines.push(row(what, [time, ...keys].join(" · ")));
  } else if (running + jobs > 0 && !batch && !chat.landing) {
    const counts = [running > 0 && plural(running, "agent"), jobs > 0 && plural(jobs, "command")].filter(Boolean);
    lines.push(truncate([span(`● ${counts.join(" and ")} in the background · /tasks`, DIM)], width));
  }
  if (chat.working) lines.push(row(chat.working, "esc to stop"));
  if (chat.client.state.shell) lines.push(row("your command", "esc to stop"));
  if (batch) lines.push(row(progressBar(batch), "esc to stop"));
  if (chat.landing) lines.push(row(`Landing: ${chat.landing}`, "esc to stop"));
  return chat.isBusy ? [...lines, ...openTodos(chat, width, mostTodos)] : lines;
}

function pauseLines({ provider, resetsAt, waiting }: UsagePause, isBusy: boolean, width: number): Line[] {
  const reset =
    resetsAt === undefined ? "no reset time given" : `${waiting ? "goes on" : "resets"} ${formatReset(resetsAt)}`;
  const ways = ["/retry to try now", "/model to switch", ...(isBusy ? ["esc to interrupt"] : [])];
  return prefixLines(span("‖ ", PAUSED), [
    ...paragraph(`Usage limit of ${provider} · ${reset}`, width - 2, PAUSED),
    ...paragraph(ways.join(" · "), width - 2, DIM),
  ]);
}

function progressBar({ total, completed, failed }: BatchCounts): string {
  const bar = "█".repeat(Math.floor((BAR_WIDTH * (completed + failed)) / total)).padEnd(BAR_WIDTH, "░");
  return `batch ${bar} ${completed + failed}/${total}${failed > 0 ? `, ${failed} failed` : ""}`;
}

function openTodos({ sessionView }: Chat, width: number, most: number): Line[] {
  const { items } = sessionView.transcript(sessionView.rootId);
  // While the list is the last thing in the conversation, it stands just above.
  const latest = items.findLast((item) => item.kind !== "call" || !["Agent", "Task"].includes(item.call.name));
  if (latest?.kind === "call" && latest.call.name === "TodoWrite") return [];
  const { todos = [] } =
    toolInputs.TodoWrite.safeParse({ todos: sessionView.transcript(sessionView.rootId).note("todos") }).data ?? {};
  return prefixLines(
    span("  "),
    todoLines(
      ["in_progress", "pending"].flatMap((wanted) => todos.filter(({ status }) => status === wanted)).slice(0, most),
      width - 2,
    ),
  );
}

export function suggestionLines({ composer: { suggestions, selected } }: Chat, width: number, most: number): Line[] {
  const start = windowStart(selected, suggestions.length, most);
  const shown = suggestions.slice(start, start + most);
  const labelWidth = Math.min(width - 2, Math.max(...shown.map(({ label }) => widthOf([oneLineSpan(label)]))));
  return shown.map(({ label, detail }, index) => {
    const isSelected = start + index === selected;
    const name = pad([oneLineSpan(label, isSelected ? { ...ACCENT, bold: true } : {})], labelWidth);
    return truncate(
      [span(isSelected ? "❯ " : "  ", ACCENT), ...name, ...(detail ? [span("  "), oneLineSpan(detail, DIM)] : [])],
      width,
    );
  });
}
