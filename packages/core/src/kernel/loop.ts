import {
  codeOf,
  type Entry,
  type Mail,
  messageOf,
  type Outcome,
  type Tool,
  type ToolCall,
  type ToolOutput,
} from "@covey/contracts";
import type { LiveAgent } from "./agent.js";
import { runCalls } from "./calls.js";
import type { Seat } from "./slots.js";
import { mustGoOn, nextStep, unfinished } from "./step.js";

export interface Run {
  agent: LiveAgent;
  signal: AbortSignal;
  seat: Seat;
}

/** What the loop cannot do itself. The runtime gives these, each wrapped in its middleware. */
export interface Effects {
  aroundRun(run: Run, takeSteps: (signal: AbortSignal) => Promise<Outcome>): Promise<Outcome>;
  /** The last thing before an outcome is stored, however it came about. Never rejects. */
  beforeSettling(agent: LiveAgent, outcome: Outcome): Promise<void> | undefined;
  callModel(run: Run): Promise<Extract<Entry, { type: "reply" }>>;
  /** Never rejects: a failure is an error result. It logs the intent of a call that must not run twice. */
  callTool(run: Run, call: ToolCall, wait: Seat["wait"]): Promise<ToolOutput>;
  effectOf(call: ToolCall): NonNullable<Tool["effect"]>;
  /** The mail, if any, that tells the parent of an outcome. */
  notice(agent: LiveAgent, outcome: Outcome): Mail | undefined;
}

/** The one loop: takes any agent, root or child, new or recovered, through one run. */
export async function runAgent(run: Run, effects: Effects): Promise<void> {
  const { agent } = run;
  const { state } = agent;
  for (;;) {
    const { seq } = state;
    const outcome = await effects
      .aroundRun(run, (signal) => takeSteps({ ...run, signal }, effects))
      .catch((error) => failure(agent, error));
    await effects.beforeSettling(agent, outcome);

    // Mail may have come while middleware was finishing. Nothing is awaited between this check and the settlement.
    const isOutdated = mustGoOn(state) || (state.stopping !== undefined && state.inbox.size > 0);
    if (outcome.status === "completed" && state.seq > seq && isOutdated) continue;
    const notice = effects.notice(agent, outcome);
    // Appended in one tick, the settlement and the parent's mail commit together: the result arrives exactly once.
    const settled = agent.append({ type: "settled", outcome });
    if (notice) agent.parent?.post(notice);
    return settled;
  }
}

async function takeSteps(run: Run, effects: Effects): Promise<Outcome> {
  const { agent, seat } = run;
  for (;;) {
    await seat.take();
    const step = nextStep(agent.state);
    if (step.do === "settle") return step.outcome;
    if (step.do === "deliver") await agent.append({ type: "delivered" });
    else if (step.do === "tools") await runCalls(run, step.calls, effects);
    else {
      const reply = await effects.callModel(run).catch((error) => failure(agent, error));
      if ("status" in reply) return halting(run) ?? reply;
      await agent.append(reply);
    }
  }
}

/** A session that closes ends no run: middleware must not take it for an outcome and clean up. */
function halting({ signal }: Run): undefined {
  if (codeOf(signal.reason) === "closed") throw signal.reason;
}

function failure({ state }: LiveAgent, error: unknown): Outcome {
  if (state.stopping !== undefined) return unfinished(state, "stopped", "stopped", state.stopping);
  return unfinished(state, "failed", codeOf(error) ?? "error", messageOf(error));
}
