import type { Agent } from "./agent.js";
import type { AppContext, PastMessage, WithContext } from "./app.js";
import type { ApprovalAnswer, ApprovalSubject } from "./approvals.js";
import type { Configuration, McpServerStatus } from "./configuration.js";
import type { Block, Message } from "./conversation.js";
import type { Isolation, IsolationName } from "./driver.js";
import type { Pause, SessionEvent } from "./events.js";
import type { AgentSpec, Job, LogRecord, ToolOutput } from "./log.js";
import type { ToolInvocation } from "./middleware.js";
import type { ModelInfo, ModelRef, ModelReply, ModelSettings, Relayed } from "./model.js";
import type { Note } from "./notes.js";
import type { Permissions } from "./permissions.js";
import type { Ports } from "./ports/ports.js";
import type { Profile, Terms } from "./profile.js";
import type { Service } from "./services.js";
import type { Tasks } from "./tasks.js";
import type { Tool } from "./tool.js";

/** What `host.spawn` makes a child from. Its ceiling is never wider than its parent's. */
export interface SpawnRequest extends Terms {
  parent: Agent;
  /** The child's id derives from its parent and this, so asking twice finds the same child. */
  key: string;
  /** The parent's tool call, if one makes it. */
  callId?: string;
  profile: Profile;
  description: string;
  prompt: string;
  /** Images and more text, after the prompt. */
  attachments?: readonly Block[];
  /** Messages that come before the prompt. */
  history?: readonly PastMessage[];
  /** Its parent's if absent. */
  context?: AppContext;
  /** Cuts short what is done before the child exists, such as its guardrails and its worktree. */
  signal?: AbortSignal;
  name?: string;
  /** Any model or alias. It goes over the profile's, and `subagentModel` goes over it. */
  model?: string;
  /** The profile's if absent. */
  isolation?: IsolationName;
  outputSchema?: Record<string, unknown>;
  /** It starts from its parent's conversation, with its parent's prompt and model. */
  fork?: boolean;
  /** Its parent is not told when it ends, and it does not count against `maxPerSession`. */
  detached?: boolean;
  /** Nothing waits for it: its result arrives as a notification. */
  background?: boolean;
  /**
   * A stored child that had the same task. If it changed nothing, its profile, model and instructions are the same, and
   * its calls give the same results now, this child gives its answer and no model is called.
   */
  reuse?: { sessionId: string; agentId: string };
  /** Its first notes. */
  notes?: Record<string, unknown>;
}

/** An agent about to be made, which `prepare` middleware may change. The root is drafted too. */
export interface AgentDraft extends WithContext {
  readonly id: string;
  readonly depth: number;
  /** Absent for the root. */
  readonly request: SpawnRequest | undefined;
  /** Absent for a root that uses none. A fork has a profile named `fork`. */
  readonly profile: Profile | undefined;
  spec: Omit<AgentSpec, "prompt">;
  /** If set, its system prompt is this and its `sections`, with no word of Covey's own. */
  instructions?: string;
  /** Parts of its system prompt, by name. They must be the same for siblings of one profile. A fork keeps its parent's. */
  sections: { memory?: string; skills?: string; [name: string]: string | undefined };
  /** Paragraphs that go before the prompt in its first message: the place for what differs between siblings. */
  preface: string[];
  notes: Record<string, unknown>;
}

/** A model call outside an agent's conversation, billed to that agent. */
export interface SideCall extends Pick<ModelSettings, "temperature" | "topP"> {
  purpose: string;
  /** The agent's own if absent, as is `context`. */
  model?: ModelRef;
  context?: AppContext;
  system: string;
  messages: readonly Message[];
  maxOutputTokens: number;
  /** Another program's request, which is budgeted, retried and billed like any other. */
  relayed?: Relayed;
  signal: AbortSignal;
}

/** For `host.runStep`. */
export interface StepOptions extends Pick<ToolInvocation, "callId" | "signal" | "wait" | "advice" | "confinedTo"> {
  /** Skips middleware, for a step that hooks have seen in another form. */
  gateOnly?: boolean;
}

/** What the work of `host.startJob` ends with. */
export interface JobEnd {
  status: "completed" | "failed" | "stopped";
  /** How it ended, and the end of its output. */
  text: string;
}

/**
 * One session, as its plugins see it. `setup` gets it, as do tools, middleware, drivers and slash commands. Apps see the
 * same session as a `Session`, which alone can answer approvals.
 *
 * | to | use |
 * | --- | --- |
 * | look at the tree | `root`, `agent`, `agents`, `log`, `tasks` |
 * | start work | `spawn` and `resultOf` for a child, `startJob` for anything else in the background |
 * | act for an agent, under its ceiling and its budget | `callTool`, `runStep`, `callModel` |
 * | ask the person, or the gate | `askPerson`, `permissions` |
 * | reach files, commands and the web | `ports` |
 * | work with other plugins | `provide`, `use` |
 * | watch and report | `on`, `emit` |
 *
 * What goes through `ports` is not judged by the gate. In `setup` the tree is not ready: use `root`, and all that takes an
 * agent, from `start` on. One process may hold many sessions, each with a host of its own.
 */
export interface Host {
  readonly sessionId: string;
  /** For this session's files, such as long outputs. It may not exist yet. Agents may read it unasked. */
  readonly folder: string;
  /** The settings, rules and profiles of its folder. Read it on use, since a reload replaces it. */
  readonly configuration: Configuration;
  /** The outside world, which a test or an app may have replaced. Commands that are started here end with the session. */
  readonly ports: Ports;
  /** Whether the session was opened from the store. */
  readonly resumed: boolean;
  /** There from `start` on, not yet in `setup`. */
  readonly root: Agent;
  agent(id: string): Agent | undefined;
  /** In order of creation. */
  agents(): Iterable<Agent>;
  /** An agent's stored entries, with all that was appended so far. */
  log(agentId: string): Promise<LogRecord[]>;
  /** All plugins' tools, whichever agents are offered them. */
  tools(): readonly Tool[];
  mcpServers(): readonly McpServerStatus[];
  /** The kinds of isolation that a child can be given. */
  isolations(): readonly Isolation[];
  /** The notes that the runtime and the plugins have listed. */
  notes(): readonly Note[];
  /** What the gate would say, without running anything. */
  readonly permissions: Permissions;
  /** Finds, messages and reads an agent's children and jobs. */
  readonly tasks: Tasks;
  /** Offers something to the session's other plugins. Call it in `setup`. Each service can be provided once. */
  provide<Value>(service: Service<Value>, value: Value): void;
  /** What a plugin has provided. Ask from `start` on, when every `setup` has run. */
  use<Value>(service: Service<Value>): Value | undefined;
  /** The enabled profile that a name means, matched loosely. Throws, listing the candidates, if not exactly one. */
  profile(name: string): Profile;
  /** Resolves when the child and its first message are durable. */
  spawn(request: SpawnRequest): Promise<Agent>;
  /**
   * The agent goes on under another profile: its prompt, tools and result, and its model if it names one. The conversation
   * stays, and the lower of each limit. Call it from run middleware, when no call is open.
   */
  handOff(agent: Agent, profile: Profile): Promise<void>;
  /** Waits for a child's first run, and gives the result of a call that delegated to it. The child is stopped on abort. */
  resultOf(child: Agent, signal: AbortSignal): Promise<ToolOutput>;
  /** Puts background work on the agent's task list and starts it. The agent is notified when it ends. */
  startJob(agent: Agent, job: Job, work: (signal: AbortSignal) => Promise<JobEnd>): Promise<void>;
  /** Stops a job, and gives the id of the mail that says so. */
  stopJob(agent: Agent, jobId: string): Promise<string>;
  /** Whether the agent works on one turn's own model or credential, which background work would outlive. */
  isOneOff(agent: Agent): boolean;
  /** The model that a name or an alias means, where `inherit` is the agent's. Throws if it cannot be called. */
  resolveModel(text: string, agent: Agent): ModelRef;
  /** A model's limits and abilities. It may ask the provider's server. */
  describeModel(model: ModelRef): Promise<ModelInfo>;
  /** Calls the agent's model through model middleware, outside its conversation. The agent pays. */
  callModel(agent: Agent, call: SideCall): Promise<ModelReply>;
  /** Runs a tool as `agent`, through hooks and the gate, outside its conversation. */
  callTool(
    agent: Agent,
    name: string,
    input: Record<string, unknown>,
    signal: AbortSignal,
    callId?: string,
  ): Promise<ToolOutput>;
  /**
   * Runs one step of a larger call as `agent`, through middleware and the gate. The tool need not be listed or offered.
   * No entry or `tool` event records the step, so the larger call must be safe to repeat.
   */
  runStep<Input>(agent: Agent, tool: Tool<Input>, input: Input, options: StepOptions): Promise<ToolOutput>;
  /** Whether there is a person to ask. */
  readonly canAsk: boolean;
  /** Asks the root's person, durably: the same call and subject after a crash finds the earlier answer. */
  askPerson(agent: Agent, callId: string, subject: ApprovalSubject, signal: AbortSignal): Promise<ApprovalAnswer>;
  /** What the plugins' prompt sections say that an agent must still know after compaction. Each is cut fairly to fit. */
  restate(agent: Agent, maxBytes?: number): Promise<string>;
  /** Holds an agent that has met a usage limit, and resolves when it should try again. */
  pause(agent: Agent, pause: Pause, signal: AbortSignal): Promise<void>;
  /** Resolves when all that was appended so far is durable. */
  flush(): Promise<void>;
  /** `value` with provider keys taken out of its strings. */
  redact<Value>(value: Value): Value;
  /** Tells every listener, such as of a `diagnostic`. It is not stored. */
  emit(event: SessionEvent): void;
  /** Hears the session's events. Gives the function that stops this. */
  on(listener: (event: SessionEvent) => void): () => void;
}
