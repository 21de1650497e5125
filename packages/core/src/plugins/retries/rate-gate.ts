import type { Clock } from "@covey/contracts";
import { onAbort } from "@covey/internal";

/** Each stretch of this length with no refusal doubles the calls allowed at once. */
const RELAX_MS = 5000;

/** Limits the tree's calls to one provider. A rate limit pauses every caller, and lowers the limit to the calls in flight. */
export class RateGate {
  /** Calls that have succeeded. */
  served = 0;
  /** When it last found that the machine had slept while calls were queued. */
  wokeAt = Number.NEGATIVE_INFINITY;
  readonly #clock: Clock;
  readonly #waiting = new Set<() => void>();
  #inFlight = 0;
  #width = Number.POSITIVE_INFINITY;
  #pausedUntil = 0;
  #dueAt = 0;
  #cancelTimer: (() => void) | undefined;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  /** Each entry that resolves must be followed by `leave`. */
  enter(signal: AbortSignal): Promise<void> | undefined {
    if (this.#waiting.size === 0 && this.#hasRoom()) return void this.#inFlight++;
    return new Promise((resolve, reject) => {
      const admit = (): void => {
        cancel();
        resolve();
      };
      this.#waiting.add(admit);
      const cancel = onAbort(signal, () => {
        this.#waiting.delete(admit);
        this.#admit();
        reject(signal.reason);
      });
      this.#admit();
    });
  }

  /** `backOffMs` is given when the provider refused the call for its rate. */
  leave(backOffMs?: number): void {
    this.#inFlight--;
    if (backOffMs !== undefined) {
      this.#pausedUntil = Math.max(this.#pausedUntil, this.#clock.now() + backOffMs);
      this.#width = Math.max(1, this.#inFlight);
    }
    this.#admit();
  }

  #hasRoom(): boolean {
    const calm = this.#clock.now() - this.#pausedUntil;
    return calm >= 0 && this.#inFlight < this.#width * 2 ** Math.floor(calm / RELAX_MS);
  }

  #admit(): void {
    const now = this.#clock.now();
    if (this.#cancelTimer && now - this.#dueAt > RELAX_MS) this.wokeAt = now;
    this.#cancelTimer?.();
    this.#cancelTimer = undefined;
    for (const admit of this.#waiting) {
      if (!this.#hasRoom()) break;
      this.#waiting.delete(admit);
      this.#inFlight++;
      admit();
    }
    if (this.#waiting.size === 0) return;
    const calm = now - this.#pausedUntil;
    const waitMs = calm < 0 ? -calm : RELAX_MS - (calm % RELAX_MS);
    this.#dueAt = now + waitMs;
    this.#cancelTimer = this.#clock.after(waitMs, () => this.#admit());
  }
}
