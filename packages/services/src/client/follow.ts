import type { ClientEvent, SessionClient, Store } from "@covey/contracts";
import { onAbort } from "@covey/internal";
import { type Cursor, openCursor } from "./cursor.js";
import type { TaskTracker } from "./tasks.js";

/** A reader that falls further behind reads from the store again, so it never costs the session much memory. */
const MAX_QUEUED = 10_000;

interface Source {
  store: Store;
  sessionId: string;
  on: SessionClient["on"];
  newTracker(): TaskTracker;
}

/** The stored entries after a cursor, and then live events. Once `closed` aborts, it gives what is left and ends. */
export async function* follow(
  source: Source,
  { after, signal, closed }: { after?: string; signal?: AbortSignal; closed: AbortSignal },
): AsyncGenerator<ClientEvent> {
  let queue: ClientEvent[] = [];
  let isBehind = true;
  let wake = (): void => {};
  // Listening starts before reading, so an entry is in the store, in the queue, or in both.
  const cancels = [
    source.on((event) => {
      if (queue.length >= MAX_QUEUED) [queue, isBehind] = [[], true];
      queue.push(event);
      wake();
    }),
    onAbort(closed, () => wake()),
    signal && onAbort(signal, () => wake()),
  ];
  async function* events(cursor: Cursor): AsyncGenerator<ClientEvent> {
    while (!signal?.aborted && (isBehind || queue.length > 0 || !closed.aborted)) {
      if (isBehind) {
        isBehind = false;
        yield* stored(source, cursor);
        queue = withoutStaleDeltas(queue, cursor);
      } else if (queue.length === 0) {
        await new Promise<void>((resolve) => {
          wake = resolve;
        });
      } else {
        for (const event of queue.splice(0)) {
          if (event.type !== "entry") yield event;
          else if (!cursor.hasPassed(event)) yield { ...event, cursor: cursor.advance(event) };
        }
      }
    }
  }
  try {
    for await (const event of events(await openCursor(source.store, source.sessionId, after))) {
      if (signal?.aborted) return;
      yield event;
    }
  } finally {
    for (const cancel of cancels) cancel?.();
  }
}

async function* stored({ store, sessionId, newTracker }: Source, cursor: Cursor): AsyncGenerator<ClientEvent> {
  const tasks = newTracker();
  const known = new Set<string>();
  for await (const record of cursor.unread()) {
    const { agentId, seq } = record;
    // Whether an entry starts a run depends on those before the cursor.
    if (!known.has(agentId) && seq > 1)
      for (const each of await store.read(sessionId, agentId, seq - 1)) tasks.apply(each);
    known.add(agentId);
    const task = tasks.apply(record);
    yield { type: "entry", ...record, ...(task && { task }), cursor: cursor.advance(record) };
  }
}

/** Leaves out the pieces of replies that the reader has already had whole. */
function withoutStaleDeltas(queue: readonly ClientEvent[], cursor: Cursor): ClientEvent[] {
  const overtaken = new Set<string>();
  return queue
    .toReversed()
    .filter((event) => {
      const endsReply = event.type === "entry" && (event.entry.type === "reply" || event.entry.type === "settled");
      if (endsReply && cursor.hasPassed(event)) overtaken.add(event.agentId);
      return (event.type !== "delta" && event.type !== "retry") || !overtaken.has(event.agentId);
    })
    .reverse();
}
