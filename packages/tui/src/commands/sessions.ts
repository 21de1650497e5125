import { findSession, plural } from "@covey/services";
import type { Chat } from "../chat/chat.js";
import { paragraph } from "../text/wrap.js";

const MOST_LISTED = 200;
const UNITS = [
  ["day", 86_400_000],
  ["hour", 3_600_000],
  ["minute", 60_000],
] as const;

export async function resumeSession(chat: Chat, typed: string): Promise<void> {
  const resume = typed ? (await findSession(chat.covey.ports.store, typed)).id : await pickSession(chat);
  if (resume === chat.session.id) chat.flash = "That is this session.";
  else if (resume && (await mayLeave(chat))) await chat.setting.switchTo({ resume });
}

async function pickSession(chat: Chat): Promise<string | undefined> {
  const stored = await chat.covey.ports.store.list({ cwd: chat.cwd, limit: MOST_LISTED });
  const options = stored
    .filter(({ id }) => id !== chat.session.id)
    .map(({ id, title, updatedAt, live }) => ({
      label: title.slice(0, 60) || "(untitled)",
      detail: `${ago(updatedAt)} · ${id.slice(0, 8)}${live ? " · open elsewhere" : ""}`,
      value: id,
    }));
  if (options.length > 0) return chat.dialogs.choose({ title: "Resume a session", kind: "search", options });
  chat.flash = "This folder has no other session.";
  return undefined;
}

export async function clearSession(chat: Chat): Promise<void> {
  const { model, mode } = chat.session.describe();
  if (await mayLeave(chat)) await chat.setting.switchTo({ model, permissionMode: mode });
}

async function mayLeave({ watch, session, dialogs }: Chat): Promise<boolean> {
  const running = watch.agents.filter(({ status }) => status === "running").length + session.jobs().length;
  const text = "Agents pause, and go on when you resume this session. Shell commands end.";
  const title = `Leave ${plural(running, "running task")}?`;
  return running === 0 || dialogs.confirm({ title, body: (width) => paragraph(text, width) }, "Leave this session");
}

export async function rewindSession(chat: Chat): Promise<void> {
  const points = (await chat.session.rewindPoints()).toReversed();
  if (points.length === 0) {
    chat.flash = "There is no prompt to go back to.";
    return;
  }
  // A point's text also holds what hooks and reminders added to the prompt.
  const { items } = chat.watch.transcript(chat.watch.rootId);
  const typedAt = (seq: number): string =>
    items.flatMap((item) => (item.kind === "prompt" && item.seq === seq ? [item.text] : [])).join("\n");
  const point = await chat.dialogs.choose({
    title: "Rewind to before which prompt?",
    body: (width) => paragraph("What was started since is stopped. Files stay as they are.", width),
    kind: "search",
    options: points.map(({ seq, at }) => ({ label: typedAt(seq).slice(0, 60), detail: ago(at), value: seq })),
  });
  if (point === undefined) return;
  const text = typedAt(point);
  await chat.session.rewind(point);
  chat.composer.load(text);
  chat.remark("The conversation was rewound. Files are as they were left.");
}

function ago(at: number): string {
  const elapsed = Date.now() - at;
  const unit = UNITS.find(([, ms]) => elapsed >= ms);
  return unit ? `${plural(Math.floor(elapsed / unit[1]), unit[0])} ago` : "just now";
}
