import type { Message, ReplyPart } from "@covey/contracts";

const TOOL_NAME = /^[\w-]{1,64}$/;
/** Anthropic's characters, and the length that OpenAI allows. */
const CALL_ID = /^[\w-]{1,40}$/;
const COUNTED_FROM_ZERO = /^\D*0$/;

export function legalToolName(name: string): string {
  return TOOL_NAME.test(name) ? name : withLegalCharacters(name).slice(0, 64) || "unnamed";
}

/** A legal id that is not yet in `taken`, to which it is added. The same input gives the same id. */
export function claimCallId(id: string, taken: Set<string>): string {
  let claimed = id;
  for (let serial = taken.size; !CALL_ID.test(claimed) || taken.has(claimed); serial++) {
    claimed = `${withLegalCharacters(id).slice(0, 30) || "call"}_${serial}`;
  }
  taken.add(claimed);
  return claimed;
}

/** Gives a new id to each call of a reply whose own is missing, illegal or not unique. */
export function withUniqueCallIds(parts: ReplyPart[], earlier: readonly Message[]): ReplyPart[] {
  const first = parts.find((part) => part.type === "call");
  if (!first) return parts;
  // A server that counts afresh in each reply also repeats ids which have been summarised out of `earlier`.
  const counted = COUNTED_FROM_ZERO.test(first.id);
  const taken = callIdsIn(earlier);
  return parts.map((part) => {
    if (part.type !== "call") return part;
    const id = counted || !CALL_ID.test(part.id) || taken.has(part.id) ? randomCallId() : part.id;
    taken.add(id);
    return id === part.id ? part : { ...part, id };
  });
}

function callIdsIn(messages: readonly Message[]): Set<string> {
  const ids = new Set<string>();
  for (const { parts } of messages) {
    for (const part of parts) if (part.type === "call") ids.add(part.id);
  }
  return ids;
}

function randomCallId(): string {
  return `call_${crypto.randomUUID().replaceAll("-", "")}`;
}

function withLegalCharacters(text: string): string {
  return text.replace(/[^\w-]/g, "_");
}
