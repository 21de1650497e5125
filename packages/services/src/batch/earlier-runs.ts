import type { DelegateOptions, Store } from "@covey/contracts";
import { childId } from "@covey/internal";

/** More than one, so that a run that was cut short does not hide the one before it. */
const MAX_RUNS = 5;

/** Finds the last child that an earlier run had for an item, by the item's key. */
export type EarlierChildren = (key: string) => DelegateOptions["reuse"];

/** `sessionIds` has the newest first. */
export async function earlierChildren(store: Store, sessionIds: readonly string[]): Promise<EarlierChildren> {
  const runs = await Promise.all(
    sessionIds.slice(0, MAX_RUNS).map(async (sessionId) => {
      const [rootId = "", ...ids] = await store.agentIds(sessionId);
      return { sessionId, rootId, ids: new Set(ids) };
    }),
  );
  return (key) => {
    for (const { sessionId, rootId, ids } of runs) {
      const idOf = (attempt: number): string => childId(sessionId, rootId, `${key}:${attempt}`);
      let attempts = 0;
      while (ids.has(idOf(attempts + 1))) attempts++;
      if (attempts > 0) return { sessionId, agentId: idOf(attempts) };
    }
    return undefined;
  };
}
