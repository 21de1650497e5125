import type { Clock } from "@covey/contracts";

export type Timers = Pick<Clock, "after">;

const realTimers: Timers = {
  after(ms, callback) {
    const timer = setTimeout(callback, ms);
    return () => clearTimeout(timer);
  },
};

/** Resolves after `ms`, which may be `Infinity`, or rejects when `signal` aborts. */
export function elapse(ms: number, signal: AbortSignal, timers: Timers = realTimers): Promise<void> {
  let cancel: (() => void) | undefined;
  const elapsed = new Promise<void>((resolve) => {
    if (ms !== Infinity) cancel = timers.after(ms, resolve);
  });
  return unlessAborted(elapsed, signal).finally(cancel);
}

export function unlessAborted<T>(promise: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort, { once: true });
    promise.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}
