import type { Agent } from "./agent.js";
import type { WithContext } from "./app.js";
import type { Ceiling } from "./authority.js";
import type { Block } from "./conversation.js";
import type { AgentDraft, Host } from "./host.js";
import type { Outcome, ToolOutput } from "./log.js";
import type { ModelInfo, ModelReply, ModelRequest, StreamOptions } from "./model.js";
import type { Tool, ToolContext } from "./tool.js";

/** What `model` middleware wraps: one request to a provider. */
export interface ModelCall extends StreamOptions, WithContext {
  agent: Agent;
  host: Host;
  /** `turn` for a step of the conversation, else what a side call is for. */
  purpose: string;
  request: ModelRequest;
  info: ModelInfo;
  /** Called with what an attempt that broke off has cost, as that is logged. Null if the price is unknown. */
  onBroken?(costUsd: number | null): void;
}

/** What `tool` middleware wraps: one call, before the gate has judged it. */
export interface ToolInvocation extends ToolContext {
  tool: Tool;
  /** Valid for the tool. If middleware replaces it, it is checked again, and the gate judges what it has become. */
  input: unknown;
  /** Whether it may run again after a crash. */
  repeatable: boolean;
  /** A hook's say. `allow` never lifts the ceiling, or a deny or ask rule. */
  advice?: { decision: "allow" | "ask"; reason?: string };
  /** It is judged, and confined, as the call of a child that is isolated there. */
  confinedTo?: Ceiling["confinedTo"];
}

/** What `run` middleware wraps: an agent's steps, from its mail to an outcome. */
export interface AgentRun extends WithContext {
  agent: Agent;
  host: Host;
  /** Aborts when the agent is stopped or the session closes. It may have done so already. */
  signal: AbortSignal;
  /** Waits on others without holding a place among the agents at work. */
  wait<T>(promise: Promise<T>): Promise<T>;
}

/** What the person sends to the root. */
export interface Submission extends WithContext {
  host: Host;
  content: Block[];
  signal: AbortSignal;
}

type Around<Input, Output> = (input: Input, next: (input: Input) => Promise<Output>) => Promise<Output>;

/**
 * Where middleware nests, from the outside in.
 * - `observe`: sees each call and run once, and its final result
 * - `workspace`: gives an agent its folder and memory
 * - `policy`: hooks and review
 * - `result`: decides whether an answer is finished
 * - `context`: fits and caches a request
 * - `retry`: repeats a model call
 * - `attempt`: sees each attempt, as the budget does
 * - `inner`: last before the provider, the gate or the driver, where the input is final
 */
export const PHASES = ["observe", "workspace", "policy", "result", "context", "retry", "attempt", "inner"] as const;
export type Phase = (typeof PHASES)[number];

/** Within a phase, the first middleware is the outermost. The gate is always the innermost around a tool. */
export interface Middleware {
  name: string;
  /** Without one, it stays outside all middleware that is listed after it, and so outside Covey's own. */
  phase?: Phase;
  model?: Around<ModelCall, ModelReply>;
  tool?: Around<ToolInvocation, ToolOutput>;
  /**
   * `next` takes steps until the agent has an outcome. The chain is entered again after a crash, and when mail
   * arrives before a completed outcome is stored: to make an agent go on, post it mail.
   */
  run?: Around<AgentRun, Outcome>;
  /** Gives the content that reaches the root. Throwing refuses the prompt. */
  prompt?: Around<Submission, Block[]>;
  /** Shapes an agent before it is stored. Throwing refuses the spawn. */
  prepare?(draft: AgentDraft, host: Host): void | Promise<void>;
}
