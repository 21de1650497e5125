// How entries become messages. The texts here are part of the stored format: changing one changes old conversations.
import type { Block, Mail, Message, PastMessage, ReplyPart, ResultPart } from "@covey/contracts";

const text = (words: string): Block[] => [{ type: "text", text: words }];
const FORKED = text("[The conversation was forked here. This call is handled elsewhere.]");
const SILENCE = text("[The user has said nothing.]");

export function mailMessage(mail: Mail): Message {
  return { role: "user", parts: mail.content, isTask: mail.kind === "prompt" };
}

/** Providers want the user to speak first, and the assistant never twice in a row. */
export function pastMessages(history: readonly PastMessage[]): Message[] {
  const messages: Message[] = [];
  for (const { role, text: words } of history.filter((message) => message.text.trim())) {
    if (role === "assistant" && messages.at(-1)?.role !== "user") messages.push({ role: "user", parts: SILENCE });
    messages.push({ role, parts: [{ type: "text", text: words }] });
  }
  return messages;
}

/** Undefined for a reply that is blank or only reasoning, which providers refuse to take back. */
export function replyMessage(reply: readonly ReplyPart[]): Message | undefined {
  const parts = reply.filter((part) => part.type !== "text" || part.text.trim());
  return parts.some((part) => part.type !== "reasoning") ? { role: "assistant", parts } : undefined;
}

export function resultsMessage(results: readonly Omit<ResultPart, "type">[]): Message {
  return {
    role: "user",
    parts: results.map(({ callId, content, isError }) => ({ type: "result", callId, content, isError })),
  };
}

/** A fork's start: its parent's very messages, with one constant result for each open call. */
export function forkedMessages(messages: readonly Message[], openCallIds: readonly string[]): Message[] {
  if (openCallIds.length === 0) return [...messages];
  return [...messages, resultsMessage(openCallIds.map((callId) => ({ callId, content: FORKED, isError: false })))];
}
