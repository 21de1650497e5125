import { CoveyError, type MethodParams } from "@covey/contracts";
import { plural } from "@covey/internal";
import type { Chat } from "../chat/chat.js";
import { paragraph } from "../text/wrap.js";

/** `/batch GLOB PROMPT`. What is left out is asked for. */
export async function startBatch(chat: Chat, typed: string): Promise<void> {
  if (chat.client.state.batch) throw new CoveyError("A batch is running. Wait for it, or stop it with esc.");
  const { dialogs } = chat;
  const [, glob, given] = /^(\S+)\s*(.*)$/s.exec(typed) ?? [];
  const find = async (pattern: string): Promise<{ glob: string; count: number }> => ({
    glob: pattern,
    count: await chat.client.request("batchSize", { glob: pattern }),
  });
  const files = await (glob
    ? find(glob)
    : dialogs.askUntil({ title: "Which files?", placeholder: "such as src/**/*.ts" }, find));
  if (!files) return;
  const prompt =
    given || (await dialogs.ask({ title: "The task for each", placeholder: "{item} stands for the file" }));
  if (!prompt) return;
  const agent = await dialogs.choose({
    title: `Run ${plural(files.count, "child", "children")}, of which profile?`,
    body: (width) => paragraph(prompt, width).slice(0, 3),
    kind: "search",
    options: (await chat.reload())
      .filter(({ enabled }) => enabled)
      .map(({ name, description }) => ({ label: name, detail: description, value: name })),
    initial: "general-purpose",
    escape: "cancel",
  });
  if (agent) await run(chat, { glob: files.glob, prompt, agent });
}

async function run(chat: Chat, job: MethodParams<"batch">): Promise<void> {
  chat.remark(`/batch ${job.glob} ${job.prompt}`);
  const result = await chat.client.request("batch", job);
  if (result.halted) chat.remark(result.halted, "error");
  const rest = result.completed < result.total ? " The same command runs only the rest." : "";
  chat.remark(`Batch: ${result.completed} of ${result.total} completed.${rest}`, rest ? "warning" : "info");
}
