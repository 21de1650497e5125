import {
  type AgentState,
  type ApprovalAnswer,
  type ApprovalRequest,
  type Entry,
  type Job,
  type LogRecord,
  type Mail,
  type Message,
  NO_USAGE,
  type ToolCall,
} from "@covey/contracts";
import type { Spent } from "@covey/internal";
import { Notes } from "./notes.js";
import { pastMessages } from "./transcript.js";

export type EntryOf<Type extends Entry["type"]> = Extract<Entry, { type: Type }>;
type Writable<T> = { -readonly [Key in keyof T]: T[Key] };

export interface OpenCall {
  call: ToolCall;
  /** Its intent is logged, so it may have had its effect. */
  started: boolean;
  result?: EntryOf<"result">;
}

/** The whole fold of a log. It is kept and added to, never made anew for a step. */
export interface State extends Writable<AgentState> {
  parentId: string | null;
  forkAt: number | undefined;
  lastEntryAt: number;
  inbox: Map<string, Mail>;
  jobs: Map<string, Job>;
  notes: Map<string, unknown>;
  approvals: Map<string, { request: ApprovalRequest; answer?: ApprovalAnswer }>;
  replies: AgentState["replies"][number][];
  steering: string[];
  messages: Message[];
  /** The calls of the last reply, until all have results. */
  open: Map<string, OpenCall>;
  unanswered: number;
  /** Whether the model owes a reply. */
  awaitsReply: boolean;
  /** Whether the present run has taken in any mail. */
  heard: boolean;
  /** An agent that never had a prompt has no conversation for other mail to wake. */
  prompted: boolean;
  verdict: { value?: unknown } | undefined;
  /** Since it took in its last prompt: the tools that have succeeded or acted, and how many calls did neither. */
  toolsUsed: Set<string>;
  failedCalls: number;
  /** How far its conversation has grown by its own work, in tokens. */
  workedTokens: number;
  /** `usage` and `costUsd`, by model. */
  spent: Spent[];
  /** When it was at work, without its time in the queue. A run that has not ended has no `to`. */
  spans: { from: number; to?: number }[];
  /** The root's conversation before each prompt. Arrays only grow, so a length marks a past state. */
  rewindPoints: Map<number, { messages: Message[]; length: number }>;
}

export function initialState({ entry, at }: Pick<LogRecord, "entry" | "at">, inherited: Message[] = []): State {
  if (entry.type !== "created") throw new Error(`A log must begin with "created", not "${entry.type}".`);
  return {
    spec: entry.spec,
    parentId: entry.parentId,
    forkAt: entry.forkAt,
    seq: 1,
    lastEntryAt: at,
    runs: 0,
    outcome: undefined,
    turns: 0,
    lastReply: undefined,
    inbox: new Map(),
    jobs: new Map(),
    notes: new Notes(Object.entries(entry.notes ?? {})),
    approvals: new Map(),
    usage: NO_USAGE,
    costUsd: 0,
    runCostUsd: 0,
    savedUsd: 0,
    contextTokens: 0,
    toolUses: 0,
    lastCall: undefined,
    createdAt: at,
    elapsedMs: 0,
    runningSince: undefined,
    messages: entry.history ? [...inherited, ...pastMessages(entry.history)] : inherited,
    open: new Map(),
    unanswered: 0,
    awaitsReply: false,
    heard: false,
    prompted: false,
    stopping: undefined,
    verdict: undefined,
    lastText: "",
    replies: [],
    steering: [],
    toolsUsed: new Set(),
    failedCalls: 0,
    workedTokens: 0,
    spent: [],
    spans: [],
    rewindPoints: new Map(),
  };
}

export function isRunning(state: State): boolean {
  return state.runningSince !== undefined;
}
