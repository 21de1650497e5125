import { createHash } from "node:crypto";
import { cutToBytes, type DelegateOptions, type Outcome, type Pause, type Session } from "@covey/contracts";
import { formatPause } from "@covey/internal";
import type { BatchItem } from "./parse-items.js";
import { checkTemplate, fillTemplate, itemText } from "./template.js";

/** After one of these, every later item would fail in the same way. */
const FATAL_CAUSES = new Set(["auth", "quota", "unreachable", "unpriced"]);
const DESCRIPTION_BYTES = 80;

/** What is done to each item. */
export interface BatchTask extends Pick<DelegateOptions, "agent" | "isolation" | "outputSchema"> {
  /** With `{item}` or `{item.field}`. */
  prompt: string;
}

export interface BatchOptions extends BatchTask {
  items: readonly BatchItem[];
  /** How many children there are at once. */
  window: number;
  /** Stops those at work, and starts no more. To leave them to go on later, close the session instead. */
  signal?: AbortSignal;
  onRow?(row: BatchRow, progress: BatchProgress): void;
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
  worktree_path?: string;
  worktree_branch?: string;
  /** It was completed by an earlier run. */
  earlier?: true;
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
 * what completed is not run again, what was at work goes on, and what failed gets a new child.
 */
export async function runBatch(session: Session, options: BatchOptions): Promise<BatchProgress> {
  const { items, window, signal, onRow } = options;
  checkTemplate(options.prompt, items);
  const ended = new Set(session.agents().flatMap(({ id, status }) => (status === "running" ? [] : id)));
  const progress: BatchProgress = { total: items.length, completed: 0, failed: 0, earlier: 0 };
  const queue = keyed(options);
  const errors: unknown[] = [];

  function halt(pause: Pause): void {
    progress.paused = pause;
    progress.halted ??= formatPause(pause);
  }

  async function runItem(item: BatchItem, key: string): Promise<void> {
    for (let attempt = 1; ; attempt++) {
      const outcome = await session.delegate(requestFor(options, item, `${key}:${attempt}`));
      if (outcome.paused) return halt(outcome.paused);
      const isEarlier = ended.has(outcome.agentId);
      if (isEarlier && outcome.status !== "completed") continue;
      progress[outcome.status === "completed" ? "completed" : "failed"]++;
      if (isEarlier) progress.earlier++;
      if (failsEveryItem(session, outcome)) progress.halted ??= outcome.cause?.message;
      return onRow?.(rowOf(session, item, outcome, isEarlier), { ...progress });
    }
  }

  async function work(): Promise<void> {
    while (!signal?.aborted && progress.halted === undefined && errors.length === 0) {
      const next = queue.next();
      if (next.done) return;
      await runItem(next.value.item, next.value.key).catch((error) => errors.push(error));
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
export function taskDigest({ prompt, agent, isolation, outputSchema }: BatchTask, subject: unknown): string {
  return createHash("sha256")
    .update(JSON.stringify([prompt, agent, isolation, outputSchema, subject]))
    .digest("hex");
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

function requestFor(
  { prompt, agent, isolation, outputSchema, signal }: BatchOptions,
  item: BatchItem,
  key: string,
): DelegateOptions {
  const description = cutToBytes(itemText(item), DESCRIPTION_BYTES);
  return { key, description, prompt: fillTemplate(prompt, item), agent, isolation, outputSchema, signal };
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
  return {
    item,
    status,
    result: "value" in outcome ? outcome.value : outcome.text,
    ...(cause && { error: cause.message }),
    ...(warnings && { warnings }),
    agent_id: agentId,
    cost_usd: session.agent(agentId)?.costUsd ?? null,
    ...(facts?.worktreePath && { worktree_path: facts.worktreePath }),
    ...(facts?.worktreeBranch && { worktree_branch: facts.worktreeBranch }),
    ...(isEarlier && { earlier: true }),
  };
}
