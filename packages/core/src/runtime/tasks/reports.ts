// What a parent is told of its tasks. A child's words are data here: they are escaped, cut to size, and marked.

import { join } from "node:path";
import {
  type Agent,
  cutToBytes,
  type Host,
  type Job,
  type JobEnd,
  type Mail,
  type Outcome,
  totalTokens,
} from "@covey/contracts";
import { hasTool, onlyDelegates, receiptLines, spendingOf } from "@covey/internal";
import { NOT_FROM_USER, PEER_NOTE } from "../../prompts/reminders.js";

const MAX_REPORT_BYTES = 120_000;
/** An answer under this fits in any report, with all that goes around it. */
const ALWAYS_FITS_BYTES = 100_000;
const MAX_DETAIL_BYTES = 3000;

const WRAPPERS = "task-notification|subagent-message|system-reminder|usage|receipt";
const FIELDS = "task-id|tool-use-id|output-file|status|summary|result|error";
const tagsOf = (names: string): RegExp => new RegExp(`<(?=\\s*/?\\s*(?:${names})(?![\\w-]))`, "gi");
const WRAPPER_TAGS = tagsOf(WRAPPERS);
const ALL_TAGS = tagsOf(`${WRAPPERS}|${FIELDS}`);

/** Only the tags that could be taken for Covey's own are escaped, so that code in an answer stays as written. */
function escapeTags(text: string, tags = ALL_TAGS): string {
  return text.replace(tags, "&lt;");
}

export function outputFileOf({ folder }: Pick<Host, "folder">, agentId: string): string {
  return join(folder, "tasks", agentId, "output.txt");
}

export function mayBeCut(text: string): boolean {
  return text.length * 4 > ALWAYS_FITS_BYTES && Buffer.byteLength(escapeTags(text)) > ALWAYS_FITS_BYTES;
}

export function noticeId(child: Agent, run: number): string {
  return `${child.id}:run:${run}`;
}

/** The result of a call that waited for the child. */
export function resultText(child: Agent, outcome: Outcome, outputFile: string): string {
  const { before, answer, after } = account(outcome, child);
  const head = escapeTags(before, WRAPPER_TAGS);
  const tail = `${escapeTags(after, WRAPPER_TAGS)}\n\nagentId: ${child.id}\n${PEER_NOTE}\n<usage>${usageOf(child, child.state.elapsedMs)}</usage>${receiptBlock(outcome)}`;
  return fit(head, escapeTags(answer, WRAPPER_TAGS), tail, outputFile);
}

export function launchedText(child: Agent, outputFile: string): string {
  return [
    "status: async_launched",
    `agentId: ${child.id}`,
    `outputFile: ${outputFile}`,
    "It works in the background, and you will be notified when it ends. Do not poll it or repeat its work: go on with " +
      "something else, or end your turn.",
  ].join("\n");
}

/** The reason for a stop that was aimed at the root, and so at the whole tree. */
export const ALL_STOPPED = "It was stopped by the user, with all other work.";

/** Made as the child settles, so its last run is not yet counted in its state. */
export function childNotice(child: Agent, outcome: Outcome, host: Host): Mail | undefined {
  const { parent, state } = child;
  if (!parent || state.spec.detached) return undefined;
  const { before, answer, after } = account(outcome, child);
  const now = host.ports.clock.now();
  const task = {
    id: child.id,
    callId: state.spec.callId ?? "",
    description: state.spec.description,
    outputFile: outputFileOf(host, child.id),
  };
  const usage = usageOf(child, state.elapsedMs + now - (state.runningSince ?? now));
  const text = notification(
    task,
    outcome.status,
    { before, answer, after },
    `<usage>${usage}</usage>${receiptBlock(outcome)}\n`,
  );
  // Stopping what lies below a child that has ended must not start it again, and nor must stopping everything.
  const isBelowEnded = outcome.status === "stopped" && parent.parent !== undefined && !parent.active;
  const quiet = isBelowEnded || state.stopping === ALL_STOPPED;
  return {
    id: noticeId(child, state.runs + 1),
    kind: "notice",
    from: child.id,
    content: [{ type: "text", text }],
    outcome,
    quiet,
  };
}

export function jobNotice(job: Job, end: JobEnd, serial: number): Mail {
  const text = notification(job, end.status, { before: "", answer: end.text, after: "" });
  return { id: `${job.id}:${serial}`, kind: "notice", from: job.id, content: [{ type: "text", text }] };
}

/** `from` is absent for the person. */
export function parentMessage(text: string, from: string | undefined): string {
  return `Message from ${from ? "the agent that gave you your task" : "the user"}:\n\n${text}`;
}

export function childMessage(child: Agent, message: string): string {
  const { type, name } = child.state.spec;
  const attribute = (value: string): string => JSON.stringify(cutToBytes(value, 200).replace(/[<>"]/g, "'"));
  const from = `from=${attribute(child.id)} type=${attribute(type)}${name ? ` name=${attribute(name)}` : ""}`;
  return `<subagent-message ${from}>\n${escapeTags(message)}\n</subagent-message>\n${NOT_FROM_USER}`;
}

interface Account {
  before: string;
  answer: string;
  after: string;
}

function account({ status, text, cause, warnings = [], facts = {} }: Outcome, { parent }: Agent): Account {
  const resumable = parent && hasTool(parent, "SendMessage") ? " It can be resumed with SendMessage." : "";
  const reason = cutToBytes(cause?.message ?? "", MAX_DETAIL_BYTES);
  const hasText = text.trim() !== "";
  const lastText = hasText ? " Its last text follows." : "";
  const headline = {
    completed: hasText ? [] : ["The agent completed, but its answer was empty."],
    partial: [`The agent's work is partial. ${reason}${resumable}${lastText}`],
    failed: [`The agent failed: ${reason}${hasText ? `\n${lastText.trim()}` : ""}`],
    stopped: [`The agent was stopped. ${reason}${lastText}`],
  }[status];
  const above = [...warnings.map((warning) => `Warning: ${warning}`), ...headline].join("\n");
  const below = Object.entries(facts).map(([name, value]) => `${name}: ${value}`);
  return {
    before: cutToBytes(above, 2 * MAX_DETAIL_BYTES) + (above && hasText ? "\n\n" : ""),
    answer: hasText ? text : "",
    after: below.length > 0 ? `\n\n${cutToBytes(below.join("\n"), MAX_DETAIL_BYTES)}\n` : "",
  };
}

function notification(task: Job, status: Outcome["status"], { before, answer, after }: Account, closing = ""): string {
  const field = (name: string, value: string): string => `<${name}>${escapeTags(cutToBytes(value, 1000))}</${name}>\n`;
  const body = status === "failed" ? "error" : "result";
  const head = [
    "<task-notification>\n",
    field("task-id", task.id),
    field("tool-use-id", task.callId),
    field("output-file", task.outputFile),
    field("status", status),
    field("summary", `"${cutToBytes(task.description, 300)}" ${status === "partial" ? "ended partial" : status}`),
    `<${body}>${escapeTags(before)}`,
  ].join("");
  const tail = `${escapeTags(after)}</${body}>\n${closing}</task-notification>\n${NOT_FROM_USER}`;
  return fit(head, escapeTags(answer), tail, task.outputFile);
}

function fit(head: string, answer: string, tail: string, file: string): string {
  const room = MAX_REPORT_BYTES - Buffer.byteLength(head + tail);
  if (Buffer.byteLength(answer) <= room) return head + answer + tail;
  const pointer = `\n[Cut here. The whole answer is in ${file} ]`;
  return head + cutToBytes(answer, room - Buffer.byteLength(pointer)) + pointer + tail;
}

/** Paths and the check's command are the only words in it that a model chose. */
function receiptBlock({ receipt }: Outcome): string {
  return receipt ? `\n<receipt>\n${escapeTags(receiptLines(receipt).join("\n"))}\n</receipt>` : "";
}

function usageOf(agent: Agent, durationMs: number): string {
  const { state } = agent;
  const tokens = onlyDelegates(state.spec) ? spendingOf(agent).tokens : totalTokens(state.usage);
  return `total_tokens: ${tokens}\ntool_uses: ${state.toolUses}\nduration_ms: ${Math.round(durationMs)}`;
}
