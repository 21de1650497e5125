import type { AgentSummary } from "@covey/contracts";
import { paragraph } from "../text/wrap.js";
import type { Chat } from "./chat.js";

const DELIVERIES = {
  steered: "Sent. It will see the message before its next step.",
  queued: "Sent. It will see the message when it starts.",
  resumed_background: "Sent. It goes on in the background.",
};

export async function messageChild(chat: Chat, { id, description }: AgentSummary): Promise<void> {
  await chat.dialogs.askUntil({ title: `Message to "${description}"` }, async (text) => {
    if (text) chat.flash = DELIVERIES[await chat.session.message(id, text)];
  });
}

export async function stopChild(chat: Chat, { id, description, status }: AgentSummary): Promise<void> {
  const text = "All that it started stops too. A message starts it again, with its history.";
  if (status !== "running") chat.flash = "It has already ended.";
  else if (
    await chat.dialogs.confirm({ title: `Stop "${description}"?`, body: (width) => paragraph(text, width) }, "Stop it")
  ) {
    await chat.session.stop(id);
  }
}

export async function backgroundChild(chat: Chat, { id, status, background }: AgentSummary): Promise<void> {
  if (status !== "running") chat.flash = "It has already ended.";
  else if (background) chat.flash = "It is already in the background.";
  else {
    await chat.session.moveToBackground(id);
    chat.flash = "Moved to the background.";
  }
}

export function awaitedChildren({ watch }: Chat): AgentSummary[] {
  return watch.agents.filter(
    ({ depth, status, background, callId }) => depth === 1 && status === "running" && !background && callId,
  );
}

/** Frees the root of every child that it waits for. */
export async function backgroundAll(chat: Chat): Promise<void> {
  const awaited = awaitedChildren(chat);
  if (awaited.length === 0) chat.flash = "No child is in the foreground.";
  await Promise.all(awaited.map((child) => backgroundChild(chat, child)));
}
