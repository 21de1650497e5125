// What Covey's own plugins offer to front ends, for things that the person asks for directly.
import type { ShellRun } from "./display.js";
import { defineService, type Service } from "./services.js";

/** What the root's next request would hold, in tokens. */
export interface ContextUsage {
  window: number;
  used: number;
  /** The conversation is compacted when it grows past this. */
  compactsAt: number;
  /** Estimates that add up to `used`, the largest first. */
  parts: { name: string; tokens: number }[];
}

export interface ContextService {
  usage(): Promise<ContextUsage>;
  /**
   * Replaces the root's conversation by a summary, which gives most room to `focus`. Says whether that made it shorter:
   * if not, nothing is changed. Throws while the root is at work.
   */
  compact(options: { focus?: string; signal: AbortSignal }): Promise<boolean>;
}

export const CONTEXT: Service<ContextService> = defineService("covey.context", { passive: true });

export interface PersonShellService {
  /**
   * Runs a command in the session's folder as the person's own act, so no rule, hook or sandbox applies. Its output comes
   * as `tool_output` events with `id` as their `callId`. The root reads the result before its next step, and is not woken.
   */
  run(command: string, options: { id: string; signal: AbortSignal }): Promise<ShellRun>;
}

export const PERSON_SHELL: Service<PersonShellService> = defineService("covey.person-shell", { passive: true });
