import type { Clock, Middleware } from "@covey/contracts";
import { onAbort, untilAborted } from "@covey/internal";

/** Once a worker drains, lets the calls in progress end and no other begin, so that handing over repeats and loses nothing. */
export class Drain {
  /** Resolves when the worker drains and no call is in progress. */
  readonly idle: Promise<void>;
  readonly middleware: Middleware = {
    name: "drain",
    model: (call, next) => (call.purpose === "turn" ? this.#work(call.signal, () => next(call)) : next(call)),
    tool: (call, next) => {
      const wait = <T>(promise: Promise<T>): Promise<T> => this.#rest(call.signal, call.wait(promise));
      return this.#work(call.signal, () => next({ ...call, wait }));
    },
  };
  readonly #draining: AbortSignal;
  readonly #clock: Clock;
  #busy = 0;
  #declareIdle = (): void => {};

  constructor(draining: AbortSignal, over: AbortSignal, clock: Clock) {
    this.#draining = draining;
    this.#clock = clock;
    this.idle = new Promise((resolve) => {
      this.#declareIdle = resolve;
    });
    onAbort(
      over,
      onAbort(draining, () => this.#count(0)),
    );
  }

  async #work<T>(signal: AbortSignal, task: () => Promise<T>): Promise<T> {
    await this.#unlessDraining(signal);
    this.#count(1);
    return task().finally(() => this.#count(-1));
  }

  /** A call that waits for a person has done nothing yet, and can as well wait on another worker. */
  async #rest<T>(signal: AbortSignal, promise: Promise<T>): Promise<T> {
    this.#count(-1);
    try {
      const value = await promise;
      await this.#unlessDraining(signal);
      return value;
    } finally {
      this.#count(1);
    }
  }

  #unlessDraining(signal: AbortSignal): Promise<never> | undefined {
    return this.#draining.aborted ? untilAborted(signal) : undefined;
  }

  #count(change: number): void {
    this.#busy += change;
    // By the next tick, the result of the last call has been appended.
    if (this.#draining.aborted && this.#busy === 0) this.#clock.after(0, this.#declareIdle);
  }
}
