import { type CommandResult, messageOf } from "@covey/contracts";
import { plural } from "@covey/internal";
import type { Chat } from "../chat/chat.js";
import { ACCENT, BOLD, DIM, type Line, oneLineSpan, span } from "../text/line.js";
import { patchLines } from "../text/patch.js";
import { table } from "../text/table.js";
import { paragraph } from "../text/wrap.js";

const GAUGE_WIDTH = 50;

type Result<Kind> = Extract<CommandResult, { kind: Kind }>;

/** Runs one of the session's own commands, and draws what it gives. */
export async function runSessionCommand(chat: Chat, name: string, argument: string): Promise<void> {
  const result = await chat.whileWorking(`/${name}`, chat.client.request("command", { name, argument }));
  // Servers bring commands of their own.
  if (name === "mcp") chat.commands = await chat.client.request("commands", {});
  switch (result.kind) {
    case "done":
      if (result.draft !== undefined) chat.composer.load(result.draft);
      chat.remark(result.text);
      // A child's transcript hides the conversation.
      if (chat.opened) chat.statusMessage = result.text;
      if (result.warning) chat.remark(result.warning, "warning");
      return;
    case "nothing":
      chat.statusMessage = result.text;
      return;
    case "report":
      return chat.dialogs.show({
        title: result.title,
        body: (width) => [
          ...gaugeLines(result, width),
          ...patchLines(result.patch ?? "", width),
          ...reportLines(result, width),
        ],
      });
    case "choice":
      return offerChoice(chat, result, (value) => runSessionCommand(chat, name, value));
    case "switch":
      if (await mayLeave(chat, result.running)) await chat.context.switchTo(result.options);
  }
}

/** The list is searched. If it allows other answers, what is typed can be one. */
export async function offerChoice(
  { dialogs }: Chat,
  { title, text, options, other }: Omit<Result<"choice">, "kind">,
  apply: (value: string) => Promise<void>,
): Promise<void> {
  const chosen = await dialogs.choose({
    title,
    body: text === undefined ? undefined : (width) => paragraph(text, width),
    // With an option that does nothing it is a question, and a digit answers it as it does any other.
    kind: other === undefined && options.some(({ value }) => value === "") ? undefined : "search",
    options,
    typed: other === undefined ? undefined : { hint: other, answer: (typed) => typed },
  });
  if (!chosen) return;
  try {
    await apply(chosen);
  } catch (error) {
    if (options.some(({ value }) => value === chosen)) throw error;
    await dialogs.askUntil({ title, placeholder: other, initial: chosen, fault: messageOf(error) }, apply);
  }
}

function gaugeLines({ gauge }: Result<"report">, width: number): Line[] {
  if (gauge === undefined) return [];
  const size = Math.min(width, GAUGE_WIDTH);
  const full = Math.ceil(gauge * size);
  return [[span("█".repeat(full), ACCENT), span("░".repeat(size - full), DIM)], []];
}

function reportLines({ table: [header, ...rows] = [], text }: Result<"report">, width: number): Line[] {
  if (!header) return paragraph(text, width);
  const headings = header.map((cell) => [oneLineSpan(cell, BOLD)]);
  const cells = rows.map((row) => row.map((cell) => [oneLineSpan(cell)]));
  const alignments = header.map((_, column) => (column === 0 ? null : "right"));
  return [...table(headings, cells, width, alignments), [], ...paragraph(text, width, DIM)];
}

async function mayLeave({ dialogs }: Chat, running: number): Promise<boolean> {
  const text = "Agents pause, and go on when you resume this session. Shell commands end.";
  const title = `Leave ${plural(running, "running task")}?`;
  return running === 0 || dialogs.confirm({ title, body: (width) => paragraph(text, width) }, "Leave this session");
}
