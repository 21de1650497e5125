import type { AgentSummary } from "@covey/contracts";

export type Activity = NonNullable<AgentSummary["activity"]>;

/** A limit on agents at work. The rest queue, first come first served. */
export class Places {
  #free: number;
  readonly #queue = new Set<() => void>();

  constructor(count: number) {
    this.#free = count;
  }

  tryTake(): boolean {
    if (this.#free <= 0) return false;
    this.#free--;
    return true;
  }

  /** Resolves with whether a place was given, which it is not once `signal` aborts. */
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

  giveBack(): void {
    const [admit] = this.#queue;
    if (admit) admit();
    else this.#free++;
  }
}

/** One run's hold on a place. It lets go whenever all that the agent is doing is to wait on others. */
export class Seat {
  readonly #places: Places;
  readonly #signal: AbortSignal;
  readonly #report: (activity: Activity) => void;
  #held = false;
  #queueing: Promise<void> | undefined;
  #left = false;
  #working = 0;
  #waiting = 0;

  constructor(places: Places, signal: AbortSignal, report: (activity: Activity) => void) {
    this.#places = places;
    this.#signal = signal;
    this.#report = report;
  }

  /** An agent that is being stopped needs no place. */
  take(): Promise<void> | undefined {
    if (this.#held || this.#left || this.#signal.aborted) return undefined;
    if (this.#queueing) return this.#queueing;
    if (this.#places.tryTake()) return void this.#sit();
    this.#report("queued");
    this.#queueing = this.#places.queue(this.#signal).then((given) => {
      this.#queueing = undefined;
      if (given) this.#sit();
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
      this.#standIfIdle();
    }
  }

  readonly wait = async <T>(promise: Promise<T>): Promise<T> => {
    this.#waiting++;
    this.#standIfIdle();
    try {
      return await promise;
    } finally {
      this.#waiting--;
      await this.take();
    }
  };

  leave(): void {
    this.#left = true;
    this.#stand();
  }

  #sit(): void {
    this.#held = true;
    if (this.#left) this.#stand();
    else this.#report("working");
  }

  #standIfIdle(): void {
    if (!this.#held || this.#waiting === 0 || this.#waiting < this.#working) return;
    this.#stand();
    this.#report("waiting");
  }

  #stand(): void {
    if (this.#held) this.#places.giveBack();
    this.#held = false;
  }
}
