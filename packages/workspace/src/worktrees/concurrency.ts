import { availableParallelism } from "node:os";
import { onAbort } from "@covey/internal";

/** For work on one folder's files. With more, the disk is the limit. */
export const MAX_WORKERS = Math.min(availableParallelism(), 8);

/** If `signal` aborts before the task's turn, it rejects at once. */
export type Limit = <T>(task: () => Promise<T>, signal?: AbortSignal) => Promise<T>;

/** Runs at most `count` tasks at once, in the order given. */
export function limit(count: number): Limit {
  const waiting = new Set<() => void>();
  let running = 0;
  const turn = (signal?: AbortSignal): Promise<void> =>
    new Promise((resolve, reject) => {
      const start = (): void => {
        waiting.delete(start);
        cancel?.();
        resolve();
      };
      waiting.add(start);
      const cancel = signal && onAbort(signal, () => waiting.delete(start) && reject(signal.reason));
    });
  return async (task, signal) => {
    signal?.throwIfAborted();
    if (running < count) running++;
    else await turn(signal);
    try {
      return await task();
    } finally {
      const [next] = waiting;
      if (next) next();
      else running--;
    }
  };
}

/**
 * Callers with the same key share one run of `work`, as long as it has not started yet. So no caller gets a result from
 * before its call, unless it gives `maxAgeMs`: then it may get that of another such caller, for that long after it came.
 */
export function sharedWork<T>(): (key: string, work: () => Promise<T>, maxAgeMs?: number) => Promise<T> {
  const notBegun = new Map<string, Promise<T>>();
  const recent = new Map<string, Promise<T>>();
  const oneAtATime = limit(1);
  return (key, work, maxAgeMs) => {
    const known = maxAgeMs ? recent.get(key) : undefined;
    if (known) return known;
    const begin = async (): Promise<T> => {
      await new Promise(setImmediate);
      notBegun.delete(key);
      return work();
    };
    const result = notBegun.get(key) ?? oneAtATime(begin);
    notBegun.set(key, result);
    if (maxAgeMs) {
      const forget = (): void => void recent.delete(key);
      recent.set(key, result);
      result.then(() => setTimeout(forget, maxAgeMs).unref(), forget);
    }
    return result;
  };
}
