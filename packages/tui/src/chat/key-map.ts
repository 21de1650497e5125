import { decodeText, PERMISSION_MODES } from "@covey/contracts";
import { editExternally } from "../terminal/external-editor.js";
import type { Key } from "../terminal/keys.js";
import type { Viewport } from "../transcript/viewport.js";
import type { Chat } from "./chat.js";
import { backgroundAll, backgroundChild, messageChild, stopChild } from "./child-actions.js";

type Bindings = Readonly<Record<string, (chat: Chat) => unknown>>;

const AGAIN_TO_LEAVE = "Press ctrl+c again to leave.";
const WHEEL_LINES = 3;

export function handleKey(chat: Chat, key: Key): void {
  const isLeaving = chat.statusMessage === AGAIN_TO_LEAVE && key.name === "ctrl+c";
  chat.statusMessage = undefined;
  if (isLeaving) chat.context.quit();
  else if (!answerApproval(chat, key) && !edit(chat, key)) {
    const action = actionOf(chat, key);
    if (action) chat.runAction(() => action(chat));
  }
}

/** An approval never takes keys from a draft, so that what was being typed cannot answer it. */
export function isApprovalFocused(chat: Chat): boolean {
  if (!chat.approvals.dialog) return false;
  return chat.isAnswering || (chat.focus === "input" && chat.composer.isEmpty);
}

function answerApproval(chat: Chat, key: Key): boolean {
  const { dialog } = chat.approvals;
  const isDigit = chat.focus === "children" && key.name === "text" && /^\d$/.test(key.text);
  if (!dialog || !(isApprovalFocused(chat) || isDigit)) return false;
  const isTaken = dialog.handle(key) || (dialog.takesText && key.text !== undefined);
  // The chosen answer may open a text field, which then needs the focus.
  if (isTaken && isDigit) chat.isAnswering = true;
  if (!isTaken && key.text !== undefined) chat.isAnswering = false;
  return isTaken;
}

function edit(chat: Chat, key: Key): boolean {
  if (chat.focus !== "input" || chat.isAnswering || (key.name === "ctrl+d" && chat.composer.isEmpty)) return false;
  return chat.composer.handle(key);
}

function actionOf(chat: Chat, key: Key): Bindings[string] | undefined {
  if (key.name === "click") {
    const childId = chat.childAt(key.row, key.column);
    return childId ? () => chat.openChild(childId) : undefined;
  }
  const name = key.name === "text" ? key.text : key.name;
  const own = chat.focus !== "children" ? [] : chat.opened ? [IN_TRANSCRIPT, ON_CHILD] : [IN_LIST, ON_CHILD];
  // Pasted text such as "tab" must not be taken for the key of that name.
  if (key.name === "text" && name.length > 1) return undefined;
  return [...own, ANYWHERE].find((bindings) => Object.hasOwn(bindings, name))?.[name];
}

function viewport(chat: Chat): Viewport {
  return (chat.opened ?? chat.main).viewport;
}

function openSelected(chat: Chat, by = 0): void {
  if (by !== 0) chat.children.move(by);
  if (chat.children.selectedId) chat.openChild(chat.children.selectedId);
}

const ANYWHERE: Bindings = {
  pageup: (chat) => viewport(chat).page(-1),
  pagedown: (chat) => viewport(chat).page(1),
  wheelup: (chat) => viewport(chat).scroll(-WHEEL_LINES),
  wheeldown: (chat) => viewport(chat).scroll(WHEEL_LINES),
  "ctrl+home": (chat) => viewport(chat).jump("start"),
  "ctrl+end": (chat) => viewport(chat).jump("end"),
  tab: moveFocus,
  "shift+tab": nextMode,
  escape: interrupt,
  "ctrl+c": cancel,
  "ctrl+d": (chat) => chat.composer.isEmpty && chat.context.quit(),
  "ctrl+b": backgroundAll,
  "ctrl+g": editDraft,
  "ctrl+r": searchHistory,
  "ctrl+o": (chat) => {
    chat.expanded = !chat.expanded;
  },
  "ctrl+t": (chat) => {
    chat.sidebarChoice = !chat.showsSidebar;
  },
};

const changes = () => import("./change-actions.js");

function onChanges(action: "showDiff" | "landChild" | "undoChild" | "discardChild"): Bindings[string] {
  return async (chat) => {
    const child = chat.children.selected;
    if (child) await (await changes())[action](chat, child);
  };
}

const ON_CHILD: Bindings = {
  d: onChanges("showDiff"),
  l: onChanges("landChild"),
  L: async (chat) => (await changes()).landAll(chat),
  u: onChanges("undoChild"),
  X: onChanges("discardChild"),
  escape: (chat) => chat.returnToInput(),
  m: (chat) => chat.children.selected && messageChild(chat, chat.children.selected),
  x: (chat) => chat.children.selected && stopChild(chat, chat.children.selected),
  b: (chat) => chat.children.selected && backgroundChild(chat, chat.children.selected),
};

const IN_LIST: Bindings = {
  up: (chat) => chat.children.move(-1),
  down: (chat) => chat.children.move(1),
  pageup: (chat) => chat.children.move(-10),
  pagedown: (chat) => chat.children.move(10),
  enter: (chat) => openSelected(chat),
};

const IN_TRANSCRIPT: Bindings = {
  up: (chat) => viewport(chat).scroll(-1),
  down: (chat) => viewport(chat).scroll(1),
  home: (chat) => viewport(chat).jump("start"),
  end: (chat) => viewport(chat).jump("end"),
  left: (chat) => openSelected(chat, -1),
  right: (chat) => openSelected(chat, 1),
};

function moveFocus(chat: Chat): void {
  chat.isAnswering = chat.approvals.dialog !== undefined && !isApprovalFocused(chat);
  if (chat.isAnswering) return;
  if (chat.focus === "children" || chat.children.isEmpty) chat.returnToInput();
  else {
    chat.focus = "children";
    chat.children.enter();
    chat.sessionView.refreshWorktrees();
  }
}

async function nextMode(chat: Chat): Promise<void> {
  const { client, mayBypass } = chat;
  const modes = PERMISSION_MODES.filter((mode) => mayBypass || mode !== "bypassPermissions");
  const mode = modes[(modes.indexOf(chat.askedMode ?? client.state.mode) + 1) % modes.length] ?? "default";
  chat.askedMode = mode;
  try {
    await client.request("setMode", { mode });
  } finally {
    if (chat.askedMode === mode) chat.askedMode = undefined;
  }
}

async function interrupt(chat: Chat): Promise<void> {
  if (chat.landing) await chat.client.request("stopLanding", {});
  else if (chat.isBusy || chat.working || chat.client.state.shell) await chat.client.request("interrupt", {});
  else if (chat.client.state.batch) await chat.client.request("stopBatch", {});
  else chat.main.viewport.jump("end");
}

/** Clears the draft, or with none interrupts the turn. A second press quits. */
async function cancel(chat: Chat): Promise<void> {
  if (chat.focus === "input" && chat.composer.take()) return;
  chat.statusMessage = AGAIN_TO_LEAVE;
  await interrupt(chat);
}

async function editDraft({ composer, context: { screen } }: Chat): Promise<void> {
  const edited = await screen.terminal.handOver(() => editExternally(composer.draft.whole, screen.env));
  composer.load(decodeText(edited).trimEnd());
}

async function searchHistory(chat: Chat): Promise<void> {
  const options = [...new Set(chat.context.history.entries.toReversed())].map((text) => ({ label: text, value: text }));
  if (options.length === 0) chat.statusMessage = "Nothing has been sent in this project yet.";
  else {
    const chosen = await chat.dialogs.choose({ title: "Earlier prompts", kind: "search", options });
    if (chosen === undefined) return;
    chat.composer.take();
    chat.composer.load(chosen);
    chat.returnToInput();
  }
}
