import type { AgentRun, Outcome } from "@covey/contracts";
import { remind, remindersSent, unlessAborted } from "@covey/internal";
import { stopLimit } from "./background.js";
import { hooksFor } from "./matching.js";
import { isForeign } from "./origin.js";
import { fromHook, stopLimitReached } from "./prompts.js";
import type { HookRunner } from "./runner.js";

const STOP_HOOK = "stop hook";

/** Takes the agent to an outcome that its Stop or SubagentStop hooks accept, or to their limit. */
export async function untilAccepted(
  runner: HookRunner,
  run: AgentRun,
  next: (run: AgentRun) => Promise<Outcome>,
): Promise<Outcome> {
  const { agent, host, signal } = run;
  for (;;) {
    const outcome = await next(run);
    const objection = await objectionTo(outcome, runner, run);
    if (objection) {
      const limit = stopLimit(host);
      if (await remind(agent, STOP_HOOK, limit, fromHook(`You are not finished: ${objection}`))) continue;
      return { ...outcome, warnings: [...(outcome.warnings ?? []), stopLimitReached(limit, objection)] };
    }
    // A child's result, or the end of a run with nobody there, would come too soon for a hook that is to wake it.
    const mustWait = outcome.status === "completed" && (agent.parent || !host.canAsk);
    const pending = mustWait && runner.background.pending(agent);
    if (pending) await run.wait(unlessAborted(pending, signal));
    return outcome;
  }
}

async function objectionTo(outcome: Outcome, runner: HookRunner, run: AgentRun): Promise<string | undefined> {
  const { agent, host, signal, wait } = run;
  const { configuration } = host;
  const hooks = agent.parent
    ? hooksFor("SubagentStop", agent, configuration, [agent.state.spec.type])
    : hooksFor("Stop", agent, configuration);
  if (hooks.length === 0) return undefined;
  // An answer that a stop kept from its hook does not count as completed.
  if (outcome.status === "completed") signal.throwIfAborted();
  if (signal.aborted) return undefined;
  const fields = {
    stop_hook_active: remindersSent(agent, STOP_HOOK) + runner.background.stopWakes(agent) > 0,
    last_assistant_message: outcome.text,
    ...(agent.parent && { agent_transcript_path: await runner.transcripts.pathOf(agent) }),
  };
  const canGoOn = outcome.status === "completed" && !("value" in outcome);
  // A model's objection could change nothing here, and is not free.
  const asked = canGoOn ? hooks : hooks.filter(({ type }) => type !== "prompt" && type !== "agent");
  const verdicts = await runner.each(asked, { agent, fields, signal, wait });
  if (!canGoOn || verdicts.some(({ halt }) => halt)) return undefined;
  const reasons = asked.flatMap((hook, at) => {
    const { block, context } = verdicts[at] ?? {};
    return [block, isForeign(hook, configuration) && context].filter(Boolean);
  });
  return reasons.join("\n") || undefined;
}
