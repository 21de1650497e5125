import type { PermissionMode } from "@covey/contracts";
import { formatCost, formatTokens, plural } from "@covey/services";
import { windowStart } from "../dialogs/dialog.js";
import {
  ACCENT,
  brief,
  DIM,
  hang,
  type Line,
  pad,
  type Style,
  span,
  spread,
  textWidth,
  truncate,
  widthOf,
} from "../text/line.js";
import { clock } from "../transcript/agent-lines.js";
import { todoLines } from "../transcript/call-lines.js";
import type { Chat } from "./chat.js";
import { awaitedChildren } from "./child-actions.js";

export const SPIN_MS = 200;
const SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const MODES: Record<PermissionMode, Style> = {
  default: DIM,
  acceptEdits: { color: "magenta" },
  plan: { color: "cyan" },
  auto: { color: "yellow" },
  bypassPermissions: { color: "red", bold: true },
};

/** Mode, model, context used and cost. In a narrow window the model's name gives way first. */
export function statusLine(chat: Chat, width: number): Line {
  const { model, mode } = chat.session.describe();
  const { contextTokens } = chat.watch.root;
  const used = chat.contextWindow
    ? `${Math.round((100 * contextTokens) / chat.contextWindow)}%`
    : formatTokens(contextTokens);
  const right = [span(`${used} ${width < 60 ? "ctx" : "context"} · ${formatCost(chat.session.totals().costUsd)}`, DIM)];
  const left = (name: string): Line => [span(mode, MODES[mode]), span(" · ", DIM), brief(name, DIM)];
  const fits = widthOf([...left(model), ...right]) < width;
  return spread(left(fits ? model : model.slice(model.indexOf("/") + 1)), right, width);
}

/** What is going on, above the input: the turn, a batch, and what is left of the to-do list. */
export function activityLines(chat: Chat, width: number, mostTodos: number): Line[] {
  const { watch, batch } = chat;
  const spinner = span(`${SPINNER[Math.floor(Date.now() / SPIN_MS) % SPINNER.length]} `, ACCENT);
  const row = (what: string, rest: string): Line => {
    const tail = span(` · ${rest}`, DIM);
    return truncate([spinner, ...truncate([brief(what)], Math.max(16, width - 2 - textWidth(tail.text))), tail], width);
  };
  const running = watch.agents.filter(({ status, parentId }) => parentId && status === "running").length;
  const jobs = chat.session.jobs().length;
  const lines: Line[] = [];
  if (chat.isBusy) {
    const what = watch.root.status === "running" ? watch.action(watch.root) : "starting";
    const keys = chat.focus === "input" ? ["esc to interrupt"] : [];
    if (width >= 80 && awaitedChildren(chat).length > 0) keys.push("ctrl+b to background");
    const time = clock(Date.now() - (watch.root.runningSince ?? Date.now()));
    lines.push(row(what, [time, ...keys].join(" · ")));
  } else if (running + jobs > 0 && !batch) {
    const counts = [running > 0 && plural(running, "agent"), jobs > 0 && plural(jobs, "command")].filter(Boolean);
    lines.push(truncate([span(`● ${counts.join(" and ")} in the background · /tasks`, DIM)], width));
  }
  if (batch) lines.push(row(batch.progress, "esc to stop"));
  return chat.isBusy ? [...lines, ...openTodos(chat, width, mostTodos)] : lines;
}

function openTodos({ watch }: Chat, width: number, most: number): Line[] {
  const lines = todoLines(watch.transcript(watch.rootId).note("todos"), width - 2);
  return hang(span("  "), lines.filter(([mark]) => mark?.text !== "[x] ").slice(0, most));
}

export function suggestionLines({ composer: { suggestions, selected } }: Chat, width: number, most: number): Line[] {
  const start = windowStart(selected, suggestions.length, most);
  const shown = suggestions.slice(start, start + most);
  const labelWidth = Math.min(width - 2, Math.max(...shown.map(({ label }) => widthOf([brief(label)]))));
  return shown.map(({ label, detail }, index) => {
    const isSelected = start + index === selected;
    const name = pad([brief(label, isSelected ? { ...ACCENT, bold: true } : {})], labelWidth);
    return truncate(
      [span(isSelected ? "❯ " : "  ", ACCENT), ...name, ...(detail ? [span("  "), brief(detail, DIM)] : [])],
      width,
    );
  });
}
