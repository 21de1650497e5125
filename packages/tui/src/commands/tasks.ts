import { decodeText, type Job } from "@covey/contracts";
import type { Chat } from "../chat/chat.js";
import type { Option } from "../dialogs/menu.js";
import { brief, span, truncate } from "../text/line.js";
import { paragraph } from "../text/wrap.js";
import { agentFigures, agentTitle, statusMark } from "../transcript/agent-lines.js";

const TAIL = { bytes: 8000, lines: 12 };

export async function browseTasks(chat: Chat): Promise<void> {
  const jobs = chat.session.jobs().map((job) => ({
    label: [statusMark({ status: "running" }), span("$ "), brief(job.description)],
    detail: "running",
    value: () => showJob(chat, job),
  }));
  const children = chat.watch.agents
    .slice(1)
    .reverse()
    .sort((a, b) => Number(b.status === "running") - Number(a.status === "running"))
    .map((agent) => ({
      label: truncate(agentTitle(agent), 50),
      detail: [agent.status, ...agentFigures(agent, Date.now())].join(" · "),
      value: () => chat.openChild(agent.id),
    }));
  const options: Option<() => unknown>[] = [...jobs, ...children];
  if (options.length === 0) chat.flash = "This session has no children or background commands yet.";
  else await (await chat.dialogs.choose({ title: "Tasks", kind: "search", options }))?.();
}

async function showJob({ covey, dialogs, session }: Chat, job: Job): Promise<void> {
  const { files } = covey.ports;
  const size = (await files.stat(job.outputFile))?.size ?? 0;
  const range = { start: Math.max(0, size - TAIL.bytes), length: TAIL.bytes };
  const output = size > 0 ? decodeText(await files.read(job.outputFile, range)).trimEnd() : "No output yet.";
  const stops = await dialogs.choose({
    title: job.description,
    body: (width) => paragraph(output, width).slice(-TAIL.lines),
    options: [
      { label: "Leave it running", value: false },
      { label: "Stop it", value: true },
    ],
  });
  if (stops && session.jobs().some(({ id }) => id === job.id)) await session.stop(job.id);
}
