// How entries become messages. The texts here are part of the stored format: changing one changes old conversations.
import {
  type Block,
  cutToBytes,
  type Entry,
  type Mail,
  type Message,
  type ReplyPart,
  type ResultPart,
} from "@covey/contracts";

type Compaction = Omit<Extract<Entry, { type: "compacted" }>, "type">;

const text = (words: string): Block[] => [{ type: "text", text: words }];
const CLEARED = text("[This result was cleared to make room. Repeat the call if you still need it.]");
const FORKED = text("[The conversation was forked here. This call is handled elsewhere.]");

export function mailMessage(mail: Mail): Message {
  return { role: "user", parts: mail.content, isTask: mail.kind === "prompt" };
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

export function compact(messages: readonly Message[], { clearBefore = 0, clipTo, summary }: Compaction): Message[] {
  const shrunk = messages.map((message, index): Message => {
    if (message.role === "assistant") {
      return { ...message, parts: message.parts.filter((part) => part.type !== "reasoning") };
    }
    if (message.isTask) return message;
    const parts = message.parts.map((part) => {
      if (part.type !== "result") return clip(part, clipTo);
      return { ...part, content: index < clearBefore ? CLEARED : part.content.map((block) => clip(block, clipTo)) };
    });
    return { ...message, parts };
  });
  if (!summary) return shrunk;
  const kept = shrunk.filter((_, index) => summary.keep.includes(index));
  return [...kept, { role: "user", parts: text(summary.text) }, ...shrunk.slice(summary.before)];
}

function clip(block: Block, limit: number | undefined): Block {
  if (limit === undefined) return block;
  if (block.type === "image") return { type: "text", text: "[An image was left out to make room.]" };
  if (block.text.length <= limit) return block;
  // The end is kept too: it is where a result names its agent or its file.
  const end = block.text.slice(-Math.floor(limit / 4)).toWellFormed();
  return { type: "text", text: `${cutToBytes(block.text, limit / 2)}\n[Cut to make room.]\n${end}` };
}
