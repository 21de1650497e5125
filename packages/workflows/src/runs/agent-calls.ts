import { type Agent, CoveyError, codeOf, type Host, messageOf } from "@covey/contracts";
import { oneLine, REUSE, savingOf, spendingOf } from "@covey/internal";
import { CALL, type Pass, type RunRef, type Step } from "../notes.js";
import { CARRY_ON } from "../prompts.js";
import type { RequestOf } from "../sandbox/messages.js";
import { type EarlierWork, isCompleted, isOutOfBudget, notePermissions, wasCutShort } from "./earlier-work.js";
import { childOptions, labelOf } from "./options.js";
import { spawnChild } from "./spawn.js";

export interface AgentCall {
  request: RequestOf<"agent">;
  key: string;
  /** Whether the script that made it may name any model. */
  isPersons: boolean;
}

export interface Answer {
  step: Step;
  /** Its child had ended before this pass was taken up. */
  isOld?: boolean;
}

interface Planned extends AgentCall {
  child?: Agent;
  reuse?: RunRef;
  rank?: number;
  answer?: Answer;
}

export interface CallContext {
  host: Host;
  run: Agent;
  pass: Pass;
  signal: AbortSignal;
  warn(text: string): void;
  /** There may be an answer to take, or room for another child. */
  wake(): void;
}

/** Finds or makes the child for each `agent()` call of one pass, and says in which order their answers are given. */
export class AgentCalls {
  /** Why no more children are started. Those at work are left to end. */
  halt: CoveyError | undefined;
  readonly #context: CallContext;
  readonly #earlier: EarlierWork;
  readonly #queued: Planned[] = [];
  /** Calls that are, or may turn out to be, reused. They are answered in the order that they had before. */
  readonly #reused: Planned[] = [];
  readonly #answers: Answer[] = [];
  readonly #working = new Set<Promise<void>>();

  constructor(context: CallContext, earlier: EarlierWork) {
    this.#context = context;
    this.#earlier = earlier;
  }

  get isIdle(): boolean {
    return this.#working.size === 0;
  }

  add(calls: readonly AgentCall[]): void {
    const { host, run } = this.#context;
    const planned = calls.map((call): Planned => ({ ...call, child: host.tasks.spawned(run, this.#spawnKey(call)) }));
    // Among calls that ask the same, each first gets the child that had its label.
    for (const byLabel of [true, false]) {
      for (const call of planned.filter(({ child, reuse }) => !child && !reuse)) {
        const found = this.#earlier.take(call.key, byLabel ? labelOf(call.request) : undefined);
        if (found && "child" in found) call.child = found.child;
        else call.reuse = found?.elsewhere;
        call.rank = found?.rank;
      }
    }
    for (const call of planned) {
      const { child, reuse, rank = Number.POSITIVE_INFINITY } = call;
      if (child && isCompleted(child)) call.answer = { step: this.#stepOf(call, child), isOld: true };
      else this.#queued.push(call);
      if (!call.answer && !reuse) continue;
      const before = this.#reused.findLastIndex((each) => (each.rank ?? Number.POSITIVE_INFINITY) <= rank);
      this.#reused.splice(before + 1, 0, call);
    }
  }

  next(): Answer | undefined {
    return this.#reused[0]?.answer ? this.#reused.shift()?.answer : this.#answers.shift();
  }

  /** Children are made only as there is room for them, since each may need a worktree. */
  startMore(): void {
    const { host, wake } = this.#context;
    while (!this.halt && this.#working.size < host.configuration.settings.subagents.maxConcurrent) {
      const call = this.#queued.shift();
      if (!call) return;
      const work = this.#work(call).finally(() => {
        this.#working.delete(work);
        wake();
      });
      this.#working.add(work);
    }
  }

  /** After the signal has aborted: resolves when no child is being made. */
  async settled(): Promise<void> {
    await Promise.all(this.#working);
  }

  async #work(call: Planned): Promise<void> {
    const { signal, wake } = this.#context;
    try {
      const child = await this.#childFor(call);
      if (call.reuse) {
        await child.until(() => !child.active || REUSE.get(child)?.verdict === "stale", signal);
        if (child.active) this.#runsAnew(call);
        wake();
      }
      await child.until(() => !child.active, signal);
      if (isOutOfBudget(child)) throw new CoveyError(child.state.outcome?.cause?.message ?? "", { code: "max_budget" });
      this.#answer(call, this.#stepOf(call, child));
    } catch (error) {
      const code = codeOf(error);
      if (signal.aborted) return;
      if (code === "max_budget" || code === "max_per_session") this.halt ??= new CoveyError(messageOf(error), { code });
      else this.#answer(call, { id: call.request.id, key: call.key, error: messageOf(error) });
    }
  }

  async #childFor(call: Planned): Promise<Agent> {
    const { host, run, pass, signal, warn } = this.#context;
    const { request, key, child, reuse } = call;
    if (child && wasCutShort(child))
      await host.tasks.message(child, { id: `carry on:${child.state.runs}`, from: run.id, text: CARRY_ON });
    if (child) return child;
    const label = labelOf(request);
    const spawn = {
      ...childOptions(host, request, call.isPersons, warn),
      parent: run,
      key: this.#spawnKey(call),
      description: oneLine(label, 80),
      prompt: request.prompt,
      notes: { [CALL.name]: { key, pass: pass.number, label } },
      reuse,
    };
    return spawnChild(host, spawn, signal);
  }

  #runsAnew(call: Planned): void {
    this.#reused.splice(this.#reused.indexOf(call), 1);
    call.reuse = undefined;
  }

  #answer(call: Planned, step: Step): void {
    if (call.reuse) call.answer = { step };
    else this.#answers.push({ step });
  }

  #spawnKey({ request }: AgentCall): string {
    return `${this.#context.pass.number}:${request.id}`;
  }

  #stepOf({ request, key }: AgentCall, child: Agent): Step {
    const { outcome = { status: "failed", text: "" } } = child.state;
    const label = labelOf(request);
    const isDone = outcome.status === "completed";
    const failure = isDone ? undefined : `${oneLine(label, 60)}: ${outcome.cause?.message ?? outcome.status}`;
    // A reused answer counts as it first did, so that a loop on the budget takes the same path.
    const outputTokens = spendingOf(child).output + (savingOf(outcome)?.outputTokens ?? 0);
    notePermissions(this.#context.host, child);
    const value = !isDone ? null : "value" in outcome ? outcome.value : outcome.text;
    return { id: request.id, key, value, child: { id: child.id, label, outputTokens, failure } };
  }
}
