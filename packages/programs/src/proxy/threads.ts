/** How a call ended, if not with a reply. `tired`: the program stopped waiting for it. */
export type Fault = { error: unknown } | "tired";

export interface CallRecord {
  /** Among the calls of its kind, since the program was started. */
  readonly count: number;
  fault?: Fault;
}

interface Thread {
  offersTools: boolean;
  size: number;
  last: CallRecord;
}

/**
 * Beside the calls that do its work, a program makes others that may fail with no harm, such as one to name its session.
 * Nothing marks them, but they go to another model or offer no tools, and are smaller.
 */
export class CallThreads {
  readonly #counts = new Map<boolean, number>();
  #threads = new Map<string, Thread>();

  add(model: string, offersTools: boolean, size: number): CallRecord {
    const key = `${offersTools} ${model}`;
    const last = { count: (this.#counts.get(offersTools) ?? 0) + 1 };
    this.#counts.set(offersTools, last.count);
    this.#threads.set(key, { offersTools, size: Math.max(size, this.#threads.get(key)?.size ?? 0), last });
    return last;
  }

  /** How the last call of its work went wrong, since this was last asked. */
  takeFault(): Fault | undefined {
    const threads = [...this.#threads.values()];
    this.#threads = new Map();
    threads.sort((a, b) => Number(b.offersTools) - Number(a.offersTools) || b.size - a.size);
    return threads[0]?.last.fault;
  }
}
