import {
  type Agent,
  defineTool,
  type Host,
  type Tool,
  type ToolContext,
  type ToolOutput,
  textOutput,
  toolInputs,
  totalTokens,
} from "@covey/contracts";
import { onAbort, pause } from "@covey/internal";
import { PROGRESS_NOTE } from "../../runtime/tasks/background.js";
import { findAgent, findJob, type JobRecord, ownChildren } from "../../runtime/tasks/find.js";
import { noticeId, outputFileOf, resultText } from "../../runtime/tasks/reports.js";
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
      const job = findJob(agent, task_id);
      if (job) {
        if (block) await waitFor(agent, () => !agent.state.jobs.has(task_id), timeout, context);
        return jobOutput(findJob(agent, task_id) ?? job, host);
      }
      const child = childFor(agent, task_id);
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
      const job = findJob(agent, task_id);
      if (job) {
        if (agent.state.jobs.has(task_id)) await host.stopJob(agent, task_id);
        return jobOutput(findJob(agent, task_id) ?? job, host);
      }
      const child = childFor(agent, task_id);
      await wait(child.stop("Its parent stopped it."));
      return childOutput(child, host);
    },
  });
  return [output, stop];
}

function childFor(agent: Agent, id: string): Agent {
  return findAgent(ownChildren(agent), id, agent.state.jobs.values());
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
  const { outcome, runs, toolUses, usage, lastCall, notes } = child.state;
  const file = outputFileOf(host, child.id);
  if (outcome && !child.active) {
    return {
      ...textOutput(`status: ${outcome.status}\n\n${resultText(child, outcome, file)}`),
      takes: noticeId(child, runs),
    };
  }
  const lines = [
    "status: running",
    `agentId: ${child.id}`,
    `progress: ${toolUses} tool uses, ${totalTokens(usage)} tokens${lastCall ? `, last tool ${lastCall.name}` : ""}`,
    ...(notes.has(PROGRESS_NOTE) ? [`summary: ${JSON.stringify(notes.get(PROGRESS_NOTE))}`] : []),
    `outputFile: ${file}`,
  ];
  return textOutput(lines.join("\n"));
}

async function jobOutput(job: JobRecord, { ports: { files } }: Host): Promise<ToolOutput> {
  const size = (await files.stat(job.outputFile))?.size ?? 0;
  const start = Math.max(0, size - TAIL_BYTES);
  const tail =
    size > 0 ? new TextDecoder().decode(await files.read(job.outputFile, { start, length: size - start })) : "";
  const heading = start > 0 ? "The end of its output:" : tail ? "Its output:" : "It has printed nothing.";
  const text = `status: ${job.status ?? "running"}\noutputFile: ${job.outputFile}\n${heading}\n${tail}`;
  return { ...textOutput(text.trimEnd()), takes: job.noticeId };
}
