import type { Session } from "@covey/contracts";
import { onAbort } from "@covey/internal";

/**
 * Waits for children of an earlier run whose items have left the list, as when a child renames its own file.
 * They go on with the session, and would otherwise be left half-way for ever.
 */
export function earlierChildrenEnded(session: Session, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const end = (): void => {
      unsubscribe();
      resolve();
    };
    const check = (): void => {
      if (session.agents().every(({ status }) => status !== "running")) end();
    };
    const unsubscribe = session.on((event) => {
      if (event.type === "fatal" || (event.type === "paused" && !event.waiting)) end();
      if (event.type === "entry" && event.entry.type === "settled") check();
    });
    onAbort(signal, end);
    check();
  });
}
