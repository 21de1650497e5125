// Reasoning is signed together with all that came before it, as Anthropic's newer models do.
import { createHash } from "node:crypto";
import { type Conversation, partsOf } from "./conversation.js";

export const BOUND_ELSEWHERE = "a thinking block is bound to a different conversation";

export function digest(...values: unknown[]): string {
  return createHash("sha1").update(JSON.stringify(values)).digest("hex").slice(0, 16);
}

/** The digest of what precedes each turn, and last, of the whole. */
function prefixesOf({ model, system, tools, turns }: Conversation): string[] {
  const prefixes = [digest(model, system, tools)];
  for (const turn of turns) prefixes.push(digest(prefixes.at(-1), turn));
  return prefixes;
}

/** The signature of reasoning made in reply to this conversation. */
export function signReasoning(conversation: Conversation, text: string): string {
  return `${digest(text)}.${prefixesOf(conversation).at(-1)}`;
}

export function* bindingFaults(conversation: Conversation): Generator<string> {
  let prefixes: string[] | undefined;
  for (const [at, turn] of conversation.turns.entries()) {
    for (const { text, signature } of partsOf(turn, "reasoning")) {
      prefixes ??= prefixesOf(conversation);
      const [content, prefix] = signature.split(".");
      if (content !== digest(text)) yield "a thinking block was altered";
      else if (prefix !== prefixes[at]) yield BOUND_ELSEWHERE;
    }
  }
}
