import type { Task } from "@covey/contracts";
import type { Chat } from "../chat/chat.js";
import type { Option } from "../dialogs/menu.js";
import { oneLineSpan, span, truncate } from "../text/line.js";
import { paragraph } from "../text/wrap.js";
import { agentFigures, agentTitle, statusMark } from "../transcript/agent-lines.js";

const TAIL_LINES = 12;

export async function browseTasks(chat: Chat): Promise<void> {
  const jobs = chat.client.state.jobs.map((job) => ({
    label: [statusMark({ status: "running" }), span("$ "), oneLineSpan(job.description)],
    detail: "running",
    value: () => showJob(chat, job),
  }));
  const children = chat.sessionView.agents
    .slice(1)
    .reverse()
    .sort((a, b) => Number(b.status === "running") - Number(a.status === "running"))
    .map((agent) => ({
      label: truncate(agentTitle(agent), 50),
      detail: [agent.status, ...agentFigures(agent, chat.sessionView, " tokens")].join(" · "),
      value: () => chat.openChild(agent.id),
    }));
  const options: Option<() => unknown>[] = [...jobs, ...children];
  if (options.length === 0) chat.statusMessage = "This session has no children or background commands yet.";
  else await (await chat.dialogs.choose({ title: "Tasks", kind: "search", options }))?.();
}

async function showJob({ client, dialogs }: Chat, job: Task): Promise<void> {
  const output = (await client.request("taskOutput", { taskId: job.id })).trimEnd() || "No output yet.";
  const stops = await dialogs.choose({
    title: job.description,
    body: (width) => paragraph(output, width).slice(-TAIL_LINES),
    options: [
      { label: "Leave it running", value: false },
      { label: "Stop it", value: true },
    ],
  });
  if (stops && client.state.jobs.some(({ id }) => id === job.id)) await client.request("stop", { taskId: job.id });
}
