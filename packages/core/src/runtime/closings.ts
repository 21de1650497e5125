// A server tells its client that a turn is over, and then closes the session. The client's next request may come first.
import type { Store } from "@covey/contracts";

const byStore = new WeakMap<Store, Map<string, Promise<unknown>>>();

export function noteClosing(store: Store, sessionId: string, closing: Promise<void>): void {
  const closings = byStore.get(store) ?? new Map<string, Promise<unknown>>();
  const forget = (): unknown => closings.get(sessionId) === closed && closings.delete(sessionId);
  const closed: Promise<unknown> = closing.then(forget, forget);
  byStore.set(store, closings.set(sessionId, closed));
}

export function untilClosed(store: Store, sessionId: string): Promise<unknown> | undefined {
  return byStore.get(store)?.get(sessionId);
}
