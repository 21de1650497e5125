import { availableParallelism } from "node:os";

/** For work on one folder's files. With more, the disk is the limit. */
export const MAX_WORKERS = Math.min(availableParallelism(), 8);

export type Limit = <T>(task: () => Promise<T>) => Promise<T>;

/** Runs at most `count` tasks at once, in the order given. */
export function limit(count: number): Limit {
  const waiting: (() => void)[] = [];
  let running = 0;
  return async (task) => {
    if (running < count) running++;
    else await new Promise<void>((start) => waiting.push(start));
    try {
      return await task();
    } finally {
      const next = waiting.shift();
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
