import {
  type AgentSummary,
  type ApprovalAnswer,
  type LogRecord,
  type Mail,
  type Outcome,
  type ShellRun,
  type ToolCall,
  type ToolOutput,
  textOf,
} from "@covey/contracts";
import { attachedFiles, oneLine } from "@covey/internal";
import { endedCommand } from "../client/tasks.js";
import { transcriptOf } from "../observation/transcript.js";
import { answerStart, standingOf, verdictOf, wholeAnswer } from "./answers.js";
import { reminderRemark } from "./reminders.js";

export type Tone = "info" | "success" | "warning" | "error";

/**
 * One thing that a transcript shows. `key` is unique in the transcript, and `seq` places it in the agent's log.
 * While a remark's `detail` is shown, its `heading` takes the place of its `text`.
 */
export type LiveItem = { key: string; seq: number } & (
  | { kind: "prompt"; text: string; waiting: boolean; images?: number; files?: string[] }
  | ({ kind: "shell" } & ShellRun)
  | { kind: "text"; text: string }
  | { kind: "reasoning"; text: string }
  | { kind: "call"; call: ToolCall; at: number; output?: ToolOutput; answer?: ApprovalAnswer }
  | { kind: "report"; from: string; text: string }
  | { kind: "remark"; tone: Tone; text: string; detail?: string; heading?: string }
);

type EndedTask = { description: string; status: string; outcome?: Outcome };

const ANSWER_LENGTH = 160;

const FACTS: Record<string, string> = { worktreePath: "Its worktree", worktreeBranch: "Its branch" };
const TONES: Record<string, Tone> = { completed: "success", partial: "warning", stopped: "warning", failed: "error" };

/** The present branch of a transcript, with each result joined to its call. */
export function itemsOf(records: readonly LogRecord[], agentOf: (id: string) => AgentSummary | undefined): LiveItem[] {
  const commands = new Map(records.flatMap((record) => endedCommand(record) ?? []).map((task) => [task.id, task]));
  const endedTask = ({ from = "", outcome }: Mail): EndedTask | undefined =>
    outcome ? { description: agentOf(from)?.description ?? from, status: outcome.status, outcome } : commands.get(from);
  const answers = answersByResult(records);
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
      // The summary's first paragraph introduces it to the model.
      const detail = entry.summary?.text.replace(/^.*\n\n/, "");
      items.push({ ...place, kind: "remark", tone: "info", text, ...(detail && { detail }) });
    }
    if (entry.type === "result") Object.assign(calls.get(entry.callId) ?? {}, { output: entry }, answers.get(seq));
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

/** What the person last answered during a call, by the number of the call's result. */
function answersByResult(records: readonly LogRecord[]): Map<number, { answer: ApprovalAnswer }> {
  const callOf = new Map<string, string>();
  const open = new Map<string | undefined, ApprovalAnswer>();
  const answers = new Map<number, { answer: ApprovalAnswer }>();
  for (const { seq, entry } of records) {
    if (entry.type === "asked") callOf.set(entry.request.id, entry.request.callId);
    if (entry.type === "answered") open.set(callOf.get(entry.id), entry.answer);
    const answer = entry.type === "result" && open.get(entry.callId);
    if (!answer) continue;
    answers.set(seq, { answer });
    open.delete(entry.callId);
  }
  return answers;
}

function mailItems(
  { id, kind, content, from = "", typed, shell, byPerson }: Mail,
  seq: number,
  waiting: boolean,
  task?: EndedTask,
): LiveItem[] {
  const place = { key: `mail:${id}`, seq };
  // Blocks after the first are what hooks and reminders added for the model.
  if (kind === "prompt") {
    const images = content.filter(({ type }) => type === "image").length;
    const files = attachedFiles(content);
    const sent = textOf(content.slice(0, 1));
    const text = typed ?? (byPerson ? sent.replace(/^Message from the user:\n\n/, "") : sent);
    return [{ ...place, kind, text, waiting, ...(images > 0 && { images }), ...(files.length > 0 && { files }) }];
  }
  if (shell) return [{ ...place, kind: "shell", ...shell }];
  if (waiting) return [];
  if (kind === "reminder") {
    const remark = reminderRemark(textOf(content));
    return remark ? [{ ...place, kind: "remark", ...remark }] : [];
  }
  if (kind === "report") return [{ ...place, kind, from, text: unwrapped(textOf(content)) }];
  if (!task) return [{ ...place, kind: "remark", tone: "info", text: textOf(content) }];
  const { description, status, outcome } = task;
  const verdict = verdictOf(outcome);
  const ending = verdict
    ? `ended with the verdict ${verdict.toUpperCase()}`
    : status === "partial"
      ? "ended partial"
      : status;
  const said = outcome?.status === "completed" ? oneLine(answerStart(outcome), ANSWER_LENGTH) : "";
  const cause = outcome?.status === "failed" || outcome?.status === "partial" ? outcome.cause?.message : undefined;
  const tone = TONES[outcome ? standingOf({ status: outcome.status, outcome }) : status] ?? "info";
  const heading = `Background task "${description}" ${ending}`;
  const text = [heading, said || cause].filter(Boolean).join(": ");
  // Such as a review's report, which has no other place in the conversation.
  const detail = outcome && said.endsWith("…") ? wholeAnswer(outcome) : undefined;
  return [{ ...place, kind: "remark", tone, text, ...(detail && { detail, heading }) }];
}

function endItems({ status, cause, warnings = [], facts = {} }: Outcome, seq: number): LiveItem[] {
  const remarks: { tone: Tone; text: string }[] = [
    ...(status === "completed" ? [] : [{ tone: TONES[status] ?? "info", text: toPerson(cause?.message ?? status) }]),
    ...warnings.map((text) => ({ tone: "warning" as const, text })),
    ...Object.entries(facts).map(([name, value]) => ({
      tone: "info" as const,
      text: `${FACTS[name] ?? name}: ${value}`,
    })),
  ];
  return remarks.map((remark, index) => ({ key: `${seq}.${index}`, seq, kind: "remark", ...remark }));
}

/** A cause is worded for a model, to which the person is "the user". */
function toPerson(cause: string): string {
  return cause.replace(/^It was (interrupted|stopped) by the user/, "You $1 it");
}

/** A child's own words, without the wrapper that its parent's model reads. The runtime escapes this tag within them. */
function unwrapped(report: string): string {
  return /<subagent-message[^>]*>(.*?)<\/subagent-message>/s.exec(report)?.[1]?.trim() ?? report;
}
