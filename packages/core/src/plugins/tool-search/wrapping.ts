// Many providers let a model call only what is listed, so it calls the rest through `ToolCall`. That form exists on the
// wire alone: the log, hooks, the gate and front ends all see the real call.

import type { Message, ModelReply, Prompt, ReplyPart } from "@covey/contracts";
import { isRecord } from "@covey/internal";
import { isMcpTool, TOOL_CALL } from "./short-list.js";

const wrapped = new WeakMap<Message, Message>();

/** The conversation as the model wrote it. */
export function wrapCalls(messages: readonly Message[], { tools }: Prompt): Message[] {
  const kept = tools.find(isMcpTool)?.name;
  const isUnlisted = (part: ReplyPart): boolean => part.type === "call" && isMcpTool(part) && part.name !== kept;
  const wrap = (part: ReplyPart): ReplyPart =>
    part.type === "call" && isUnlisted(part)
      ? { ...part, name: TOOL_CALL, input: { name: part.name, arguments: part.input } }
      : part;
  return messages.map((message) => {
    if (message.role !== "assistant" || !message.parts.some(isUnlisted)) return message;
    const known = wrapped.get(message) ?? { ...message, parts: message.parts.map(wrap) };
    wrapped.set(message, known);
    return known;
  });
}

export function unwrapCalls(reply: ModelReply, { tools }: Prompt): ModelReply {
  const unwrap = (part: ReplyPart): ReplyPart => {
    if (part.type !== "call" || part.name !== TOOL_CALL) return part;
    const { name, ...beside } = part.input;
    if (typeof name !== "string") return part;
    const offered = tools.filter(isMcpTool).map((tool) => tool.name);
    const [only, ...rivals] = offered.filter((each) => each.endsWith(`__${name}`));
    const meant = offered.includes(name) ? name : rivals.length === 0 && only;
    if (!meant) return part;
    const given = "arguments" in beside ? (beside.arguments ?? {}) : beside;
    const input = typeof given === "string" ? parsed(given) : given;
    if (isRecord(input)) return { ...part, name: meant, input };
    return { ...part, name: meant, input: {}, malformed: typeof given === "string" ? given : JSON.stringify(given) };
  };
  return { ...reply, parts: reply.parts.map(unwrap) };
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text.trim() || "{}");
  } catch {
    return undefined;
  }
}
