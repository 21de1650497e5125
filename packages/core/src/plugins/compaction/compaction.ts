import {
  CoveyError,
  cutToBytes,
  type Entry,
  type Message,
  type Middleware,
  type ModelCall,
  modelName,
  ProviderError,
  textOf,
} from "@covey/contracts";
import {
  compact,
  estimateMessages,
  estimatePrompt,
  estimateRequest,
  FORK_OPENING,
  renderMessages,
  requestSize,
} from "@covey/internal";
import { SUMMARY_PROMPT, summaryMessage } from "./prompts.js";

type Compaction = Extract<Entry, { type: "compacted" }>;

/** Compacting spoils the cache, so it frees enough not to be needed again soon. */
const TARGET_SHARE = 0.6;
/** About a quarter of the room. */
const RESTATED_BYTES_PER_TOKEN = 0.9;
const MAX_ROUNDS = 12;
const MIN_CLIP_CHARS = 400;
const MIN_OUTPUT_TOKENS = 1024;
const MIN_SUMMARY_INPUT_CHARS = 2000;

/** Keeps a conversation within its model's window: by estimate before a call, and by the provider's error after one. */
export function compaction(): Middleware {
  const learnedWindows = new Map<string, number>();
  return {
    name: "compaction",
    phase: "context",
    async model(call, next) {
      if (call.purpose !== "turn") return next(call);
      const { agent, info } = call;
      const model = modelName(call.request.model);
      let droppedReasoning = false;
      let refusedSize = Number.POSITIVE_INFINITY;
      let guessedRoom = Number.POSITIVE_INFINITY;

      for (let round = 0; ; round++) {
        const window = learnedWindows.get(model) ?? info.contextWindow;
        const room = Math.min(window - Math.min(info.maxOutputTokens, window / 6), guessedRoom);
        if (requestSize(call) > room && (await shrink(call, room))) call = withPresentMessages(call);
        // Some providers refuse a request whose output limit does not fit beside its input.
        const fits = Math.max(MIN_OUTPUT_TOKENS, Math.floor(0.9 * (window - requestSize(call))));
        try {
          return await next(
            fits < call.request.maxOutputTokens
              ? { ...call, request: { ...call.request, maxOutputTokens: fits } }
              : call,
          );
        } catch (error) {
          if (!ProviderError.is(error)) throw error;
          if (error.fault === "stale_reasoning" && !droppedReasoning) {
            droppedReasoning = true;
            await agent.append({ type: "compacted", allReasoning: true });
            call = withPresentMessages(call);
            continue;
          }
          if (error.fault !== "overflow") throw error;
          if (round >= MAX_ROUNDS || requestSize(call) >= refusedSize) throw tooLarge(model, error);
          // One refusal may be a near miss. After two, the limit is well below what was thought.
          const excess = Number.isFinite(refusedSize) ? estimateMessages(call.request.messages) / 2 : 1;
          refusedSize = requestSize(call);
          guessedRoom = refusedSize - excess;
          if (error.details.contextLimit) learnedWindows.set(model, error.details.contextLimit);
        }
      }
    },
  };
}

function withPresentMessages(call: ModelCall): ModelCall {
  return { ...call, request: { ...call.request, messages: [...call.agent.messages] } };
}

/** Clears old results; if that is not enough, sums up older turns; and last, cuts what is newest. Says whether it did any. */
async function shrink(call: ModelCall, room: number): Promise<boolean> {
  const { agent, host, request } = call;
  const { messages } = request;
  // Estimates are in our units. This turns the provider's into them.
  const scale = estimateRequest(request) / requestSize(call);
  const limit = room * Math.min(1, scale) - estimatePrompt(request.prompt);
  const sizeAfter = (entry: Compaction): number => estimateMessages(compact(messages, entry));
  const lastReply = Math.max(0, messages.findLastIndex(isReply));

  const entry: Compaction = {
    type: "compacted",
    clearBefore: startOfRecent(messages, limit * TARGET_SHARE * 0.6),
    restated: fitRestatement(await host.restate(agent), limit),
  };
  if (sizeAfter(entry) > limit * TARGET_SHARE) entry.clearBefore = lastReply;
  if (sizeAfter(entry) > limit * (TARGET_SHARE + 0.2)) entry.summary = await summarise(call, limit);
  for (let chars = limit * 2; sizeAfter(entry) > limit && entry.clipTo !== MIN_CLIP_CHARS; chars /= 2) {
    entry.clipTo = Math.max(MIN_CLIP_CHARS, Math.floor(chars));
  }
  if (sizeAfter(entry) >= estimateMessages(messages)) return false;
  await agent.append(entry);
  return true;
}

/** What is restated must leave room for the work. */
function fitRestatement(text: string, limit: number): string {
  const start = cutToBytes(text, Math.max(MIN_CLIP_CHARS, limit * RESTATED_BYTES_PER_TOKEN));
  return start === text ? text : `${start}\n[Cut to make room.]`;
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

async function summarise(call: ModelCall, limit: number): Promise<Compaction["summary"]> {
  const { messages } = call.request;
  const before = startOfRecent(messages, limit * 0.2);
  const older = messages.slice(0, before);
  const keep = tasksToKeep(older, limit * 0.25);
  if (keep.length === older.length) return undefined;
  const text =
    (await notesOn(older, call, limit)) || renderMessages(older.filter(isReply), Math.max(1000, limit * 0.3));
  return { before, keep, text: summaryMessage(text) };
}

/** The model's notes, or nothing. While the real limit is unknown, this call can be too long as well. */
async function notesOn(older: readonly Message[], call: ModelCall, limit: number): Promise<string> {
  const chars = Math.max(MIN_SUMMARY_INPUT_CHARS, limit * 1.5);
  try {
    const reply = await call.host.callModel(call.agent, {
      purpose: "compaction",
      system: SUMMARY_PROMPT,
      messages: [{ role: "user", parts: [{ type: "text", text: renderMessages(older, chars) }] }],
      maxOutputTokens: Math.max(256, Math.min(4096, Math.floor(limit * 0.15))),
      signal: call.signal,
    });
    return textOf(reply.parts).trim();
  } catch (error) {
    if (!ProviderError.is(error) || error.fault !== "overflow") throw error;
    return chars > MIN_SUMMARY_INPUT_CHARS ? notesOn(older, call, limit / 2) : "";
  }
}

/** The first task, the latest and a fork's own always stay word for word; the others, newest first, while they fit. */
function tasksToKeep(messages: readonly Message[], tokens: number): number[] {
  const tasks = [...messages.entries()].filter(([, message]) => message.role === "user" && message.isTask).reverse();
  let size = 0;
  const kept = tasks.filter(([, message], place) => {
    size += estimateMessages([message]);
    return place === 0 || place === tasks.length - 1 || size <= tokens || textOf(message.parts).includes(FORK_OPENING);
  });
  return kept.map(([index]) => index).reverse();
}

function isReply(message: Message): boolean {
  return message.role === "assistant";
}

function tooLarge(model: string, cause: ProviderError): CoveyError {
  const advice = "Give a shorter task, or use a model with a larger context.";
  return new CoveyError(`The conversation does not fit ${model} even when compacted. ${advice} (${cause.message})`, {
    code: "overflow",
    cause,
  });
}
