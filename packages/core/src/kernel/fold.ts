// How each entry changes an agent's state.
import {
  type AgentSpec,
  addUsage,
  type LogRecord,
  type Mail,
  type Message,
  textOf,
  totalTokens,
} from "@covey/contracts";
import { addSpent, compact, hasWakingMail } from "@covey/internal";
import { type EntryOf, initialState, isRunning, type State } from "./state.js";
import { mailMessage, replyMessage, resultsMessage } from "./transcript.js";

export function fold(records: readonly LogRecord[], inherited?: Message[]): State {
  const [first] = records;
  if (!first) throw new Error("A log cannot be empty.");
  const state = initialState(first, inherited);
  for (const record of records) apply(state, record);
  return state;
}

export function apply(state: State, { entry, seq, at }: LogRecord): void {
  if (entry.type === "recovered") state.elapsedMs -= at - state.lastEntryAt;
  state.seq = seq;
  state.lastEntryAt = at;
  switch (entry.type) {
    case "changed":
      state.spec = { ...state.spec, ...entry.spec } as AgentSpec;
      // Providers bind reasoning to the prompt that came before it.
      if (entry.spec.prompt) state.messages = compact(state.messages, {});
      break;
    case "mail":
      receive(state, entry.mail, at);
      break;
    case "delivered":
      deliver(state, entry, seq, at);
      break;
    case "reply":
      spend(state, entry);
      takeReply(state, entry, seq);
      break;
    case "spent":
      spend(state, entry);
      break;
    case "intent": {
      const open = state.open.get(entry.callId);
      if (open) open.started = true;
      break;
    }
    case "result":
      takeResult(state, entry);
      break;
    case "compacted":
      state.messages = compact(state.messages, entry);
      state.contextTokens = 0;
      break;
    case "note":
      state.notes.set(entry.name, entry.value);
      break;
    case "job":
      state.jobs.set(entry.job.id, entry.job);
      break;
    case "asked":
      state.approvals.set(entry.request.id, { request: entry.request });
      break;
    case "answered": {
      const approval = state.approvals.get(entry.id);
      if (approval) approval.answer = entry.answer;
      break;
    }
    case "stop":
      if (isRunning(state)) state.stopping = entry.reason;
      silence(state, () => true);
      break;
    case "settled":
      settle(state, entry, at);
      break;
    case "rewound":
      rewind(state, entry.to, at);
      break;
  }
}

function receive(state: State, mail: Mail, at: number): void {
  const isPrompt = mail.kind === "prompt";
  if (isPrompt) state.prompted = true;
  // The root's limit on turns holds per prompt, however often notices wake it.
  if (isPrompt && state.parentId === null) state.turns = 0;
  if (mail.kind === "notice" && mail.from) state.jobs.delete(mail.from);
  const wakes = !mail.quiet && state.prompted;
  state.inbox.set(mail.id, wakes ? mail : { ...mail, quiet: true });
  if (wakes && !isRunning(state)) beginRun(state, at);
}

function beginRun(state: State, at: number): void {
  state.runningSince = at;
  state.heard = false;
  state.lastReply = undefined;
  state.lastText = "";
  state.runCostUsd = 0;
  if (state.parentId !== null) state.turns = 0;
}

function openSpan({ spans }: State): State["spans"][number] | undefined {
  const last = spans.at(-1);
  return last?.to === undefined ? last : undefined;
}

function endRun(state: State, at: number): void {
  const span = openSpan(state);
  if (span) span.to = Math.max(span.from, at);
  state.elapsedMs += at - (state.runningSince ?? at);
  state.runningSince = undefined;
  state.stopping = undefined;
  state.verdict = undefined;
  state.replies = [];
  state.steering = [];
}

function silence(state: State, applies: (mail: Mail) => boolean): void {
  for (const mail of state.inbox.values()) if (applies(mail)) state.inbox.set(mail.id, { ...mail, quiet: true });
}

function deliver(state: State, { only }: EntryOf<"delivered">, seq: number, at: number): void {
  if (!openSpan(state)) state.spans.push({ from: at });
  const mail = only?.flatMap((id) => state.inbox.get(id) ?? []) ?? [...state.inbox.values()];
  const hasPrompt = mail.some(({ kind }) => kind === "prompt");
  if (hasPrompt) {
    state.toolsUsed.clear();
    state.failedCalls = 0;
    // A new prompt ends the answer to the last one, as an empty reply would.
    if (state.replies.at(-1)?.tools.length) state.replies.push({ text: "", tools: [] });
  }
  if (hasPrompt && state.parentId === null) {
    state.rewindPoints.set(seq, { messages: state.messages, length: state.messages.length });
  }
  for (const item of mail) {
    state.messages.push(mailMessage(item));
    state.inbox.delete(item.id);
    if (item.byPerson) state.steering.push(textOf(item.content));
  }
  state.heard = state.awaitsReply = true;
  state.verdict = undefined;
}

function spend(state: State, { model, usage, costUsd, savedUsd = 0 }: EntryOf<"reply" | "spent">): void {
  addSpent(state.spent, { model, usage, costUsd });
  state.usage = addUsage(state.usage, usage);
  state.costUsd = state.costUsd === null || costUsd === null ? null : state.costUsd + costUsd;
  state.runCostUsd += costUsd ?? 0;
  state.savedUsd += savedUsd;
}

function takeReply(state: State, { parts, stop, usage, refusal, sentBack }: EntryOf<"reply">, seq: number): void {
  const size = totalTokens(usage);
  state.workedTokens += state.contextTokens ? Math.max(0, size - state.contextTokens) : usage.output;
  state.contextTokens = size;
  state.turns++;

  // An answer that the output limit cut is one text with what follows it.
  const begun = state.lastReply?.stop === "length" ? state.lastReply.text : undefined;
  const text = (begun ?? "") + textOf(parts);
  if (begun !== undefined) state.replies.pop();
  const tools = parts.flatMap((part) => (part.type === "call" ? [part.name] : []));
  state.replies.push({ text: sentBack ? "" : text, tools });
  state.lastReply = { text, stop, seq, ...(refusal && { refusal }) };
  if (text.trim()) state.lastText = text;

  const message = replyMessage(parts);
  if (message) state.messages.push(message);
  for (const call of parts) {
    if (call.type !== "call") continue;
    state.open.set(call.id, { call, started: false });
    state.lastCall = call;
    state.toolUses++;
  }
  state.unanswered = state.open.size;
  state.awaitsReply = stop === "pause";
}

function takeResult(state: State, result: EntryOf<"result">): void {
  if (result.takes) state.inbox.delete(result.takes);
  for (const [id, { request }] of state.approvals) if (request.callId === result.callId) state.approvals.delete(id);
  const open = state.open.get(result.callId);
  if (!open || open.result) return;
  open.result = result;
  if (!result.isError || open.started) state.toolsUsed.add(open.call.name);
  else state.failedCalls++;
  if (result.ends && !state.verdict)
    state.replies.push({ text: JSON.stringify(result.ends.value) ?? "", tools: [], isResult: true });
  state.verdict ??= result.ends;
  if (--state.unanswered > 0) return;
  state.messages.push(resultsMessage([...state.open.values()].flatMap((each) => each.result ?? [])));
  state.open.clear();
  state.awaitsReply = true;
}

function settle(state: State, { outcome }: EntryOf<"settled">, at: number): void {
  state.outcome = outcome;
  state.runs++;
  // Only a prompt that came too late starts another run. One that the run failed to take in would fail for ever.
  const neverBegan = !state.heard && state.stopping === undefined;
  silence(state, (mail) => mail.kind !== "prompt" || neverBegan);
  endRun(state, at);
  if (hasWakingMail(state)) beginRun(state, at);
}

function rewind(state: State, to: number, at: number): void {
  const point = state.rewindPoints.get(to);
  if (!point) return;
  for (const seq of state.rewindPoints.keys()) if (seq >= to) state.rewindPoints.delete(seq);
  state.messages = point.messages.slice(0, point.length);
  state.inbox.clear();
  state.open.clear();
  state.unanswered = state.contextTokens = 0;
  state.awaitsReply = false;
  state.outcome = undefined;
  endRun(state, at);
}
