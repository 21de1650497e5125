import type { Agent } from "./agent.js";
import type { ToolOutput } from "./log.js";
import type { ToolInvocation } from "./middleware.js";
import type { Tool } from "./tool.js";

/** Names something that one plugin offers to others in a session: see `host.provide` and `host.use`. */
export interface Service<Value> {
  readonly name: string;
  /** It sends agents no work, so asking a resumed session for it does not set them going. */
  readonly passive?: boolean;
  /** Never set. It carries the type. */
  readonly type?: Value;
}

/** Tokens match by name, so two copies of a package agree. */
export function defineService<Value>(name: string, options?: { passive?: boolean }): Service<Value> {
  return { name, ...options };
}

/** The most that a model call could cost. */
export interface CallQuote {
  /** As if none of it were in the cache. */
  inputUsd: number;
  perOutputTokenUsd: number;
}

/** The session's budget, for model calls that are made in another process. Reservations outlive a crash. */
export interface BudgetService {
  /** Whether any limit binds the agent. */
  limits(agent: Agent): boolean;
  /**
   * Waits for room, and gives the output limit that the call may have. Throws if there will be none.
   * `id` is unique in the session, and asking twice reserves once.
   */
  reserve(
    agent: Agent,
    id: string,
    call: { model: string; quote: CallQuote; maxOutputTokens: number },
    signal: AbortSignal,
  ): Promise<number>;
  /** Counts money that the agent's log has just recorded. */
  charge(agent: Agent, costUsd: number): void;
  /** `cut`: the reply reached its output limit. `lost`: nobody knows what the call cost, so its input is charged. */
  release(agent: Agent, id: string, end: "used" | "cut" | "lost"): void;
  /** The ids of the agent's open reservations. */
  reservations(agent: Agent): string[];
}

export const BUDGET: Service<BudgetService> = defineService("covey.budget");

/** All that hooks need to know of a call. */
export type HookedCall = Pick<ToolInvocation, "agent" | "host" | "tool" | "callId" | "input" | "advice" | "signal">;

/** A call as its PreToolUse hooks left it, with what they add to its result. */
export type ScreenedCall = { refusal: ToolOutput } | (Pick<HookedCall, "input" | "advice"> & { notes: string[] });

/** The person's PreToolUse and PostToolUse hooks, for calls that are run in another process. */
export interface ToolHooksService {
  applyTo(agent: Agent, tool: Tool): boolean;
  before(call: HookedCall): Promise<ScreenedCall>;
  after(call: HookedCall, output: ToolOutput, notes: readonly string[]): Promise<ToolOutput>;
}

export const TOOL_HOOKS: Service<ToolHooksService> = defineService("covey.tool-hooks");

/** A server's prompt. Sending `/name arguments` to the session runs it. */
export interface McpPrompt {
  name: string;
  description: string;
  argumentHint?: string;
}

/** The session's MCP servers, for a front end. */
export interface McpService {
  prompts(): McpPrompt[];
  /**
   * Brings the connections in line with the configuration, and tries again each that has failed. The server `restart`
   * is connected anew even if it works.
   */
  reconnect(restart?: string): Promise<void>;
  /** Begins a sign-in, and gives the address that the person must open. The server is connected when they are done. */
  login(server: string): Promise<string>;
}

export const MCP_SERVERS: Service<McpService> = defineService("covey.mcp", { passive: true });
