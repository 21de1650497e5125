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
    if (text) chat.statusMessage = DELIVERIES[await chat.client.request("message", { agentId: id, text })];
  });
}

export async function stopChild(chat: Chat, { id, description, status }: AgentSummary): Promise<void> {
  const text = "All that it started stops too. A message starts it again, with its history.";
  if (status !== "running") chat.statusMessage = "It has already ended.";
  else if (
    await chat.dialogs.confirm({ title: `Stop "${description}"?`, body: (width) => paragraph(text, width) }, "Stop it")
  ) {
    await chat.client.request("stop", { taskId: id });
  }
}

export async function backgroundChild(chat: Chat, { id, status, background }: AgentSummary): Promise<void> {
  if (status !== "running") chat.statusMessage = "It has already ended.";
  else if (background) chat.statusMessage = "It is already in the background.";
  else {
    await chat.client.request("moveToBackground", { agentId: id });
    chat.statusMessage = "Moved to the background.";
  }
}

export function awaitedChildren({ sessionView }: Chat): AgentSummary[] {
  return sessionView.agents.filter(
    ({ depth, status, background, callId }) => depth === 1 && status === "running" && !background && callId,
  );
}

/** Moves every child that the root waits for to the background. */
export async function backgroundAll(chat: Chat): Promise<void> {
  const awaited = awaitedChildren(chat);
  if (awaited.length === 0) chat.statusMessage = "No child is in the foreground.";
  await Promise.all(awaited.map((child) => backgroundChild(chat, child)));
}
