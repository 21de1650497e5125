import {
  type Agent,
  type ApprovalRequest,
  type Outcome,
  type Pause,
  type Paused,
  ProviderError,
} from "@covey/contracts";
import { isUsageLimit, pause as sleep, unlessAborted, waitToward } from "@covey/internal";
import type { LiveAgent } from "../kernel/agent.js";
import type { SessionCore } from "./session-core.js";

/** A reset that has passed already must not make a busy loop. */
const MIN_WAIT_MS = 1000;

const CUES = new Set(["activity", "entry", "approval", "approval_closed"]);
const APPROVAL = "approval";

interface Hold {
  agent: Agent;
  pause: Pause;
  signal: AbortSignal;
  release(): void;
}

/**
 * Holds agents at a usage limit, and tells callers when only that, or an approval, is left to wait for. Nothing of this is stored: a held agent is simply in the middle of its run, so after
 * a close or a crash it makes the same call again.
 */
export class Pauses {
  readonly #runtime: SessionCore;
  readonly #waitsForLimits: boolean;
  readonly #holds = new Set<Hold>();
  readonly #watchers = new Set<(pause: Pause) => void>();
  #isStalled = false;
  #isCheckDue = false;

  constructor(runtime: SessionCore, waitsForLimits: boolean) {
    this.#runtime = runtime;
    this.#waitsForLimits = waitsForLimits;
    runtime.on(({ type }) => CUES.has(type) && this.checkSoon());
  }

  get isPaused(): boolean {
    return this.#holds.size > 0;
  }

  /** Whether a call that was made for the agent, but not by its own run, is held. */
  holdsCallBesideRun(agent: LiveAgent): boolean {
    return [...this.#holds].some((hold) => hold.agent === agent && hold.signal !== agent.controller?.signal);
  }

  async hold(agent: Agent, pause: Pause, signal: AbortSignal): Promise<void> {
    const { clock } = this.#runtime.ports;
    const waiting = this.#endsByItself(pause);
    const isNews = ![...this.#holds].some((each) => each.pause.provider === pause.provider);
    let isReleased = false;
    let release = (): void => {};
    const released = new Promise<void>((resolve) => {
      release = () => {
        isReleased = true;
        resolve();
      };
    });
    const hold = { agent, pause, signal, release };
    this.#holds.add(hold);
    if (isNews) this.#runtime.emit({ type: "paused", pause, waiting });
    this.checkSoon();
    const until = Math.max(pause.resetsAt ?? 0, clock.now() + MIN_WAIT_MS);
    try {
      if (!waiting) await unlessAborted(released, signal);
      while (!isReleased && clock.now() < until) await sleep(clock, waitToward(until, clock), signal, released);
    } finally {
      this.#forget(hold);
    }
  }

  /** Lets every held agent try again. */
  resume(): void {
    for (const hold of [...this.#holds]) {
      hold.release();
      this.#forget(hold);
    }
  }

  /** For calls that come in numbers, such as `delegate`: only one that follows a reported pause tries again. */
  resumeIfStalled(): void {
    if (this.#isStalled) this.resume();
  }

  /** Gives what `work` gives, or the pause once nothing is left that could go on by itself, if the work `isAffected`. */
  unlessStalled<Result>(
    work: Promise<Result>,
    isAffected: (pause: Pause) => boolean = () => true,
  ): Promise<{ result: Result } | { pause: Pause }> {
    return new Promise((resolve, reject) => {
      const watcher = (pause: Pause): void => {
        if (!isAffected(pause)) return;
        this.#watchers.delete(watcher);
        resolve({ pause });
      };
      this.#watchers.add(watcher);
      this.checkSoon();
      work.then((result) => resolve({ result }), reject).finally(() => this.#watchers.delete(watcher));
    });
  }

  #endsByItself({ resetsAt }: Pause): boolean {
    return this.#waitsForLimits && resetsAt !== undefined;
  }

  #forget(hold: Hold): void {
    if (!this.#holds.delete(hold) || this.#holds.size > 0) return;
    this.#isStalled = false;
    if (!this.#runtime.tree.halted.aborted) this.#runtime.emit({ type: "unpaused" });
  }

  /** After the present tick's commit, when whoever that wakes has begun to work. */
  checkSoon(): void {
    if (this.#isCheckDue || (this.#holds.size === 0 && !this.#runtime.approvals.pausing())) return;
    this.#isCheckDue = true;
    const check = (): void => {
      const { ports, tree } = this.#runtime;
      const checkNow = (): void => {
        this.#isCheckDue = false;
        this.#check();
      };
      // A session that closes leaves no timer behind.
      if (!tree.halted.aborted) sleep(ports.clock, 0, tree.halted).then(checkNow, () => {});
    };
    this.#runtime.tree.durable.then(check, check);
  }

  /** Other agents' steps are left to finish, so that closing the session then cuts none of them short. */
  #check(): void {
    const holds = [...this.#holds];
    const stuck = holds.findLast(({ pause }) => !this.#endsByItself(pause));
    const requests = this.#runtime.approvals.pausing();
    const pause = requests ? approvalPause(requests) : stuck?.pause;
    if (!pause || (!requests && this.#runtime.approvals.isWaiting)) return;
    const held = new Set(holds.map(({ agent }) => agent));
    for (const agent of this.#runtime.tree.loaded) {
      if (agent.active && !held.has(agent) && (agent.activity ?? "working") === "working") return;
    }
    if (stuck) this.#isStalled = true;
    for (const watcher of this.#watchers) watcher(pause);
  }
}

function approvalPause(requests: ApprovalRequest[]): Pause {
  const count = requests.length === 1 ? "A request waits" : `${requests.length} requests wait`;
  return { provider: "", code: APPROVAL, message: `${count} for an answer.`, requests };
}

/** What a caller is told. No agent has this outcome. */
export function pausedOutcome({ state }: Agent, pause: Pause): Outcome & Paused {
  const status = pause.code === APPROVAL ? "partial" : "failed";
  return { status, text: state.lastText, cause: { code: pause.code, message: pause.message }, paused: pause };
}

/** The usage limit that a failed model call has met, if that is why it failed. */
export function limitIn(error: unknown, provider: string, now: number): Pause | undefined {
  if (!ProviderError.is(error) || !isUsageLimit(error)) return undefined;
  const { retryAfterMs } = error.details;
  const reset = retryAfterMs === undefined ? {} : { resetsAt: now + retryAfterMs };
  return { provider, code: error.fault, message: error.message, ...reset };
}
