import type { RecordedCall } from "./recording.js";

/**
 * Lets replies go in the recorded order, each after the calls that began before it ended. Which notices reach a parent
 * together depends on that order, and replies that all came at once would change it.
 */
export class RunningOrder {
  /** The moments, of beginnings and ends, that have not come about yet; the earliest first. */
  readonly #ahead: Set<number>;
  readonly #held = new Map<number, () => void>();
  readonly #patienceMs: number;
  #impatience: NodeJS.Timeout | undefined;

  constructor(calls: readonly RecordedCall[], patienceMs: number) {
    const moments = calls.flatMap(({ began, ended }) => (ended === undefined ? [began] : [began, ended]));
    this.#ahead = new Set(moments.sort((a, b) => a - b));
    this.#patienceMs = patienceMs;
  }

  /** Resolves when the call's reply is due, which is never for one that had none. */
  turnOf({ began, ended }: RecordedCall): Promise<void> {
    return new Promise((resolve) => {
      this.#ahead.delete(began);
      if (ended !== undefined) this.#held.set(ended, resolve);
      this.#release();
    });
  }

  /** From now on, every reply goes at once. */
  abandon(): void {
    this.#ahead.clear();
    this.#release();
  }

  #release(): void {
    clearTimeout(this.#impatience);
    for (const [moment, letGo] of [...this.#held].sort(([a], [b]) => a - b)) {
      const [next = Infinity] = this.#ahead;
      if (next < moment) break;
      this.#ahead.delete(moment);
      this.#held.delete(moment);
      letGo();
    }
    // The awaited call may never come, as when fewer children run at once than in the recording.
    if (this.#held.size > 0) this.#impatience = setTimeout(() => this.abandon(), this.#patienceMs);
  }
}
