import type { LogRecord, SessionEvent, Store } from "@covey/contracts";
import { onAbort } from "./abort.js";
import { type Cursor, openCursor } from "./cursor.js";

/** A reader that falls further behind reads from the store again, so it never costs the session much memory. */
const MAX_QUEUED = 10_000;

type EntryEvent = { type: "entry" } & LogRecord;
type Typed = { type: string };

/** A session's store, and its live events. */
export interface EntrySource<Event extends Typed = SessionEvent> {
  store: Store;
  sessionId: string;
  on(listener: (event: Event) => void): () => void;
  /** For each pass over the store, a function that makes a stored entry what its live event would have been. */
  reader?(): (record: LogRecord) => Promise<EntryEvent>;
}

/** An event as a follower gets it: an entry has its cursor. */
export type Followed<Event> = Event extends EntryEvent ? Event & { cursor: string } : Event;

/** The stored entries after a cursor, and then live events. Once `closed` aborts, it gives what is left and ends. */
export async function* followEntries<Event extends Typed>(
  source: EntrySource<Event>,
  { after, signal, closed }: { after?: string; signal?: AbortSignal; closed?: AbortSignal },
): AsyncGenerator<Followed<Event>> {
  let queue: Event[] = [];
  let isBehind = true;
  let wake = (): void => {};
  // Listening starts before reading, so an entry is in the store, in the queue, or in both.
  const cancels = [
    source.on((event) => {
      if (queue.length >= MAX_QUEUED) [queue, isBehind] = [[], true];
      queue.push(event);
      wake();
    }),
    ...[closed, signal].map((each) => each && onAbort(each, () => wake())),
  ];
  async function* events(cursor: Cursor): AsyncGenerator<Typed & { cursor?: string }> {
    while (!signal?.aborted && (isBehind || queue.length > 0 || !closed?.aborted)) {
      if (isBehind) {
        isBehind = false;
        const read = source.reader?.();
        for await (const record of cursor.unread())
          yield { ...(read ? await read(record) : { type: "entry", ...record }), cursor: cursor.advance(record) };
        queue = withoutStaleDeltas(queue, cursor);
      } else if (queue.length === 0) {
        await new Promise<void>((resolve) => {
          wake = resolve;
        });
      } else {
        for (const event of queue.splice(0)) {
          if (!isEntry(event)) yield event;
          else if (!cursor.hasPassed(event)) yield { ...event, cursor: cursor.advance(event) };
        }
      }
    }
  }
  try {
    for await (const event of events(await openCursor(source.store, source.sessionId, after))) {
      if (signal?.aborted) return;
      yield event as Followed<Event>;
    }
  } finally {
    for (const cancel of cancels) cancel?.();
  }
}

function isEntry(event: Typed): event is EntryEvent {
  return event.type === "entry";
}

/** Leaves out the pieces of replies that the reader has already had whole. */
function withoutStaleDeltas<Event extends Typed>(queue: readonly Event[], cursor: Cursor): Event[] {
  const overtaken = new Set<unknown>();
  return queue
    .toReversed()
    .filter((event) => {
      const endsReply = isEntry(event) && (event.entry.type === "reply" || event.entry.type === "settled");
      if (endsReply && cursor.hasPassed(event)) overtaken.add(event.agentId);
      return (event.type !== "delta" && event.type !== "retry") || !overtaken.has(Reflect.get(event, "agentId"));
    })
    .reverse();
}
