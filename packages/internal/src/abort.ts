import { setMaxListeners } from "node:events";

/** A signal goes through all its listeners to add or remove one, so these share a single listener. */
const callbacksOf = new WeakMap<AbortSignal, Set<() => void>>();

/** For a signal that many listen to, as a thousand calls of one reply may. */
export function abortController(): AbortController {
  const controller = new AbortController();
  const callbacks = new Set<() => void>();
  setMaxListeners(0, controller.signal);
  callbacksOf.set(controller.signal, callbacks);
  controller.signal.addEventListener("abort", () => {
    for (const callback of callbacks) callback();
    callbacks.clear();
  });
  return controller;
}

/** Calls back once when `signal` aborts, at once if it has. Gives the function that cancels this. */
export function onAbort(signal: AbortSignal, callback: () => void): () => void {
  if (signal.aborted) {
    callback();
    return () => {};
  }
  const callbacks = callbacksOf.get(signal);
  if (callbacks) {
    callbacks.add(callback);
    return () => void callbacks.delete(callback);
  }
  signal.addEventListener("abort", callback, { once: true });
  return () => signal.removeEventListener("abort", callback);
}

/** A controller that also aborts with any of `signals`, until `unlink`. So a long-lived one keeps nothing of it. */
export function linkedController(...signals: (AbortSignal | undefined)[]): {
  controller: AbortController;
  unlink(): void;
} {
  const controller = abortController();
  const cancels = signals.map((each) => each && onAbort(each, () => controller.abort(each.reason)));
  return {
    controller,
    unlink() {
      for (const cancel of cancels) cancel?.();
    },
  };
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
