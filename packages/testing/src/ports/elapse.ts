import type { Clock } from "@covey/contracts";
import { unlessAborted } from "@covey/internal";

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
