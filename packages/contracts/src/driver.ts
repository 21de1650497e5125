import type { ToolCall } from "./conversation.js";
import type { AgentDraft, Host } from "./host.js";
import type { Outcome, ToolOutput } from "./log.js";
import type { AgentRun } from "./middleware.js";

/** Something that a driver has done by itself. Text comes in pieces. Each call's id is unique in the agent's log. */
export type DriverStep =
  | { type: "text" | "reasoning"; text: string }
  | ToolCall
  | ({ type: "result"; callId: string } & Pick<ToolOutput, "content" | "isError" | "display">);

/** What a driver gets for one run of an agent. */
export interface DriverRun extends AgentRun {
  /** What the agent has been sent since the driver last answered: its task, a later message, or a reminder. */
  prompt: string;
  /** Calls a tool as the agent, through hooks and the gate, and records it in its transcript. Calls run in turn. */
  callTool(name: string, input: Record<string, unknown>): Promise<ToolOutput>;
  /** Shows a step as it happens, and records it in the agent's transcript. Nothing is run. Do not mix it with `callTool`. */
  report(step: DriverStep): void;
  /** Takes what the agent has been sent meanwhile, if anything. It ends the reply that was being reported, and its calls. */
  takeMail(): Promise<string>;
  /** Lets the ordinary loop take the agent to an outcome. */
  runLoop(): Promise<Outcome>;
}

/**
 * Takes an agent's steps in place of the model loop. It runs inside all run middleware, so the agent still has typed
 * results, its isolation, hooks and traces. It is run again after a crash, and whenever the agent is sent more.
 */
export interface Driver {
  name: string;
  /** Whether it calls the agent's model in this process, which must then have a key. False if absent. */
  needsModel?: boolean;
  /**
   * It copies a conversation that is held elsewhere into the agent's log, and deals with the inbox and with stops.
   * The runtime then records nothing for it, and `prompt` is empty.
   */
  writesLog?: boolean;
  /**
   * It only starts other agents, on behalf of its parent. They count as its parent's do against `maxDepth` and
   * `maxPerSession`, even if detached, and it follows its parent's model.
   */
  onlyDelegates?: boolean;
  /** Gives the answer as `text`, or a typed result as `value`. What it throws fails this agent alone. */
  run(run: DriverRun): Promise<Outcome>;
}

/** A kind of `isolation` that a child can be given. */
export interface Isolation {
  name: string;
  /** Tells a model when to choose it. */
  description: string;
  /** The driver of the children that it isolates. */
  driver?: string;
  /** Sets the child's folder and narrows its ceiling, after all `prepare` middleware. Throwing refuses the spawn. */
  prepare(draft: AgentDraft, host: Host): void | Promise<void>;
  /** Undoes `prepare`, when the child is not created after all. */
  discard?(draft: AgentDraft, host: Host): void | Promise<void>;
}

/**
 * The names that TypeScript takes for `isolation`. A plugin adds its own with
 * `declare module "@covey/contracts" { interface IsolationKinds { container: true } }`.
 */
export interface IsolationKinds {
  worktree: true;
  remote: true;
}

/** `worktree`, `remote`, or a kind that a plugin adds. */
export type IsolationName = keyof IsolationKinds;
