import {
  type Agent,
  defineTool,
  type Host,
  type JobRecord,
  type Tool,
  type ToolContext,
  type ToolOutput,
  textOutput,
  toolInputs,
  totalTokens,
} from "@covey/contracts";
import { onAbort, pause, plainOutput } from "@covey/internal";
import { TASK_OUTPUT_DESCRIPTION, TASK_STOP_DESCRIPTION } from "./prompts.js";

const DEFAULT_WAIT_MS = 30_000;
const TAIL_BYTES = 30_000;

export function taskTools(): Tool[] {
  const output = defineTool({
    name: "TaskOutput",
    description: TASK_OUTPUT_DESCRIPTION,
    input: toolInputs.TaskOutput,
    effect: "coordinate",
    async run({ task_id, block = true, timeout = DEFAULT_WAIT_MS }, context) {
      const { agent, host } = context;
      const job = host.tasks.job(agent, task_id);
      if (job) {
        if (block) await waitFor(agent, () => !agent.state.jobs.has(task_id), timeout, context);
        return jobOutput(host.tasks.job(agent, task_id) ?? job, host);
      }
      const child = host.tasks.child(agent, task_id);
      if (block) await waitFor(child, () => !child.active, timeout, context);
      return childOutput(child, host);
    },
  });

  const stop = defineTool({
    name: "TaskStop",
    description: TASK_STOP_DESCRIPTION,
    input: toolInputs.TaskStop,
    effect: "coordinate",
    async run({ task_id }, { agent, host, wait }) {
      const job = host.tasks.job(agent, task_id);
      if (job) {
        if (agent.state.jobs.has(task_id)) await host.stopJob(agent, task_id);
        return jobOutput(host.tasks.job(agent, task_id) ?? job, host);
      }
      const child = host.tasks.child(agent, task_id);
      await wait(child.stop("Its parent stopped it."));
      return childOutput(child, host);
    },
  });
  return [output, stop];
}

async function waitFor(agent: Agent, condition: () => boolean, ms: number, context: ToolContext): Promise<void> {
  if (condition()) return;
  const watch = new AbortController();
  const cancel = onAbort(context.signal, () => watch.abort(context.signal.reason));
  try {
    await context.wait(pause(context.host.ports.clock, ms, context.signal, agent.until(condition, watch.signal)));
  } finally {
    cancel();
    watch.abort();
  }
}

/** An ended child's result is given here in place of its notification, so that it still arrives once. */
function childOutput(child: Agent, host: Host): ToolOutput {
  const { tasks } = host;
  const result = tasks.resultIfEnded(child);
  if (result) return result;
  const { toolUses, usage, lastCall } = child.state;
  const summary = tasks.progress(child);
  const lines = [
    "status: running",
    `agentId: ${child.id}`,
    `progress: ${toolUses} tool uses, ${totalTokens(usage)} tokens${lastCall ? `, last tool ${lastCall.name}` : ""}`,
    ...(summary ? [`summary: ${JSON.stringify(summary)}`] : []),
    `outputFile: ${tasks.outputFile(child)}`,
  ];
  return textOutput(lines.join("\n"));
}

async function jobOutput(job: JobRecord, { ports: { files } }: Host): Promise<ToolOutput> {
  const size = (await files.stat(job.outputFile))?.size ?? 0;
  const start = Math.max(0, size - TAIL_BYTES);
  const tail =
    size > 0 ? new TextDecoder().decode(await files.read(job.outputFile, { start, length: size - start })) : "";
  const heading = start > 0 ? "The end of its output:" : tail ? "Its output:" : "It has printed nothing.";
  const text = `status: ${job.status ?? "running"}\noutputFile: ${job.outputFile}\n${heading}\n${plainOutput(tail)}`;
  return { ...textOutput(text.trimEnd()), takes: job.noticeId };
}
