import {
  type AgentSummary,
  type LogRecord,
  type Mail,
  type Outcome,
  type ToolCall,
  type ToolOutput,
  textOf,
} from "@covey/contracts";
import { endedCommand } from "../client/tasks.js";
import { transcriptOf } from "../observation/transcript.js";

export type Tone = "info" | "success" | "warning" | "error";

/** One thing that a transcript shows. `key` is unique in the transcript, and `seq` places it in the agent's log. */
export type LiveItem = { key: string; seq: number } & (
  | { kind: "prompt"; text: string; waiting: boolean }
  | { kind: "text"; text: string }
  | { kind: "reasoning"; text: string }
  | { kind: "call"; call: ToolCall; at: number; output?: ToolOutput }
  | { kind: "report"; from: string; text: string }
  | { kind: "remark"; tone: Tone; text: string }
);

type EndedTask = { description: string; status: string };

const TONES: Record<string, Tone> = { completed: "success", partial: "warning", stopped: "warning", failed: "error" };

/** The present branch of a transcript, with each result joined to its call. */
export function itemsOf(records: readonly LogRecord[], agentOf: (id: string) => AgentSummary | undefined): LiveItem[] {
  const commands = new Map(records.flatMap((record) => endedCommand(record) ?? []).map((task) => [task.id, task]));
  const endedTask = ({ from = "", outcome }: Mail): EndedTask | undefined =>
    outcome ? { description: agentOf(from)?.description ?? from, status: outcome.status } : commands.get(from);
  const items: LiveItem[] = [];
  const calls = new Map<string, { output?: ToolOutput }>();
  for (const { seq, at, entry, standing } of transcriptOf(records)) {
    if (standing === "rewound") continue;
    const place = { key: String(seq), seq };
    if (entry.type === "mail") items.push(...mailItems(entry.mail, seq, standing === "waiting", endedTask(entry.mail)));
    if (entry.type === "settled") items.push(...endItems(entry.outcome, seq));
    if (entry.type === "compacted") {
      const text = entry.summary
        ? "Older turns were summarised to make room."
        : "The context was trimmed to make room.";
      items.push({ ...place, kind: "remark", tone: "info", text });
    }
    if (entry.type === "result") Object.assign(calls.get(entry.callId) ?? {}, { output: entry });
    if (entry.type !== "reply") continue;
    for (const [index, part] of entry.parts.entries()) {
      const key = `${seq}.${index}`;
      if (part.type === "call") {
        const item = { key, seq, kind: "call" as const, call: part, at, output: undefined };
        calls.set(part.id, item);
        items.push(item);
      } else if (part.text.trim()) items.push({ key, seq, kind: part.type, text: part.text });
    }
  }
  return items;
}

function mailItems(
  { id, kind, content, from = "" }: Mail,
  seq: number,
  waiting: boolean,
  task?: EndedTask,
): LiveItem[] {
  const place = { key: `mail:${id}`, seq };
  // Blocks after the first are what hooks and reminders added for the model.
  if (kind === "prompt") return [{ ...place, kind, text: textOf(content.slice(0, 1)), waiting }];
  if (waiting || kind === "reminder") return [];
  if (kind === "report") return [{ ...place, kind, from, text: unwrapped(textOf(content)) }];
  if (!task) return [{ ...place, kind: "remark", tone: "info", text: textOf(content) }];
  const text = `Background task "${task.description}" ${task.status === "partial" ? "ended partial" : task.status}`;
  return [{ ...place, kind: "remark", tone: TONES[task.status] ?? "info", text }];
}

function endItems({ status, cause, warnings = [], facts = {} }: Outcome, seq: number): LiveItem[] {
  const remarks: { tone: Tone; text: string }[] = [
    ...(status === "completed" ? [] : [{ tone: TONES[status] ?? "info", text: cause?.message ?? status }]),
    ...warnings.map((text) => ({ tone: "warning" as const, text })),
    ...Object.entries(facts).map(([name, value]) => ({ tone: "info" as const, text: `${name}: ${value}` })),
  ];
  return remarks.map((remark, index) => ({ key: `${seq}.${index}`, seq, kind: "remark", ...remark }));
}

/** A child's own words, without the wrapper that its parent's model reads. The runtime escapes this tag within them. */
function unwrapped(report: string): string {
  return /<subagent-message[^>]*>(.*?)<\/subagent-message>/s.exec(report)?.[1]?.trim() ?? report;
}
