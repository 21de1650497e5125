import type { Outcome } from "@covey/contracts";
import { isClosing, outcomeOfError } from "@covey/internal";
import { runCalls } from "./calls.js";
import type { Effects, Run } from "./effects.js";
import { checkOutcome } from "./entries.js";
import { mustGoOn, nextStep } from "./step.js";

/** The one loop: takes any agent, root or child, new or recovered, through one run. */
export async function runAgent(run: Run, effects: Effects): Promise<void> {
  const { agent } = run;
  const { state } = agent;
  for (;;) {
    const { seq } = state;
    const outcome = await effects
      .aroundRun(run, (signal) => takeSteps({ ...run, signal }, effects))
      .then(checkOutcome)
      .catch((error) => outcomeOfError(state, error));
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
  const { agent, slot } = run;
  for (;;) {
    await slot.take();
    const step = nextStep(agent.state);
    if (step.do === "settle") return step.outcome;
    if (step.do === "deliver") await agent.append({ type: "delivered" });
    else if (step.do === "tools") await runCalls(run, step.calls, effects);
    else {
      const reply = await effects.callModel(run).catch((error) => outcomeOfError(agent.state, error));
      if (!("status" in reply)) await agent.append(reply);
      // A session that closes ends no run, so middleware must not get an outcome and clean up.
      else if (isClosing(run.signal)) throw run.signal.reason;
      else return reply;
    }
  }
}
