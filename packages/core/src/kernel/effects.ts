import type { Entry, Mail, Outcome, Tool, ToolCall, ToolOutput } from "@covey/contracts";
import type { LiveAgent } from "./agent.js";
import type { SlotHolder } from "./slots.js";

export interface Run {
  agent: LiveAgent;
  signal: AbortSignal;
  slot: SlotHolder;
}

/** What the loop cannot do itself. The runtime gives these, each wrapped in its middleware. */
export interface Effects {
  aroundRun(run: Run, takeSteps: (signal: AbortSignal) => Promise<Outcome>): Promise<Outcome>;
  /** The last thing before an outcome is stored, however it came about. Never rejects. */
  beforeSettling(agent: LiveAgent, outcome: Outcome): Promise<void> | undefined;
  callModel(run: Run): Promise<Extract<Entry, { type: "reply" }>>;
  /** Never rejects: a failure is an error result. It logs the intent of a call that must not run twice. */
  callTool(run: Run, call: ToolCall, wait: SlotHolder["wait"]): Promise<ToolOutput>;
  effectOf(call: ToolCall): NonNullable<Tool["effect"]>;
  /** The mail, if any, that tells the parent of an outcome. */
  notice(agent: LiveAgent, outcome: Outcome): Mail | undefined;
}
