import type { Session } from "@covey/contracts";

/**
 * Waits for children of an earlier run whose items have left the list, as when a child renames its own file.
 * They go on with the session, and would otherwise be left half-way for ever.
 */
export function stragglers(session: Session, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const end = (): void => {
      unsubscribe();
      resolve();
    };
    const check = (): void => {
      if (signal.aborted || session.agents().every(({ status }) => status !== "running")) end();
    };
    const unsubscribe = session.on((event) => {
      if (event.type === "fatal") end();
      if (event.type === "entry" && event.entry.type === "settled") check();
    });
    signal.addEventListener("abort", end, { once: true });
    check();
  });
}
