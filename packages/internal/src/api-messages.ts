// Log entries in the shape of Anthropic's Messages API, which is what readers of stream-json and of exports expect.
import type { Block, Entry, LogRecord, ReplyPart, Usage } from "@covey/contracts";

export interface ApiMessage {
  role: "user" | "assistant";
  content: object[];
}

export function apiUsage({ input, output, cacheRead, cacheWrite }: Usage): Record<string, number> {
  return {
    input_tokens: input,
    cache_creation_input_tokens: cacheWrite,
    cache_read_input_tokens: cacheRead,
    output_tokens: output,
  };
}

/** The message for a reply or a tool's result. Mail is left to `userMessage`, since it joins the conversation only later. */
export function apiMessage({
  agentId,
  seq,
  entry,
}: Pick<LogRecord, "agentId" | "seq" | "entry">): ApiMessage | undefined {
  if (entry.type === "reply") return assistantMessage(`msg_${agentId}_${seq}`, entry);
  if (entry.type !== "result") return undefined;
  const { callId, content, isError } = entry;
  return {
    role: "user",
    content: [{ type: "tool_result", tool_use_id: callId, content: content.map(apiBlock), is_error: isError }],
  };
}

export function userMessage(content: readonly Block[]): ApiMessage {
  return { role: "user", content: content.map(apiBlock) };
}

export function stopReasonOf({ parts, stop }: Extract<Entry, { type: "reply" }>): string {
  const ended = parts.some(({ type }) => type === "call") ? "tool_use" : "end_turn";
  return { end: ended, length: "max_tokens", pause: "pause_turn", refusal: "refusal" }[stop];
}

function assistantMessage(id: string, reply: Extract<Entry, { type: "reply" }>): ApiMessage {
  const { model, parts, usage } = reply;
  const reason = stopReasonOf(reply);
  const details = { id, type: "message", model, stop_reason: reason, stop_sequence: null, usage: apiUsage(usage) };
  return { ...details, role: "assistant", content: parts.map(apiBlock) };
}

function apiBlock(part: Block | ReplyPart): object {
  switch (part.type) {
    case "text":
      return { type: "text", text: part.text };
    case "image":
      return { type: "image", source: { type: "base64", media_type: part.mediaType, data: part.data } };
    case "reasoning":
      return { type: "thinking", thinking: part.text };
    case "call":
      return { type: "tool_use", id: part.id, name: part.name, input: part.input };
  }
}
