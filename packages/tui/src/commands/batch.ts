import { CoveyError } from "@covey/contracts";
import { type BatchItem, type BatchProgress, plural, readItems, runBatch } from "@covey/services";
import type { Chat } from "../chat/chat.js";
import { paragraph } from "../text/wrap.js";

const BAR_WIDTH = 12;

/** `/batch GLOB PROMPT`. What is left out is asked for. */
export async function startBatch(chat: Chat, typed: string): Promise<void> {
  if (chat.batch) throw new CoveyError("A batch is running. Wait for it, or stop it with esc.");
  const { dialogs, covey } = chat;
  const [, glob, given] = /^(\S+)\s*(.*)$/s.exec(typed) ?? [];
  const find = (pattern: string): Promise<BatchItem[]> => readItems({ each: [pattern] }, chat.cwd);
  const items = await (glob
    ? find(glob)
    : dialogs.askUntil({ title: "Which files?", placeholder: "such as src/**/*.ts" }, find));
  if (!items) return;
  const prompt =
    given || (await dialogs.ask({ title: "The task for each", placeholder: "{item} stands for the file" }));
  if (!prompt) return;
  const agent = await dialogs.choose({
    title: `Run ${plural(items.length, "child", "children")}, of which profile?`,
    body: (width) => paragraph(prompt, width).slice(0, 3),
    kind: "search",
    options: covey.configuration.profiles
      .filter(({ enabled }) => enabled)
      .map(({ name, description }) => ({ label: name, detail: description, value: name })),
    initial: "general-purpose",
    escape: "cancel",
  });
  if (agent) await run(chat, { items, prompt, agent });
}

async function run(chat: Chat, job: { items: BatchItem[]; prompt: string; agent: string }): Promise<void> {
  const controller = new AbortController();
  const batch = { controller, progress: progressBar({ total: job.items.length, completed: 0, failed: 0, earlier: 0 }) };
  chat.batch = batch;
  try {
    const progress = await runBatch(chat.session, {
      ...job,
      window: chat.covey.configuration.settings.subagents.maxConcurrent,
      signal: controller.signal,
      onRow({ item, status, result, error }, soFar) {
        batch.progress = progressBar(soFar);
        const text = error ?? (typeof result === "string" ? result : JSON.stringify(result));
        chat.remark(`${item}: ${text}`, status === "completed" ? "success" : "error");
      },
    });
    if (progress.halted) chat.remark(progress.halted, "error");
    const rest = progress.completed < progress.total ? " The same command runs only the rest." : "";
    chat.remark(`Batch: ${progress.completed} of ${progress.total} completed.${rest}`, rest ? "warning" : "info");
  } finally {
    chat.batch = undefined;
  }
}

function progressBar({ total, completed, failed }: BatchProgress): string {
  const bar = "█".repeat(Math.floor((BAR_WIDTH * (completed + failed)) / total)).padEnd(BAR_WIDTH, "░");
  return `batch ${bar} ${completed + failed}/${total}${failed > 0 ? `, ${failed} failed` : ""}`;
}
