import { CoveyError, type Entry, type Message, type ModelCall, ProviderError, textOf } from "@covey/contracts";
import {
  compact,
  diagnose,
  estimateMessages,
  estimatePrompt,
  estimateRequest,
  FORK_OPENING,
  HOOKS,
  renderMessages,
  requestSize,
  withoutFiles,
} from "@covey/internal";
import { focusNote, SUMMARY_PROMPT, summaryMessage } from "./prompts.js";

type Compaction = Extract<Entry, { type: "compacted" }>;
type Caller = Pick<ModelCall, "agent" | "host" | "signal">;
/** Whoever asks for a summary wants room, so few earlier prompts stay word for word. */
const ASKED_TASK_TOKENS = 2000;
/** Compacting spoils the cache, so it frees enough not to be needed again soon. */
const TARGET_SHARE = 0.6;
/** About a quarter of the room. */
const RESTATED_BYTES_PER_TOKEN = 0.9;
const MIN_CLIP_CHARS = 400;
const MIN_SUMMARY_INPUT_CHARS = 2000;

/** Clears old results; if that is not enough, sums up older turns; and last, cuts what is newest. Says whether it did any. */
export async function shrink(call: ModelCall, room: number): Promise<boolean> {
  const { agent, host, request } = call;
  const { messages } = request;
  // Estimates are in our units. This turns the provider's into them.
  const scale = estimateRequest(request) / requestSize(call);
  const limit = room * Math.min(1, scale) - estimatePrompt(request.prompt);
  const sizeAfter = (entry: Compaction): number => estimateMessages(compact(messages, entry));
  const lastReply = Math.max(0, messages.findLastIndex(isReply));
  // Nothing is thrown away for the sake of a task that cannot fit anyway.
  if (estimateMessages(messages.filter(isTask).slice(-1)) > limit) return false;
  const { block, output: focus } = await beforeCompacting(call, "auto");
  if (block) {
    diagnose(host, "warning", "PreCompact hook", `The conversation is not compacted: ${block}`);
    return false;
  }

  const entry: Compaction = {
    type: "compacted",
    clearBefore: startOfRecent(messages, limit * TARGET_SHARE * 0.6),
    clearFilesBefore: Math.max(0, messages.findLastIndex(isTask)),
    restated: await host.restate(agent, Math.max(MIN_CLIP_CHARS, limit * RESTATED_BYTES_PER_TOKEN)),
  };
  if (sizeAfter(entry) > limit * TARGET_SHARE) entry.clearBefore = lastReply;
  if (sizeAfter(entry) > limit * (TARGET_SHARE + 0.2))
    entry.summary = await summarise(call, limit, startOfRecent(messages, limit * 0.2), focus);
  const clipToFit = (): void => {
    entry.clipTo = undefined;
    for (let chars = limit * 2; sizeAfter(entry) > limit && entry.clipTo !== MIN_CLIP_CHARS; chars /= 2) {
      entry.clipTo = Math.max(MIN_CLIP_CHARS, Math.floor(chars));
    }
  };
  clipToFit();
  // No single message may block the conversation for good: not a huge call, nor an earlier task that never fitted.
  if (sizeAfter(entry) > limit) {
    entry.clipAllBefore = Math.max(0, messages.findLastIndex(isTask));
    clipToFit();
  }
  // Nor a reply of so many calls that even their cut results are too long.
  if (sizeAfter(entry) > limit && lastReply > 0) {
    entry.summary = await summarise(call, limit, messages.length, focus);
    clipToFit();
  }
  if (sizeAfter(entry) >= estimateMessages(messages)) return false;
  await agent.append(entry);
  return true;
}

/** Sums up the whole conversation, as the person has asked. Says whether that made it shorter, and else changes nothing. */
export async function sumUp(caller: Caller, room: number, focus: string | undefined): Promise<boolean> {
  const { agent, host } = caller;
  const conversation = agent.messages;
  const older = [...conversation];
  if (older.filter(isReply).length === 0) return false;
  const { block, output } = await beforeCompacting(caller, "manual", focus);
  if (block) throw new CoveyError(`A hook refused the compaction: ${block}`, { code: "hook" });
  const notes = await notesOn(older, caller, room, [focus, output].filter(Boolean).join("\n"));
  if (!notes) throw new CoveyError("The model gave no whole summary, so the conversation is as it was.");
  const entry: Compaction = {
    type: "compacted",
    clearFilesBefore: older.length,
    summary: {
      before: older.length,
      keep: tasksToKeep(older, Math.min(room * 0.25, ASKED_TASK_TOKENS)),
      text: summaryMessage(notes),
    },
    restated: await host.restate(agent, room * RESTATED_BYTES_PER_TOKEN),
  };
  caller.signal.throwIfAborted();
  // Messages are only ever added to one array. A rewind, or a change of tools, makes another.
  if (agent.messages !== conversation)
    throw new CoveyError("The conversation changed meanwhile, so it was not compacted.");
  if (estimateMessages(compact(older, entry)) >= estimateMessages(older)) return false;
  await agent.append(entry);
  return true;
}

/** Fires PreCompact. What the hooks print tells the summary what to keep. */
async function beforeCompacting(
  { agent, host, signal }: Caller,
  trigger: "auto" | "manual",
  focus?: string,
): Promise<{ block?: string; output?: string }> {
  const fields = { trigger, custom_instructions: focus || null };
  return (await host.use(HOOKS)?.fire("PreCompact", { agent, subjects: [trigger], fields, signal })) ?? {};
}

/** The earliest reply from which the rest fits in `tokens`, or else the last one. No call is parted from its result there. */
function startOfRecent(messages: readonly Message[], tokens: number): number {
  let start = Math.max(0, messages.findLastIndex(isReply));
  let size = 0;
  for (const [index, message] of [...messages.entries()].reverse()) {
    size += estimateMessages([message]);
    if (size > tokens) break;
    if (isReply(message)) start = index;
  }
  return start;
}

async function summarise(
  call: ModelCall,
  limit: number,
  before: number,
  focus?: string,
): Promise<Compaction["summary"]> {
  const { messages } = call.request;
  const older = messages.slice(0, before);
  const keep = tasksToKeep(older, limit * 0.25);
  if (keep.length === older.length) return undefined;
  const text =
    (await notesOn(older, call, limit, focus)) || renderMessages(older.filter(isReply), Math.max(1000, limit * 0.3));
  return { before, keep, text: summaryMessage(text) };
}

/** The model's notes, or nothing. While the real limit is unknown, this call can be too long as well. */
async function notesOn(older: readonly Message[], call: Caller, limit: number, focus?: string): Promise<string> {
  const chars = Math.max(MIN_SUMMARY_INPUT_CHARS, limit * 1.5);
  try {
    const reply = await call.host.callModel(call.agent, {
      purpose: "compaction",
      system: SUMMARY_PROMPT + (focus ? focusNote(focus) : ""),
      messages: [{ role: "user", parts: [{ type: "text", text: renderMessages(older, chars) }] }],
      maxOutputTokens: Math.max(256, Math.min(4096, Math.floor(limit * 0.15))),
      signal: call.signal,
    });
    // Notes that were cut short lack their end, which is what remains to be done.
    return reply.stop === "end" ? textOf(reply.parts).trim() : "";
  } catch (error) {
    if (!ProviderError.is(error) || error.fault !== "overflow") throw error;
    return chars > MIN_SUMMARY_INPUT_CHARS ? notesOn(older, call, limit / 2, focus) : "";
  }
}

/** The first task, the latest and a fork's own always stay word for word; the others, newest first, while they fit. */
function tasksToKeep(messages: readonly Message[], tokens: number): number[] {
  const tasks = [...messages.entries()].filter(([, message]) => isTask(message)).reverse();
  let size = 0;
  const kept = tasks.filter(([, message], place) => {
    size += estimateMessages([withoutFiles(message)]);
    return place === 0 || place === tasks.length - 1 || size <= tokens || textOf(message.parts).includes(FORK_OPENING);
  });
  return kept.map(([index]) => index).reverse();
}

function isTask(message: Message): boolean {
  return message.role === "user" && message.isTask === true;
}

function isReply(message: Message): boolean {
  return message.role === "assistant";
}
