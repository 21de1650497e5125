import type { ApprovalAnswer, ApprovalRequest } from "./approvals.js";
import type { Message, ToolCall, Usage } from "./conversation.js";
import type { AgentSpec, Entry, Job, Mail, Outcome, Receipt } from "./log.js";

/** `running`, or how its last run ended. */
export type AgentStatus = "running" | Outcome["status"];

/** The fold of an agent's log, but for its conversation. */
export interface AgentState {
  /** Its prompt, tools, model, ceiling, limits and folder, with every later change. */
  readonly spec: AgentSpec;
  /** The number of its last entry. */
  readonly seq: number;
  /** Runs that have ended. */
  readonly runs: number;
  /** How the last of them ended. */
  readonly outcome: Outcome | undefined;
  /** Model calls in the present run. */
  readonly turns: number;
  /** Its last reply, if the present run has had one. */
  readonly lastReply:
    | { readonly text: string; readonly stop: string; readonly seq: number; readonly refusal?: string }
    | undefined;
  /** The last text of the present run that was not empty. */
  readonly lastText: string;
  /** The replies of the present run, with the tools that each called, and its typed results as JSON. */
  readonly replies: readonly {
    readonly text: string;
    readonly tools: readonly string[];
    readonly isResult?: boolean;
  }[];
  /** The person's own messages that a child has taken in during its present run. */
  readonly steering: readonly string[];
  /** Why the present run is being stopped, if it is. */
  readonly stopping: string | undefined;
  /** Mail that has not joined its conversation yet, by id. */
  readonly inbox: ReadonlyMap<string, Mail>;
  /** Jobs that have not ended. */
  readonly jobs: ReadonlyMap<string, Job>;
  /** Each read gives a copy. */
  readonly notes: ReadonlyMap<string, unknown>;
  /** What its open calls have asked of the person. */
  readonly approvals: ReadonlyMap<string, { readonly request: ApprovalRequest; readonly answer?: ApprovalAnswer }>;
  /** Its own tokens in all its runs, without its children's. */
  readonly usage: Usage;
  /** Null once a call had an unknown price. */
  readonly costUsd: number | null;
  /** The known cost of the present run. */
  readonly runCostUsd: number;
  /** What the provider's cache saved. */
  readonly savedUsd: number;
  /** The size of its conversation at its last reply. */
  readonly contextTokens: number;
  readonly toolUses: number;
  readonly lastCall: ToolCall | undefined;
  readonly createdAt: number;
  /** Time spent in runs that have ended, less the time that the present one lay in the store after a crash. */
  readonly elapsedMs: number;
  /** When the present run began. */
  readonly runningSince: number | undefined;
}

/**
 * A live agent, the root or a child: a durable log and an inbox. Tools and middleware get the one that they work for.
 *
 * Whatever happens to an agent is first appended to its log, and `state` is what those entries add up to. So `state` is
 * the same after a crash and a resume, while anything kept on this object, or in a variable, is gone.
 *
 * - To read its set-up, use `state.spec`. Start paths at `state.spec.cwd`, which for an isolated child is its worktree.
 * - To keep something with it, use a note from `defineNote`.
 * - To tell it something, `post` mail. It reads that before its next step, and if it has ended it runs again.
 * - To wait for it, use `until`. In a tool, pass that to `wait`, so that the caller gives up its place meanwhile.
 *
 * The object belongs to one open session. Apps and front ends see an `AgentSummary` in its place.
 */
export interface Agent {
  /** `root` for the root. A child's is the same after a resume. */
  readonly id: string;
  /** Undefined for the root. */
  readonly parent: Agent | undefined;
  /** In order of creation, ended ones too. */
  readonly children: readonly Agent[];
  /** 0 for the root. */
  readonly depth: number;
  /** Always the present state. It is changed only by entries. */
  readonly state: AgentState;
  /** Whether it is in a run, or has mail that starts one. */
  readonly active: boolean;
  /** Its conversation, while it runs. An ended child holds none in memory. */
  readonly messages: readonly Message[];
  /**
   * Changes `state` at once, and resolves when the entry is durable. What is appended in one tick commits together.
   * Entries are the storage format: a plugin keeps its own state in notes.
   */
  append(entry: Entry, key?: string): Promise<void>;
  /** Appends mail, which wakes the agent. */
  post(mail: Mail): Promise<void>;
  /** Stores a copy of a JSON value, unless the note has that value already. `defineNote` adds a type. */
  note(name: string, value: unknown): Promise<void>;
  /** Resolves once `condition` holds, checking after each of this agent's entries. Rejects when `signal` aborts. */
  until(condition: () => boolean, signal?: AbortSignal): Promise<void>;
  /** Stops its run and all that lies below it, and resolves when they have ended. */
  stop(reason: string): Promise<void>;
}

/** An agent as observers see it. */
export interface AgentSummary {
  id: string;
  parentId: string | null;
  depth: number;
  type: string;
  description: string;
  name?: string;
  color?: string;
  callId?: string;
  /** `provider/model`. */
  model: string;
  status: AgentStatus;
  /** For a running agent of a live session: `queued` for a place, or `waiting` on others. */
  activity?: "queued" | "working" | "waiting";
  background: boolean;
  outcome?: Outcome;
  /** As of its last run, for a child that has had one. */
  receipt?: Receipt;
  lastCall?: ToolCall;
  /** A short model-written account of its progress, if those are on. */
  progress?: string;
  toolUses: number;
  usage: Usage;
  costUsd: number | null;
  /** What the provider's cache saved. */
  savedUsd: number;
  contextTokens: number;
  /** Tokens that a child worked through and its parent never had to hold. */
  contextSavedTokens: number;
  createdAt: number;
  elapsedMs: number;
  /** While it runs, the time since this adds to `elapsedMs`. */
  runningSince?: number;
}
