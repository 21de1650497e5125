import type { CommandResult } from "@covey/contracts";
import { plural } from "@covey/internal";
import type { Chat } from "../chat/chat.js";
import { BOLD, DIM, type Line, oneLineSpan } from "../text/line.js";
import { table } from "../text/table.js";
import { paragraph } from "../text/wrap.js";

type Result<Kind> = Extract<CommandResult, { kind: Kind }>;

/** Runs one of the session's own commands, and draws what it gives. */
export async function runSessionCommand(chat: Chat, name: string, argument: string): Promise<void> {
  const result = await chat.client.request("command", { name, argument });
  switch (result.kind) {
    case "done":
      if (result.draft !== undefined) chat.composer.load(result.draft);
      return chat.remark(result.text);
    case "nothing":
      chat.statusMessage = result.text;
      return;
    case "report":
      return chat.dialogs.show({ title: result.title, body: (width) => reportLines(result, width) });
    case "choice":
      return offerChoice(chat, result, (value) => runSessionCommand(chat, name, value));
    case "switch":
      if (await mayLeave(chat, result.running)) await chat.context.switchTo(result.options);
  }
}

/** A list that may be long is searched. A short one that allows other answers ends with a field for them. */
export async function offerChoice(
  { dialogs }: Chat,
  { title, text, options, other }: Omit<Result<"choice">, "kind">,
  apply: (value: string) => Promise<void>,
): Promise<void> {
  const chosen = await dialogs.choose<string | null>({
    title,
    body: text === undefined ? undefined : (width) => paragraph(text, width),
    kind: other === undefined ? "search" : undefined,
    options: other === undefined ? options : [...options, { label: "Another…", value: null }],
  });
  if (chosen) await apply(chosen);
  if (chosen === null) await dialogs.askUntil({ title, placeholder: other }, apply);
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
