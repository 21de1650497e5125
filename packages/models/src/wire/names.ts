import type { Message, ReplyPart } from "@covey/contracts";
import { digest } from "@covey/internal";

const TOOL_NAME = /^[\w-]{1,64}$/;
const COUNTED_FROM_ZERO = /^\D*0$/;
/** Kimi's ids name the tool and count the calls, and it writes worse calls after seeing ids of another form. */
const KIMI_ID = /^(functions\.[\w-]+:)\d+$/;

export const CALL_IDS = {
  /** What Covey keeps of a server's, and sends back to those that set no rule. */
  any: /^[\w.:|+=-]{1,256}$/,
  /** Anthropic's Messages and OpenAI's Responses. */
  plain: /^[\w-]{1,64}$/,
  /** Anthropic's characters, and the length that OpenAI's chat completions allow. */
  common: /^[\w-]{1,40}$/,
  /** Mistral's, which every server takes. */
  short: /^[a-z\d]{9}$/i,
};

export function legalToolName(name: string): string {
  return TOOL_NAME.test(name) ? name : withLegalCharacters(name).slice(0, 64) || "unnamed";
}

/** A legal id that is not yet in `taken`, to which it is added. The same input gives the same id. */
export function claimCallId(id: string, taken: Set<string>, legal: RegExp): string {
  let claimed = id;
  for (let serial = taken.size; !legal.test(claimed) || taken.has(claimed); serial++) {
    claimed = `${withLegalCharacters(id).slice(0, 30) || "call"}_${serial}`;
    if (!legal.test(claimed)) claimed = digest(id, serial).slice(0, 9);
  }
  taken.add(claimed);
  return claimed;
}

/** Gives a new id to each call of a reply whose own is missing, illegal or not unique. */
export function withUniqueCallIds(parts: ReplyPart[], earlier: readonly Message[]): ReplyPart[] {
  const first = parts.find((part) => part.type === "call");
  if (!first) return parts;
  // A server that counts afresh in each reply also repeats ids which have been summarised out of `earlier`.
  const counted = COUNTED_FROM_ZERO.test(first.id) && !isOpening(earlier);
  if (!counted && areLegalAndNew(parts, earlier)) return parts;
  const taken = callIdsIn(earlier);
  return parts.map((part) => {
    if (part.type !== "call") return part;
    const id = counted || !CALL_IDS.any.test(part.id) || taken.has(part.id) ? newCallId(part.id, taken) : part.id;
    taken.add(id);
    return id === part.id ? part : { ...part, id };
  });
}

/** Whether nothing has been answered yet. A summary would come after the task. */
function isOpening(messages: readonly Message[]): boolean {
  const last = messages.at(-1);
  return messages.every(({ role }) => role === "user") && last?.role === "user" && last.isTask === true;
}

/** Nearly every reply. This spares a set of all the ids of a long conversation. */
function areLegalAndNew(parts: readonly ReplyPart[], earlier: readonly Message[]): boolean {
  const ids = new Set<string>();
  for (const part of parts) {
    if (part.type !== "call") continue;
    if (ids.has(part.id) || !CALL_IDS.any.test(part.id)) return false;
    ids.add(part.id);
  }
  const isTaken = (part: Message["parts"][number]): boolean => part.type === "call" && ids.has(part.id);
  return !earlier.some(({ role, parts }) => role === "assistant" && parts.some(isTaken));
}

function callIdsIn(messages: readonly Message[]): Set<string> {
  const ids = new Set<string>();
  for (const { parts } of messages) {
    for (const part of parts) if (part.type === "call") ids.add(part.id);
  }
  return ids;
}

function newCallId(old: string, taken: ReadonlySet<string>): string {
  const stem = KIMI_ID.exec(old)?.[1];
  if (!stem) return `call_${crypto.randomUUID().replaceAll("-", "")}`;
  let serial = taken.size;
  while (taken.has(stem + serial)) serial++;
  return stem + serial;
}

function withLegalCharacters(text: string): string {
  return text.replace(/[^\w-]/g, "_");
}
