import type { z } from "zod";
import type { AgentSummary } from "./agent.js";
import type { AgentDefinition, AgentRef, AppContext, Attachment, Metadata, PastMessage } from "./app.js";
import type { ApprovalAnswer, ApprovalRequest } from "./approvals.js";
import type { PermissionMode, PermissionRule } from "./authority.js";
import type { RewindOptions, SessionDiff, UndoOptions, UndoReport } from "./checkpoints.js";
import type { Configuration, McpServerStatus } from "./configuration.js";
import type { Block, Usage } from "./conversation.js";
import type { IsolationName } from "./driver.js";
import type { Denial, Pause, SessionEvent } from "./events.js";
import type { Extensions } from "./extensions.js";
import type { Job, LogRecord, Outcome, ToolOutput } from "./log.js";
import type { ModelInfo, ModelRef, ModelSettings, Prompt } from "./model.js";
import type { Terms } from "./profile.js";
import type { Service } from "./services.js";
import type { StreamEvent } from "./stream.js";
import type { Delivery } from "./tasks.js";

/** Its model settings are the root's. On resume, each that is given replaces the stored one. `Agent` is how it names the root. */
export interface SessionOptions<Agent extends AgentRef = string> extends ModelSettings {
  /** The id of a new session. */
  id?: string;
  /** The id of a stored session to carry on. */
  resume?: string;
  /** `provider/model$level`. On resume, it replaces the stored one. */
  model?: string;
  permissionMode?: PermissionMode;
  /** The profile that the root uses, or one of the Covey's `agents`. A conversation that it has handed on stays there. */
  agent?: Agent;
  /** On resume, the root takes up its profile's present prompt, tools and result, in place of the stored ones. */
  refreshPrompt?: boolean;
  /** Reaches tools and middleware. It is never stored, so give it again on resume. */
  context?: AppContext;
  /** A new session's labels. On resume, each must match the stored one, or the session is not found. */
  metadata?: Metadata;
  /** The root's model calls per prompt. */
  maxTurns?: number;
  /** Offer the root only the tools to delegate. */
  coordinator?: boolean;
  /** Someone will call `answer` for `approval` events. Without this or `onApproval`, what would ask is denied. */
  interactive?: boolean;
  onApproval?(request: ApprovalRequest): ApprovalAnswer | Promise<ApprovalAnswer>;
  /** When only requests for approval are left, the result comes back `paused`. Any process can answer them later. */
  pauseForApprovals?: boolean;
  /** At a usage limit whose reset is known, wait for it and go on. Otherwise the result comes back `paused`. */
  waitForLimits?: boolean;
  /** Hears events from the very start. */
  onEvent?(event: SessionEvent): void;
}

/** For one prompt. */
export interface SendOptions {
  /** `tree`, the default: until every agent has ended and the root has heard. `turn`: until the root has answered. */
  until?: "turn" | "tree";
  /** Ends the turn as `interrupt` does. The result is then `stopped`. */
  signal?: AbortSignal;
  /** In place of the session's, for this turn and the children that it starts. */
  context?: AppContext;
  attachments?: readonly Attachment[];
  /** For this turn alone, which then refuses background work and `SendMessage`. */
  model?: string;
  subagentModel?: string;
  apiKey?: string;
}

/** For going on with no new prompt. */
export interface CarryOnOptions extends Pick<SendOptions, "until" | "signal" | "context"> {
  /** Only the agents that are running go on. A root that has stopped or failed, or was never prompted, is left so. */
  onlyRunning?: boolean;
}

/** The whole tree's, resumes included. */
export interface Totals {
  usage: Usage;
  /** Null if a model's price is unknown. */
  costUsd: number | null;
  savedUsd: number;
  contextSavedTokens: number;
}

export interface Paused {
  /**
   * A usage limit holds the work. The status is `failed`, but no agent has ended: `carryOn`, a new prompt, `delegate`
   * with the same key, or a resume goes on from each agent's last step.
   * With `pauseForApprovals` the code may be `approval`, and the status is then `partial`: answer its `requests`, and go on.
   */
  paused?: Pause;
}

/** How a turn ended. */
export interface RunResult<Output = unknown> extends Outcome, Paused {
  /** The typed result of a root that has an `outputSchema`. */
  value?: Output;
  /** The root took in another prompt before it had answered this one, so this answer is to both. */
  shared?: boolean;
  /** The root's model calls. */
  turns: number;
  durationMs: number;
  denials: Denial[];
  totals: Totals;
}

/** A turn's events, for one reader. The turn runs whether or not they are read. */
export interface TurnStream<Output = unknown> extends AsyncIterable<StreamEvent> {
  /** What `send` would give. It is for the app, and not to be forwarded. If it rejects, reading throws too. */
  readonly result: Promise<RunResult<Output>>;
}

/** Its model settings go over the profile's. `Agent` is how it names the child. */
export interface DelegateOptions<Agent extends AgentRef = string> extends ModelSettings, Terms {
  /** A profile's name, or one of the Covey's `agents`; `general-purpose` if absent. */
  agent?: Agent;
  prompt: string;
  attachments?: readonly Attachment[];
  /** An earlier conversation, which the prompt carries on. */
  history?: readonly PastMessage[];
  /** In place of the session's. */
  context?: AppContext;
  description?: string;
  /** Any model or alias. It goes over the profile's, and `subagentModel` goes over it. */
  model?: string;
  isolation?: IsolationName;
  /** A JSON Schema for the outcome's `value`. */
  outputSchema?: Record<string, unknown>;
  /** The same key finds the same child, also after a resume: one that has ended is not run again. */
  key?: string;
  /**
   * A stored child that had the same task. If it changed nothing, its profile, model and instructions are the same, and
   * its calls give the same results now, this child gives its answer and no model is called.
   */
  reuse?: { sessionId: string; agentId: string };
  /** Gives the child `escalate`, with which it may put up to three questions to this function. */
  onEscalate?(question: string): string | Promise<string>;
  signal?: AbortSignal;
}

export interface RuleChange extends Pick<PermissionRule, "behavior" | "rule"> {
  action: "add" | "remove";
}

export interface UsableModels {
  provider: string;
  models: { id: string; contextWindow?: number }[];
  /** Its server gave the list, so it has no others. */
  isComplete?: boolean;
  /** It has a server to ask, which nobody has named. */
  unasked?: boolean;
  /** Why its server could not be asked. */
  error?: string;
}

/** One conversation, and the tree of agents that works on it. `Output` is the root's typed result. */
export interface Session<Output = unknown> {
  readonly id: string;
  /** The settings, rules and profiles of its folder. */
  readonly configuration: Configuration;
  /** Sends the root a prompt or a slash command. If it is at work, it sees the prompt before its next step. */
  send(prompt: string | Block[], options?: SendOptions): Promise<RunResult<Output>>;
  /** As `send`, or with no prompt as `carryOn`, with events that are safe to forward to the user. */
  stream(prompt?: string | Block[], options?: SendOptions): TurnStream<Output>;
  /** Carries on what was unfinished, with no new prompt. */
  carryOn(options?: CarryOnOptions): Promise<RunResult<Output>>;
  /** Runs a child from code, and gives its outcome whatever that is. The root's conversation is not touched. */
  delegate(options: DelegateOptions<AgentRef>): Promise<Outcome & Paused & { agentId: string }>;
  delegate(options: DelegateOptions): Promise<Outcome & Paused & { agentId: string }>;
  /** As `delegate`, but gives the typed value or the text, and throws unless the child completes. */
  ask<T>(options: Omit<DelegateOptions<AgentRef>, "outputSchema"> & { schema: z.ZodType<T> }): Promise<T>;
  ask<T>(options: Omit<DelegateOptions<AgentRef>, "outputSchema"> & { agent: AgentDefinition<T> }): Promise<T>;
  ask(options: Omit<DelegateOptions<AgentRef>, "outputSchema">): Promise<string>;
  ask(options: Omit<DelegateOptions, "outputSchema">): Promise<string>;
  /** Calls a tool as the root, through the gate, in place of its model. */
  callTool(
    name: string,
    input: Record<string, unknown>,
    options?: { signal?: AbortSignal; callId?: string },
  ): Promise<ToolOutput>;

  /** What one of its plugins offers, such as `LANDING`. Children that it sends work to will run. */
  use<Value>(service: Service<Value>): Value | undefined;

  /** Its plugins' slash commands and status items. */
  readonly extensions: Extensions;

  on(listener: (event: SessionEvent) => void): () => void;
  /** The root, then the others in order of creation. */
  agents(): AgentSummary[];
  agent(id: string): AgentSummary | undefined;
  /** Background shell commands that are running. */
  jobs(): (Job & { agentId: string })[];
  log(agentId: string): Promise<LogRecord[]>;
  totals(): Totals;
  /** The root's present set-up. */
  describe(): { model: string; mode: PermissionMode; prompt: Prompt; mcpServers: readonly McpServerStatus[] };
  /** The size of the root's model's context, in tokens. */
  contextWindow(): Promise<number>;
  /** What a name for a model means, and what is known of that model. */
  describeModel(name: string): Promise<ModelInfo & { model: ModelRef }>;
  /** The models of one provider, or of each that can be used. */
  models(provider?: string): Promise<UsableModels[]>;
  /** The rules of settings and flags, and with the source `session` those that the person has approved in it. */
  rules(): PermissionRule[];
  /** Adds a rule to the project's local settings, or removes one from there and from the session. It holds at once. */
  changeRule(change: RuleChange): Promise<void>;

  /** What waits for an answer, also from before a resume. */
  approvals(): ApprovalRequest[];
  answer(requestId: string, answer: ApprovalAnswer): Promise<void>;
  /** Sends a child the person's own words. */
  message(agentId: string, text: string): Promise<Delivery>;
  /** Tells the root of something that happened outside its conversation. It reads that before its next step, and is not woken. */
  remind(text: string): Promise<void>;
  /** Stops an agent or a job, and all below it. */
  stop(taskId: string): Promise<void>;
  moveToBackground(agentId: string): Promise<void>;
  /** Ends the root's turn, with its foreground children. Background work goes on. */
  interrupt(): Promise<void>;
  setModel(model: string): Promise<void>;
  setMode(mode: PermissionMode): Promise<void>;
  /** The person's prompts in the present conversation, oldest first. */
  rewindPoints(): Promise<{ seq: number; at: number; text: string }[]>;
  /** Takes the conversation back to before that prompt, and stops what was started since. Files stay as they are. */
  rewind(seq: number): Promise<void>;
  /** Gives what was done to the files, if they were meant. */
  rewind(seq: number, options: RewindOptions): Promise<UndoReport | undefined>;
  /** What its agents have changed in the workspace, but for what is undone. */
  diff(options?: Pick<UndoOptions, "agent">): Promise<SessionDiff>;
  /** Takes back the changes of the latest prompt that has any, or one child's. It changes all the files or none. */
  undo(options?: UndoOptions): Promise<UndoReport>;
  /** Brings back what the last undo took. */
  redo(options?: Pick<UndoOptions, "dryRun">): Promise<UndoReport>;
  /** Ends every process and gives up the session. Unfinished agents go on when it is resumed. */
  close(): Promise<void>;
}
