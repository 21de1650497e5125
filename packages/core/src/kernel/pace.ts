import type { Clock } from "@covey/contracts";

const STARTS_PER_TICK = 2;

/**
 * Lets runs start a few in each tick, in order. A thousand at once would hold up keys and replies for a second, and
 * go through every step in lockstep, with all that they make in memory together.
 */
export class Pace {
  readonly #clock: Clock;
  readonly #queue: (() => void)[] = [];
  #started = 0;
  #cancelTimer: (() => void) | undefined;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  start(): Promise<void> | undefined {
    if (this.#started >= STARTS_PER_TICK) return new Promise((resolve) => this.#queue.push(resolve));
    if (this.#started++ === 0) this.#cancelTimer = this.#clock.after(0, this.#nextTick);
    return undefined;
  }

  /** Lets all that wait go. Nothing may start after this. */
  close(): void {
    this.#cancelTimer?.();
    for (const admit of this.#queue.splice(0)) admit();
  }

  readonly #nextTick = (): void => {
    const admitted = this.#queue.splice(0, STARTS_PER_TICK);
    this.#started = admitted.length;
    if (admitted.length > 0) this.#cancelTimer = this.#clock.after(0, this.#nextTick);
    for (const admit of admitted) admit();
  };
}
