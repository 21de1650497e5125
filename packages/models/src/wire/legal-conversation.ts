import type { Block, Message, ReplyPart, ResultPart, ToolCall } from "@covey/contracts";
import { fitImages, hasImage, type ImageLimits } from "./images.js";
import { isBlank } from "./json.js";
import { CALL_IDS, claimCallId, legalToolName } from "./names.js";
import { STAND_INS } from "./stand-ins.js";

type UserPart = Block | ResultPart;

/** A call that waits for its result, with the id that the log has for it and the id that is sent. */
interface OpenCall {
  logged: string;
  sent: string;
}

interface LegalConversation {
  messages: Message[];
  /** For each given message, the index in `messages` at which it ends. */
  positions: number[];
}

/** The walk through a conversation, as far as it has got. */
interface Progress extends LegalConversation {
  given: Message[];
  callIds: RegExp;
  ids: Set<string>;
  open: OpenCall[];
  hasImages: boolean;
}

/** A shorter conversation costs less to go through again than to remember. */
const REMEMBERED_FROM = 32;
/** By the last message that was given, so it goes when the conversation does. */
const remembered = new WeakMap<Message, Progress>();

/**
 * A conversation that every provider accepts, whatever was given. A message that is fine stays the same object, and
 * a repair depends only on what came before it, so the bytes of a growing conversation keep their prefix.
 */
export function legalConversation(
  given: readonly Message[],
  images: ImageLimits,
  callIds = CALL_IDS.common,
): LegalConversation {
  const progress = takeProgress(given, callIds);
  for (const message of given.slice(progress.given.length)) add(message, progress);
  const last = given.at(-1);
  if (last && given.length >= REMEMBERED_FROM) remembered.set(last, progress);
  const messages = progress.messages.concat(closingOf(progress));
  return { messages: progress.hasImages ? fitImages(messages, images) : messages, positions: [...progress.positions] };
}

/** The first to go on from a remembered walk takes it. Its sibling forks start anew. */
function takeProgress(given: readonly Message[], callIds: RegExp): Progress {
  const last = given.length < REMEMBERED_FROM ? undefined : given.findLast((message) => remembered.has(message));
  const known = last && remembered.get(last);
  if (last) remembered.delete(last);
  if (known?.callIds === callIds && startsWith(given, known.given)) return known;
  return { given: [], messages: [], positions: [], callIds, ids: new Set(), open: [], hasImages: false };
}

function startsWith(all: readonly Message[], start: readonly Message[]): boolean {
  for (let at = 0; at < start.length; at++) if (all[at] !== start[at]) return false;
  return true;
}

function add(message: Message, progress: Progress): void {
  const { messages, open, ids, callIds } = progress;
  if (message.role === "user") {
    const parts = isJustResults(message.parts, open) ? message.parts : userParts(message.parts, open);
    messages.push(same(parts, message.parts) ? message : { role: "user", parts });
    progress.open = [];
    progress.hasImages ||= hasImage(message);
  } else if (message.parts.some(isSubstance)) {
    messages.push(...closingOf(progress));
    progress.open = [];
    const parts = assistantParts(message.parts, (id) => claimCallId(id, ids, callIds), progress.open);
    messages.push(same(parts, message.parts) ? message : { role: "assistant", parts });
  }
  progress.given.push(message);
  progress.positions.push(messages.length - 1);
}

/** What must come before a reply or the end: results for the open calls, or else a first message. */
function closingOf({ open, messages }: Progress): Message[] {
  return open.length > 0 || messages.length === 0 ? [{ role: "user", parts: userParts([], open) }] : [];
}

function same(a: readonly unknown[], b: readonly unknown[]): boolean {
  return a === b || (a.length === b.length && a.every((part, at) => part === b[at]));
}

function isFilled(part: UserPart | ReplyPart): boolean {
  return part.type !== "text" || !isBlank(part.text);
}

function isSubstance(part: ReplyPart): boolean {
  return part.type !== "reasoning" && isFilled(part);
}

/** Adds the message's calls to `open`. Reasoning that led to nothing is dropped, since it may not end a message. */
function assistantParts(parts: readonly ReplyPart[], claim: (id: string) => string, open: OpenCall[]): ReplyPart[] {
  const end = parts.findLastIndex(isSubstance);
  const legal: ReplyPart[] = [];
  for (const part of parts.slice(0, end + 1)) {
    if (part.type === "call") {
      const call = legalCall(part, claim(part.id));
      open.push({ logged: part.id, sent: call.id });
      legal.push(call);
    } else if (isFilled(part)) legal.push(part);
  }
  return legal;
}

function legalCall(call: ToolCall, id: string): ToolCall {
  const name = legalToolName(call.name);
  return id === call.id && name === call.name ? call : { ...call, id, name };
}

/** Most of a conversation. */
function isJustResults(parts: readonly UserPart[], open: readonly OpenCall[]): boolean {
  if (parts.length !== open.length || parts.length === 0) return false;
  return open.every(({ logged, sent }, at) => {
    const part = parts[at];
    return part?.type === "result" && logged === sent && isLegalResult(part, sent);
  });
}

function isLegalResult({ callId, content }: ResultPart, sentId: string): boolean {
  return callId === sentId && content.length > 0 && content.every(isFilled);
}

/** One result for each open call, in order, and then the rest. */
function userParts(parts: readonly UserPart[], open: readonly OpenCall[]): UserPart[] {
  const rest = [...parts];
  const legal: UserPart[] = open.map((call) => legalResult(takeResult(rest, call.logged), call.sent));
  for (const part of rest) {
    if (part.type === "result") legal.push(text(STAND_INS.strayResult), ...part.content.filter(isFilled));
    else if (isFilled(part)) legal.push(part);
  }
  return legal.length > 0 ? legal : [text(STAND_INS.emptyMessage)];
}

function takeResult(parts: UserPart[], callId: string): ResultPart | undefined {
  const result = parts.find((part): part is ResultPart => part.type === "result" && part.callId === callId);
  if (result) parts.splice(parts.indexOf(result), 1);
  return result;
}

function legalResult(result: ResultPart | undefined, callId: string): ResultPart {
  if (!result) return { type: "result", callId, content: [text(STAND_INS.missingResult)], isError: true };
  if (isLegalResult(result, callId)) return result;
  const content = result.content.filter(isFilled);
  return { ...result, callId, content: content.length > 0 ? content : [text(STAND_INS.emptyResult)] };
}

function text(value: string): Block {
  return { type: "text", text: value };
}
