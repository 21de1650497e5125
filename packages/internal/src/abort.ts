import { setMaxListeners } from "node:events";

export function abortController(): AbortController {
  const controller = new AbortController();
  // A thousand calls of one reply may all listen.
  setMaxListeners(0, controller.signal);
  return controller;
}

/** Calls back once when `signal` aborts, at once if it has. Gives the function that cancels this. */
export function onAbort(signal: AbortSignal, callback: () => void): () => void {
  if (signal.aborted) callback();
  else signal.addEventListener("abort", callback, { once: true });
  return () => signal.removeEventListener("abort", callback);
}

/** Stops waiting for `work` when `signal` aborts. The work itself goes on. */
export function unlessAborted<T>(work: PromiseLike<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const cancel = onAbort(signal, () => reject(signal.reason));
    Promise.resolve(work).then(resolve, reject).finally(cancel);
  });
}

/** Rejects, with the reason, when `signal` aborts. */
export function untilAborted(signal: AbortSignal): Promise<never> {
  return new Promise((_, reject) => onAbort(signal, () => reject(signal.reason)));
}
