import type { ToolSpec } from "@covey/contracts";
import { type Conversation, partsOf, type Turn } from "./conversation.js";

const TOOL_NAME = /^[\w-]{1,64}$/;

/** What every provider would refuse in this conversation. */
export function* conversationFaults({ tools, turns }: Conversation): Generator<string> {
  yield* toolFaults(tools);
  if (turns[0]?.role !== "user") yield "the conversation must begin with a user message";
  if (turns.at(-1)?.role !== "user") yield "the conversation must end with a user or tool message";
  for (const id of repeated(turns.flatMap((turn) => partsOf(turn, "call").map((call) => call.id)))) {
    yield `tool call id used twice: ${id}`;
  }
  for (const [at, turn] of turns.entries()) {
    yield* contentFaults(turn);
    yield* pairingFaults(turns[at - 1], turn);
  }
}

function* toolFaults(tools: readonly ToolSpec[]): Generator<string> {
  for (const { name, inputSchema: schema } of tools) {
    if (!TOOL_NAME.test(name)) yield `tool name not allowed: ${name}`;
    if (schema.type !== "object" || schema.oneOf || schema.anyOf || schema.allOf) {
      yield `the schema of ${name} is not a plain object`;
    }
  }
  for (const name of repeated(tools.map((tool) => tool.name))) yield `two tools are named ${name}`;
}

function* contentFaults({ parts }: Turn): Generator<string> {
  if (parts.length === 0) yield "a message has no content";
  else if (parts.every((part) => part.type === "reasoning")) yield "a message holds nothing but reasoning";
  for (const part of parts) {
    if (part.type === "text" && !part.text.trim()) yield "a text block is blank";
    if ("text" in part && !part.text.isWellFormed()) yield "text holds half of a surrogate pair";
  }
}

function* pairingFaults(before: Turn | undefined, turn: Turn): Generator<string> {
  const open = new Set(partsOf(before, "call").map((call) => call.id));
  const answers = partsOf(turn, "result").map((result) => result.id);
  const answered = new Set(answers);
  for (const id of open) if (!answered.has(id)) yield `tool call ${id} has no result right after it`;
  for (const id of answered) if (!open.has(id)) yield `result ${id} answers no call of the message before`;
  for (const id of repeated(answers)) yield `tool call ${id} has two results`;
  if (turn.parts.slice(0, answers.length).some((part) => part.type !== "result")) yield "tool results must come first";
}

function* repeated(values: readonly string[]): Generator<string> {
  const seen = new Set<string>();
  for (const value of values) {
    if (seen.has(value)) yield value;
    seen.add(value);
  }
}
