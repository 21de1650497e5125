import { drawField } from "../dialogs/text-prompt.js";
import { beside, type Frame } from "../terminal/terminal.js";
import { DIM, type Line, oneLineSpan, span, truncate } from "../text/line.js";
import { paragraph, wrap } from "../text/wrap.js";
import { agentFigures, agentTitle } from "../transcript/agent-lines.js";
import { SHELL_STYLE } from "../transcript/call-lines.js";
import { changeDetails } from "../transcript/change-lines.js";
import { fitHeight, stack } from "../views/canvas.js";
import type { Chat } from "./chat.js";
import { isApprovalFocused } from "./key-map.js";
import { activityLines, SPIN_MS, statusLine, suggestionLines } from "./status-lines.js";
import { windowTitle } from "./title.js";

/** In a narrower window, the tree takes the transcript's place while it has the focus. */
const MIN_WIDTH_FOR_SIDEBAR = 76;
/** In a narrower window, children that are long done give their room to the conversation. */
const MIN_WIDTH_FOR_OLD_CHILDREN = 160;
/** A pause may last hours, and shows a countdown in place of the spinner. */
const COUNTDOWN_MS = 1000;
/** Above a child's transcript. Its diff lists them all. */
const MOST_FILES = 4;
const SHELL_HINT = "  Runs in your shell, unasked. The agent sees what it prints.";
const NOTICE = { color: "yellow" };

export function drawChat(chat: Chat, width: number, height: number): Frame {
  const bottom = drawBottom(chat, width, height);
  const room = height - bottom.rows.length;
  if (isMoving(chat)) chat.context.screen.frames.after(chat.client.state.pause ? COUNTDOWN_MS : SPIN_MS);
  chat.context.screen.terminal.setTitle(windowTitle(chat));
  return stack(room > 0 ? drawPanes(chat, width, room) : undefined, bottom);
}

/** A tree that only waits for the person needs no timer. */
function isMoving({ sessionView, approvals, landing, working, client }: Chat): boolean {
  if ((landing || working || client.state.shell) && !approvals.dialog) return true;
  return sessionView.agents.some(
    ({ status, activity }) => status === "running" && (!approvals.dialog || activity === "working"),
  );
}

function drawPanes(chat: Chat, width: number, height: number): Frame {
  const { canvas } = chat.context.screen;
  const isFocused = chat.focus === "children" && !chat.isAnswering;
  const side = sidebarWidth(chat, width);
  const mainWidth = side > 0 ? width - side - 1 : width;
  const left = mainWidth > 0 ? transcriptRows(chat, mainWidth, height) : [];
  const right = side > 0 ? chat.children.rows(side - 2, height, isFocused || chat.opened !== undefined) : [];
  chat.childAt = (row, column) => (column < width - side ? left : right)[row]?.childId;

  const main = fitHeight(
    canvas.lines(
      "transcript",
      left.map(({ line }) => line),
      mainWidth,
    ),
    height,
  );
  if (side === 0) return main;
  const sidebar = canvas.sidebar(
    right.map(({ line }) => line),
    side,
    height,
    isFocused,
  );
  return { rows: main.rows.map((row, at) => beside(row, width - side, sidebar.rows[at] ?? "")) };
}

function sidebarWidth(chat: Chat, width: number): number {
  const isChoosing = chat.focus === "children" && !chat.opened;
  if (width < MIN_WIDTH_FOR_SIDEBAR) return isChoosing ? width : 0;
  chat.showsSidebar = chat.sidebarChoice ?? (width >= MIN_WIDTH_FOR_OLD_CHILDREN || hasRecentChildren(chat));
  if (chat.children.isEmpty || !(chat.showsSidebar || isChoosing)) return 0;
  return Math.max(36, Math.min(56, Math.floor(width / 3)));
}

/** Whether a child is at work, or has been since the person's latest prompt and the root's latest edit, whose diff needs the width. */
function hasRecentChildren({ sessionView, opened, promptedAt }: Chat): boolean {
  const children = sessionView.agents.slice(1);
  if (opened || children.some(({ status }) => status === "running")) return true;
  if (children.length === 0) return false;
  const edit = sessionView
    .transcript(sessionView.rootId)
    .items.findLast((item) => item.kind === "call" && ["Edit", "Write"].includes(item.call.name));
  const since = Math.max(promptedAt, edit?.kind === "call" ? edit.at : 0);
  return children.some((agent) => sessionView.endedAt(agent) >= since);
}

function transcriptRows(chat: Chat, width: number, height: number): { line: Line; childId?: string }[] {
  const view = chat.opened ?? chat.main;
  const head = openedHeading(chat, width).slice(0, height - 1);
  const shell = chat.opened ? undefined : chat.client.state.shell;
  const rows = view.rows({ width, expanded: chat.expanded }, height - head.length, shell);
  return [...head.map((line) => ({ line })), ...rows];
}

function openedHeading({ opened, sessionView }: Chat, width: number): Line[] {
  const agent = opened && sessionView.agent(opened.agentId);
  if (!agent) return [];
  const facts = [...agentFigures(agent, sessionView, " tokens"), sessionView.action(agent), agent.model];
  const worktree = sessionView.worktree(agent);
  return [
    truncate(agentTitle(agent, worktree), width),
    truncate([oneLineSpan(facts.join(" · "), DIM)], width),
    ...changeDetails(agent, worktree, width, MOST_FILES),
    [span("─".repeat(width), DIM)],
  ];
}

function drawBottom(chat: Chat, width: number, height: number): Frame {
  const { canvas } = chat.context.screen;
  const note = chat.statusMessage ?? scrollNote(chat);
  const notes = note ? wrap([oneLineSpan(note, NOTICE)], width).slice(0, 2) : [];
  const status = canvas.lines("status", [...notes, statusLine(chat, width)], width);
  const room = height - status.rows.length;
  const dialog = chat.dialogs.current;
  if (dialog) return stack(canvas.dialog(dialog, "cyan", width, room), status);

  const approval = chat.approvals.dialog;
  const hasKeys = isApprovalFocused(chat);
  const input = hasKeys ? undefined : drawInput(chat, width, height);
  if (!approval) {
    const activity = activityLines(chat, width, height < 30 ? 1 : 5);
    return stack(canvas.lines("activity", [[], ...activity], width), input, status);
  }
  const queued = chat.client.state.approvals.length - 1;
  const hints = [queued > 0 && `${queued} more waiting`, !hasKeys && "tab to answer"].filter(Boolean).join(" · ");
  const hint = canvas.lines("activity", hints ? paragraph(hints, width, NOTICE) : [], width);
  // While the tree has the focus, the approval takes only half of the screen.
  const share =
    chat.focus === "children" && !hasKeys
      ? Math.floor(height / 2)
      : room - hint.rows.length - (input?.rows.length ?? 0);
  const panel = canvas.dialog(approval, hasKeys ? "yellow" : "gray", width, share);
  return stack(hasKeys ? panel : { rows: panel.rows }, hint, input, status);
}

function scrollNote({ opened, main }: Chat): string | undefined {
  return (opened ?? main).viewport.isFollowing ? undefined : "Scrolled back · pgdn or ctrl+end for the latest";
}

function changeHints({ children: { selected } }: Chat): string[] {
  if (selected?.outcome?.facts?.worktreePath) return ["d diff · l land · L land all · X discard · u undo"];
  return selected?.receipt?.files.length ? ["d diff · u undo"] : [];
}

function drawInput(chat: Chat, width: number, height: number): Frame {
  const { canvas } = chat.context.screen;
  if (chat.focus === "children") {
    const moves = chat.opened ? "↑↓ scroll · ←→ switch" : "↑↓ choose · enter open";
    const hints = [`${moves} · m message · x stop · b background · esc back`, ...changeHints(chat)];
    return canvas.input({ lines: hints.flatMap((hint) => paragraph(hint, width, DIM)) }, width);
  }
  const placeholder = `${chat.isBusy ? "Type to steer" : "Give a task"} · ${chat.children.isEmpty ? "" : "tab agents · "}@ files · ! shell · /help`;
  const most = Math.max(1, Math.floor(height / 3));
  const isShell = chat.composer.isShellCommand;
  const field = canvas.input(
    drawField(chat.composer.draft, placeholder, width, most, isShell ? SHELL_STYLE : undefined),
    width,
  );
  if (isShell)
    return stack(
      field,
      canvas.lines("suggestions", [truncate([span(SHELL_HINT, { color: SHELL_STYLE.color })], width)], width),
    );
  return stack(field, canvas.lines("suggestions", suggestionLines(chat, width, Math.min(most, 10)), width));
}
