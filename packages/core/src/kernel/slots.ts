import type { AgentSummary } from "@covey/contracts";

export type Activity = NonNullable<AgentSummary["activity"]>;

/** A limit on agents at work. The rest queue, first come first served. */
export class Slots {
  taken = 0;
  readonly #count: number;
  readonly #queue = new Set<() => void>();

  constructor(count: number) {
    this.#count = count;
  }

  tryTake(): boolean {
    if (this.taken >= this.#count) return false;
    this.taken++;
    return true;
  }

  /** Resolves with whether a slot was given, which it is not once `signal` aborts. */
  queue(signal: AbortSignal): Promise<boolean> {
    return new Promise((resolve) => {
      const end = (given: boolean): void => {
        this.#queue.delete(admit);
        signal.removeEventListener("abort", leave);
        resolve(given);
      };
      const admit = (): void => end(true);
      const leave = (): void => end(false);
      this.#queue.add(admit);
      signal.addEventListener("abort", leave);
    });
  }

  release(): void {
    const [admit] = this.#queue;
    if (admit) admit();
    else this.taken--;
  }
}

/** One run's hold on a slot. It lets go whenever all that the agent is doing is to wait on others. */
export class SlotHolder {
  readonly #slots: Slots;
  readonly #signal: AbortSignal;
  readonly #report: (activity: Activity) => void;
  #held = false;
  #queueing: Promise<void> | undefined;
  #left = false;
  #working = 0;
  #waiting = 0;

  constructor(slots: Slots, signal: AbortSignal, report: (activity: Activity) => void) {
    this.#slots = slots;
    this.#signal = signal;
    this.#report = report;
  }

  /** An agent that is being stopped needs no slot. */
  take(): Promise<void> | undefined {
    if (this.#held || this.#left || this.#signal.aborted) return undefined;
    if (this.#queueing) return this.#queueing;
    if (this.#slots.tryTake()) return void this.#acquire();
    this.#report("queued");
    this.#queueing = this.#slots.queue(this.#signal).then((given) => {
      this.#queueing = undefined;
      if (given) this.#acquire();
    });
    return this.#queueing;
  }

  /** Runs one of several things that the agent does at once. */
  async work<T>(task: () => Promise<T>): Promise<T> {
    this.#working++;
    try {
      await this.take();
      return await task();
    } finally {
      this.#working--;
      this.#releaseIfIdle();
    }
  }

  readonly wait = async <T>(promise: Promise<T>): Promise<T> => {
    this.#waiting++;
    this.#releaseIfIdle();
    try {
      return await promise;
    } finally {
      this.#waiting--;
      await this.take();
    }
  };

  leave(): void {
    this.#left = true;
    this.#release();
  }

  #acquire(): void {
    this.#held = true;
    if (this.#left) this.#release();
    else this.#report("working");
  }

  #releaseIfIdle(): void {
    if (!this.#held || this.#waiting === 0 || this.#waiting < this.#working) return;
    this.#release();
    this.#report("waiting");
  }

  #release(): void {
    if (this.#held) this.#slots.release();
    this.#held = false;
  }
}
