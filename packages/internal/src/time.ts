import { type Clock, CoveyError } from "@covey/contracts";
import { onAbort } from "./abort.js";

/** Resolves after `ms`, or sooner when `event` does. Rejects when `signal` aborts. */
export async function pause(clock: Clock, ms: number, signal: AbortSignal, event?: Promise<unknown>): Promise<void> {
  const cancels: (() => void)[] = [];
  try {
    await new Promise<unknown>((resolve, reject) => {
      cancels.push(
        clock.after(ms, () => resolve(undefined)),
        onAbort(signal, () => reject(signal.reason)),
      );
      event?.then(resolve, reject);
    });
  } finally {
    for (const cancel of cancels) cancel();
  }
}

/** Gives up on `promise` after `ms`, rejecting with the message `late`. */
export function within<T>(clock: Clock, ms: number, promise: Promise<T>, late: string): Promise<T> {
  return new Promise((resolve, reject) => {
    const cancel = clock.after(ms, () => reject(new CoveyError(late)));
    promise.then(resolve, reject).finally(cancel);
  });
}

/** Gives up on work that ignores its signal, `graceMs` after that aborts, so that a stop always takes effect. */
export function unlessIgnored<T>(clock: Clock, signal: AbortSignal, graceMs: number, work: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    let cancelTimer: (() => void) | undefined;
    const cancel = onAbort(signal, () => {
      cancelTimer = clock.after(graceMs, () => reject(signal.reason));
    });
    work.then(resolve, reject).finally(() => {
      cancel();
      cancelTimer?.();
    });
  });
}

/** The cause of a call that failed because the machine slept, which says nothing about the provider. */
export const ASLEEP = "asleep";

/**
 * How long to wait on the way to a time of day. Timers stand still while a machine sleeps, so the time is read anew on
 * each full minute, by all who wait together.
 */
export function waitToward(deadline: number, clock: Clock): number {
  return Math.min(deadline - clock.now(), 60_000 - (clock.now() % 60_000));
}
