import { type AgentRun, type Middleware, textOf } from "@covey/contracts";
import { onAbort, pause, renderMessages } from "@covey/internal";
import { PROGRESS_PROMPT } from "./prompts.js";

const RECENT_MESSAGES = 6;
const MAX_CHARS = 6000;

/** With `subagents.progressSummaryMs` set, a model says now and then what each background child is doing. */
export const progressSummaries: Middleware = {
  name: "progress summaries",
  phase: "result",
  run(run, next) {
    const interval = run.host.configuration.settings.subagents.progressSummaryMs;
    // A driven agent may have no model here. On a remote worker, the loop makes these.
    if (!interval || !run.agent.parent || run.agent.state.spec.driver) return next(run);
    const ended = new AbortController();
    const cancel = onAbort(run.signal, () => ended.abort());
    // A summary that a usage limit holds would make its agent look idle while its command still runs.
    const stopListening = run.host.on(({ type }) => type === "paused" && ended.abort());
    // A summary is a nicety: when one fails, or the run ends, there are simply no more.
    keepSummarising({ ...run, signal: ended.signal }, interval).catch(() => {});
    return next(run).finally(() => {
      cancel();
      stopListening();
      ended.abort();
    });
  },
};

async function keepSummarising({ agent, host, signal }: AgentRun, interval: number): Promise<void> {
  let summarisedTurns = 0;
  for (;;) {
    await pause(host.ports.clock, interval, signal);
    if (!host.tasks.isBackground(agent) || agent.state.turns === summarisedTurns) continue;
    summarisedTurns = agent.state.turns;
    const steps = renderMessages(agent.messages.slice(1).slice(-RECENT_MESSAGES), MAX_CHARS);
    const text = `Task: ${agent.state.spec.description}\n\n${steps}`;
    const messages = [{ role: "user", parts: [{ type: "text", text }] }] as const;
    const reply = await host.callModel(agent, {
      purpose: "progress",
      system: PROGRESS_PROMPT,
      messages,
      maxOutputTokens: 200,
      signal,
    });
    const [line] = textOf(reply.parts).trim().split("\n");
    if (line) await host.tasks.setProgress(agent, line.slice(0, 120).toWellFormed());
  }
}
