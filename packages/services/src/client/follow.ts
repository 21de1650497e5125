import type { ClientEvent, LogRecord, SessionClient, Store } from "@covey/contracts";
import { followEntries } from "@covey/internal";
import type { TaskTracker } from "./tasks.js";

interface Source {
  store: Store;
  sessionId: string;
  on: SessionClient["on"];
  newTracker(): TaskTracker;
}

/** The stored entries after a cursor, each with its task, and then live events. */
export function follow(
  source: Source,
  options: { after?: string; signal?: AbortSignal; closed: AbortSignal },
): AsyncGenerator<ClientEvent> {
  return followEntries<ClientEvent>({ ...source, reader: () => withTasks(source) }, options);
}

function withTasks({ store, sessionId, newTracker }: Source) {
  const tasks = newTracker();
  const known = new Set<string>();
  return async (record: LogRecord) => {
    const { agentId, seq } = record;
    // Whether an entry starts a run depends on those before the cursor.
    if (!known.has(agentId) && seq > 1)
      for (const each of await store.read(sessionId, agentId, seq - 1)) tasks.apply(each);
    known.add(agentId);
    const task = tasks.apply(record);
    return { type: "entry" as const, ...record, ...(task && { task }) };
  };
}
