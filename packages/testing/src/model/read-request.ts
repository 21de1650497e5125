import { type Message, type ModelRequest, modelName, textOf } from "@covey/contracts";
import { type Conversation, mergeTurns, type Part } from "../script/conversation.js";
import type { CacheBlock } from "../script/prompt-cache.js";

const MAX_CACHE_MARKS = 4;

export function conversationOf({ model, prompt, messages, maxOutputTokens }: ModelRequest): Conversation {
  const turns = messages.map(({ role, parts }) => ({
    role,
    parts: parts.flatMap((part) => viewOf(part, modelName(model))),
  }));
  return { model: model.id, ...prompt, turns: mergeTurns(turns), maxOutputTokens };
}

function viewOf(part: Message["parts"][number], model: string): Part[] {
  switch (part.type) {
    case "text":
      return [part];
    case "image":
      return [{ type: "image" }];
    case "reasoning":
      return part.model === model ? [{ type: "reasoning", text: part.text, signature: String(part.data) }] : [];
    case "call":
      return [{ type: "call", id: part.id, name: part.name, input: part.input }];
    case "result": {
      const images = part.content.filter((block) => block.type === "image").length;
      return [{ type: "result", id: part.callId, text: textOf(part.content), isError: part.isError, images }];
    }
  }
}

export function cacheBlocksOf({ prompt, messages, cacheMarks = [] }: ModelRequest): CacheBlock[] {
  const said = messages.flatMap(({ role, parts }, at) =>
    parts.map((part, index) => ({
      text: JSON.stringify({ role, ...part }),
      marked: index === parts.length - 1 && cacheMarks.includes(at),
    })),
  );
  return [{ text: JSON.stringify([prompt.tools, prompt.system]), marked: cacheMarks.includes("prompt") }, ...said];
}

/** Where a request breaks what the `Provider` contract promises to adapters. */
export function* contractFaults({ messages, cacheMarks = [], maxOutputTokens }: ModelRequest): Generator<string> {
  if (cacheMarks.length > MAX_CACHE_MARKS) yield `more than ${MAX_CACHE_MARKS} cache marks`;
  if (!Number.isInteger(maxOutputTokens) || maxOutputTokens < 1) yield "maxOutputTokens must be a positive integer";
  for (const [at, { parts }] of messages.entries()) {
    if (parts.length === 0) yield "a message has no content";
    const calls = parts.flatMap((part) => (part.type === "call" ? [part.id] : []));
    const answers = messages[at + 1]?.parts.map((part) => (part.type === "result" ? part.callId : part.type));
    if (calls.length > 0 && calls.join() !== answers?.join()) {
      yield "results must fill the next message alone, in the order of the calls";
    }
  }
}
