// What a child was asked, and what it saw, read from its log.
import { basename } from "node:path";
import {
  type AgentSpec,
  addUsage,
  type Block,
  type LogRecord,
  type Mail,
  NO_USAGE,
  type Outcome,
  type ToolCall,
  textOf,
  totalTokens,
  type z,
} from "@covey/contracts";
import { digest, type observationSchema, REUSE, type Saving } from "@covey/internal";

export type Observation = z.infer<typeof observationSchema>;

export interface Evidence {
  /** The digest of its task, profile, model and instructions. */
  terms: string;
  /** The digest of what it was told on the way, such as a subfolder's instructions or a hook's context. */
  reminders: string;
  /** The git status in its prompt, if its answer may rest on that. */
  gitStatus: string | undefined;
  observations: Observation[];
  outcome: Outcome;
  saving: Saving;
}

/** They show the child nothing of the world. */
const BLIND_TOOLS = new Set(["TodoWrite", "submit_result", "RespondToCoordinator"]);
const MAX_ERROR_CHARS = 2000;
const ROOT = "<the worktree>";
// These differ from run to run, and are no instruction. Each is matched only where the system prompt puts it.
const GIT_STATUS = /(?<=\n# Environment\nWorking folder: .*\nPlatform: \w+\n)Git status.*(?:\n.+)*/;
const DATE = /\n\nToday's date is [\d-]{10}\.(?![\s\S]*\n\nToday's date is [\d-]{10}\.)/;
const ASKS_ABOUT_CHANGES =
  /\b(?:git status|uncommitted|(?:un)?staged|untracked|working (?:tree|copy)|current branch|(?:changed|modified) files|files (?:\w+ ){0,3}(?:changed|modified)|(?:local|current|pending|my) changes)\b/i;

/** Undefined unless the child completed by itself and changed nothing. */
export function evidenceIn(records: readonly LogRecord[]): Evidence | undefined {
  const [first, ...entries] = records.map(({ entry }) => entry);
  if (first?.type !== "created" || first.forkAt !== undefined || first.spec.driver) return undefined;
  let { spec } = first;
  let outcome: Outcome | undefined;
  let [usage, costUsd] = [NO_USAGE, 0 as number | null];
  const notes = new Map<string, unknown>();
  const open = new Map<string, ToolCall>();
  const observations: Observation[] = [];
  for (const entry of entries) {
    if (entry.type === "job" || (entry.type === "mail" && entry.mail.byPerson)) return undefined;
    if (entry.type === "changed") spec = { ...spec, ...entry.spec } as AgentSpec;
    if (entry.type === "note") notes.set(entry.name, entry.value);
    if (entry.type === "reply" || entry.type === "spent") {
      usage = addUsage(usage, entry.usage);
      costUsd = costUsd === null || entry.costUsd === null ? null : costUsd + entry.costUsd;
    }
    if (entry.type === "reply") for (const part of entry.parts) if (part.type === "call") open.set(part.id, part);
    if (entry.type === "settled" || entry.type === "delivered")
      outcome = entry.type === "settled" ? entry.outcome : undefined;
    const call = entry.type === "result" && open.get(entry.callId);
    if (!call || BLIND_TOOLS.has(call.name) || call.malformed !== undefined) continue;
    const error = entry.isError ? { error: textOf(entry.content).slice(0, MAX_ERROR_CHARS).toWellFormed() } : {};
    const input = JSON.parse(portable(call.input, spec));
    observations.push({ name: call.name, input, digest: resultDigest(call.name, entry, spec), ...error });
  }
  const { files = [], unattributed, incomplete } = outcome?.receipt ?? {};
  if (outcome?.status !== "completed" || files.length > 0 || unattributed || incomplete) return undefined;

  const own = REUSE.get({ state: { notes } });
  const before = own?.verdict === "reused" ? own : undefined;
  const saving = before?.saving ?? { costUsd, tokens: totalTokens(usage), outputTokens: usage.output };
  observations.unshift(...(before?.observations ?? []));
  return {
    terms: termsOf(spec, records),
    reminders: remindersIn(records, spec),
    gitStatus: restsOnStatus(taskIn(records), observations) ? gitStatusIn(spec) : undefined,
    observations,
    outcome,
    saving,
  };
}

export function gitStatusIn({ prompt }: AgentSpec): string | undefined {
  return GIT_STATUS.exec(prompt.system)?.[0];
}

/** It was asked about the changes, and neither asked git nor read a file that its task names. */
function restsOnStatus(task: readonly Block[], observations: readonly Observation[]): boolean {
  const text = textOf(task);
  const hasOtherSource = ({ name, input, error }: Observation): boolean =>
    name === "Bash"
      ? error === undefined && /\bgit\b/.test(String(input.command))
      : name === "Read" && text.includes(basename(String(input.file_path)));
  return ASKS_ABOUT_CHANGES.test(text) && !observations.some(hasOtherSource);
}

function taskIn(records: readonly LogRecord[]): readonly Block[] {
  return mailIn(records).find(({ kind }) => kind === "prompt")?.content ?? [];
}

export function termsOf(spec: AgentSpec, records: readonly LogRecord[]): string {
  const { type, model, modelSettings, cwd, ceiling, prompt, extras } = spec;
  const { confinedTo, ...limits } = ceiling;
  const system = prompt.system.replace(GIT_STATUS, "").replace(DATE, "");
  const created = records[0]?.entry;
  const history = created?.type === "created" ? created.history : undefined;
  const task = portable([history, taskIn(records)], spec);
  // The task of an isolated child names its branch, which ends in its id.
  const { branch } = Object(extras.worktree);
  const asked = [branch ? task.replaceAll(branch, "") : task, extras.outputSchema, extras.checks];
  return digest(portable([type, model, modelSettings, cwd, limits, Boolean(confinedTo), system, asked], spec));
}

export function remindersIn(records: readonly LogRecord[], spec: AgentSpec): string {
  const told = mailIn(records).filter(({ kind, quiet }) => kind === "reminder" && quiet);
  return digest([...new Set(told.map(({ content }) => portable(content, spec)))].sort());
}

function mailIn(records: readonly LogRecord[]): Mail[] {
  return records.flatMap(({ entry }) => (entry.type === "mail" ? entry.mail : []));
}

export function resultDigest(
  tool: string,
  { content, isError }: { content: readonly Block[]; isError: boolean },
  spec: AgentSpec,
): string {
  // Glob lists the newest first, so saving a file changes the order and nothing else.
  const seen = tool === "Glob" ? textOf(content).split("\n").sort() : content;
  return digest(portable(seen, spec), isError);
}

/** As JSON, in one order of keys, and without the path of a worktree, which no two children share. */
function portable(value: unknown, { ceiling: { confinedTo } }: AgentSpec): string {
  const json = JSON.stringify(value, (_key, each: unknown) =>
    typeof each !== "object" || each === null || Array.isArray(each)
      ? each
      : Object.fromEntries(Object.entries(each).sort(([a], [b]) => (a < b ? -1 : 1))),
  );
  return confinedTo ? json.replaceAll(JSON.stringify(confinedTo.root).slice(1, -1), ROOT) : json;
}

/** An observation's input, for the child that makes it again. */
export function inputFor({ input }: Observation, { ceiling: { confinedTo } }: AgentSpec): unknown {
  const root = JSON.stringify(confinedTo?.root ?? ROOT).slice(1, -1);
  return JSON.parse(JSON.stringify(input).replaceAll(ROOT, () => root));
}
