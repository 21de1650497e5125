import type { Agent, AgentRun, Middleware } from "@covey/contracts";
import { hasWakingMail } from "@covey/internal";

/** A child ends once, and only after its own tasks have. The root may answer while its tasks go on. */
export const lifetimes: Middleware = {
  name: "lifetimes",
  phase: "result",
  async run(run, next) {
    const { agent } = run;
    if (!agent.parent) return next(run);
    try {
      for (;;) {
        const outcome = await next(run);
        const isAnswer = outcome.status === "completed" && !("value" in outcome);
        if (!isAnswer || !hasTasks(agent)) return outcome;
        await waitForNews(run);
      }
    } finally {
      if (hasTasks(agent)) await run.wait(stopTasks(run));
    }
  },
};

function hasTasks({ state, children }: Agent): boolean {
  return state.jobs.size > 0 || children.some((child) => child.active && !child.state.spec.detached);
}

async function waitForNews({ agent, host, signal, wait }: AgentRun): Promise<void> {
  const cancelTimer = host.ports.clock.after(host.configuration.settings.subagents.backgroundBashMaxMs, () => {
    for (const id of agent.state.jobs.keys()) host.stopJob(agent, id).catch(() => {});
  });
  await wait(agent.until(() => signal.aborted || hasWakingMail(agent.state) || !hasTasks(agent))).finally(cancelTimer);
}

async function stopTasks({ agent, host }: AgentRun): Promise<void> {
  await Promise.all([
    ...agent.children.map((child) => child.stop("Its parent has ended.")),
    ...[...agent.state.jobs.keys()].map((id) => host.stopJob(agent, id)),
  ]);
}
