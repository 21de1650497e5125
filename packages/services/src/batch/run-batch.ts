import { hash } from "node:crypto";
import { setImmediate as nextTick } from "node:timers/promises";
import {
  cutToBytes,
  type DelegateOptions,
  type Outcome,
  type Pause,
  type Receipt,
  type Session,
} from "@covey/contracts";
import { childId, formatPause, hasWidened, LEEWAY, leewayOf, receiptOf, savingOf } from "@covey/internal";
import type { EarlierChildren } from "./earlier-runs.js";
import type { BatchItem } from "./parse-items.js";
import { checkTemplate, fillTemplate, fillTerms, itemText } from "./template.js";

/** After one of these, every later item would fail in the same way. */
const FATAL_CAUSES = new Set(["auth", "quota", "unreachable", "unpriced"]);
/** A provider may refuse one item's request. When it refuses this many in a row, the fault is the model's name or the like. */
const MAX_REFUSALS_IN_A_ROW = 10;
const DESCRIPTION_BYTES = 80;
/** Items of earlier runs need no I/O, and would otherwise keep signals and timers waiting until all are through. */
const EARLIER_ITEMS_AT_ONCE = 50;

/** What is done to each item. */
export interface BatchTask
  extends Pick<DelegateOptions, "agent" | "isolation" | "outputSchema" | "model" | "check" | "writes"> {
  /** With `{item}` or `{item.field}`, which `check` and `writes` may have too. */
  prompt: string;
}

export interface BatchOptions extends BatchTask {
  items: readonly BatchItem[];
  /** How many children there are at once. */
  window: number;
  /** Stops those at work, and starts no more. To leave them to go on later, close the session instead. */
  signal?: AbortSignal;
  /** Each item's child may reuse the answer of the one that this finds. */
  earlier?: EarlierChildren;
  /** If it gives a promise, no item takes this one's place until that resolves. */
  onRow?(row: BatchRow, progress: BatchProgress): unknown;
}

export interface BatchRow {
  item: BatchItem;
  status: Outcome["status"];
  /** The typed value, or else the child's last text. */
  result: unknown;
  error?: string;
  warnings?: string[];
  agent_id: string;
  cost_usd: number | null;
  receipt: Receipt;
  worktree_path?: string;
  worktree_branch?: string;
  /** It was completed by an earlier run. */
  earlier?: true;
  /** Nothing that it read had changed, so its answer is an earlier run's. This is what that one cost. */
  reused?: { cost_usd: number | null; tokens: number };
}

export interface BatchProgress {
  total: number;
  /** Those of earlier runs too. */
  completed: number;
  failed: number;
  earlier: number;
  /** Why the rest were not started: a usage limit, or a failure that every item would meet. */
  halted?: string;
  /** The usage limit. The items that it held up have no row, and go on in the next run. */
  paused?: Pause;
}

/**
 * Runs a child for each item. The session's log is the only record: in a session that has seen this batch before,
 * what completed is not run again, what was at work goes on, and what failed gets a new child. So does what was refused
 * a call, once more is permitted.
 */
export async function runBatch(session: Session, options: BatchOptions): Promise<BatchProgress> {
  const { items, window, signal, onRow } = options;
  checkTemplate(options, items);
  const ended = new Set(session.agents().flatMap(({ id, status }) => (status === "running" ? [] : id)));
  const progress: BatchProgress = { total: items.length, completed: 0, failed: 0, earlier: 0 };
  const queue = keyed(options);
  const errors: unknown[] = [];
  let refusals = 0;

  function halt(pause: Pause): void {
    progress.paused = pause;
    progress.halted ??= formatPause(pause);
  }

  async function runItem(item: BatchItem, key: string): Promise<void> {
    let wasRefused = false;
    for (let attempt = 1; ; attempt++) {
      const reuse = attempt === 1 ? options.earlier?.(key) : undefined;
      const outcome = await session.delegate({ ...requestFor(options, item, `${key}:${attempt}`), reuse });
      if (outcome.paused) return halt(outcome.paused);
      const isEarlier = ended.has(outcome.agentId);
      const isRefused = outcome.cause?.code === "rejected" && session.agent(outcome.agentId)?.usage.output === 0;
      // One that an earlier run saw refused does not count again, or such items would halt every run at the same place.
      if (isEarlier) wasRefused = isRefused;
      else refusals = isRefused ? refusals + Number(!wasRefused) : 0;
      if (
        isEarlier &&
        (outcome.status !== "completed" || (await isOutdated(session, outcome, `${key}:${attempt + 1}`)))
      )
        continue;
      progress[outcome.status === "completed" ? "completed" : "failed"]++;
      if (isEarlier) progress.earlier++;
      if (failsEveryItem(session, outcome) || refusals >= MAX_REFUSALS_IN_A_ROW)
        progress.halted ??= outcome.cause?.message;
      await onRow?.(rowOf(session, item, outcome, isEarlier), { ...progress });
      return;
    }
  }

  async function work(): Promise<void> {
    for (let count = 1; !signal?.aborted && progress.halted === undefined && errors.length === 0; count++) {
      const next = queue.next();
      if (next.done) return;
      await runItem(next.value.item, next.value.key).catch((error) => errors.push(error));
      if (count % EARLIER_ITEMS_AT_ONCE === 0) await nextTick();
    }
  }

  // `delegate` reports a pause only when all other work has ended, and no item may start meanwhile.
  const unsubscribe = session.on((event) => event.type === "paused" && !event.waiting && halt(event.pause));
  await Promise.all(Array.from({ length: Math.min(Math.max(1, window), items.length) }, work));
  unsubscribe();
  if (errors.length > 0 && !signal?.aborted) throw errors[0];
  return progress;
}

/** Identifies a task together with its item or its source. */
export function taskDigest(
  { prompt, agent, isolation, outputSchema, check, writes }: BatchTask,
  subject: unknown,
): string {
  // A batch with no terms keeps the digest that it is stored under.
  const terms = check === undefined && writes === undefined ? [] : [check, writes];
  return hash("sha256", JSON.stringify([prompt, agent, isolation, outputSchema, subject, ...terms]));
}

/** A key depends on the item and not on its place, so the list may grow or be sorted between runs. */
function* keyed(options: BatchOptions): Generator<{ item: BatchItem; key: string }> {
  const seen = new Map<string, number>();
  for (const item of options.items) {
    const digest = taskDigest(options, item);
    const occurrence = (seen.get(digest) ?? 0) + 1;
    seen.set(digest, occurrence);
    yield { item, key: `batch:${digest}:${occurrence}` };
  }
}

function requestFor(options: BatchOptions, item: BatchItem, key: string): DelegateOptions {
  const { prompt, agent, model, isolation, outputSchema, signal } = options;
  const description = cutToBytes(itemText(item), DESCRIPTION_BYTES);
  return {
    key,
    description,
    prompt: fillTemplate(prompt, item),
    agent,
    model,
    isolation,
    outputSchema,
    signal,
    ...fillTerms(options, item),
  };
}

/** Whether a child that was refused calls might now get further, or has already been replaced for that reason. */
async function isOutdated(
  session: Session,
  { receipt, agentId }: Outcome & { agentId: string },
  nextKey: string,
): Promise<boolean> {
  const agent = session.agent(agentId);
  if (!receipt?.denied || !agent?.parentId) return false;
  if (session.agent(childId(session.id, agent.parentId, nextKey))) return true;
  const notes = (await session.log(agentId)).flatMap(({ entry }) =>
    entry.type === "note" ? [[entry.name, entry.value] as const] : [],
  );
  const then = LEEWAY.get({ state: { notes: new Map(notes) } });
  return then !== undefined && hasWidened(then, leewayOf(session.configuration, session.describe().mode, agent.type));
}

/** One child may use up a cap of its own. A budget that refuses even a first call will refuse the next child too. */
function failsEveryItem(session: Session, { cause, agentId }: Outcome & { agentId: string }): boolean {
  if (cause?.code === "max_budget") return session.agent(agentId)?.usage.output === 0;
  return cause !== undefined && FATAL_CAUSES.has(cause.code);
}

function rowOf(
  session: Session,
  item: BatchItem,
  outcome: Outcome & { agentId: string },
  isEarlier: boolean,
): BatchRow {
  const { status, cause, facts, warnings, agentId } = outcome;
  const saving = savingOf(outcome);
  return {
    item,
    status,
    result: "value" in outcome ? outcome.value : outcome.text,
    ...(cause && { error: cause.message }),
    ...(warnings && { warnings }),
    agent_id: agentId,
    cost_usd: session.agent(agentId)?.costUsd ?? null,
    receipt: receiptOf(outcome),
    ...(facts?.worktreePath && { worktree_path: facts.worktreePath }),
    ...(facts?.worktreeBranch && { worktree_branch: facts.worktreeBranch }),
    ...(saving && { reused: { cost_usd: saving.costUsd, tokens: saving.tokens } }),
    ...(isEarlier && { earlier: true }),
  };
}
