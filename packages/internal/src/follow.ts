import type { LogRecord, SessionEvent, Store } from "@covey/contracts";
import { onAbort } from "./abort.js";
import { type Cursor, openCursor } from "./cursor.js";

/** A reader that falls further behind reads from the store again, so it never costs the session much memory. */
const MAX_QUEUED = 10_000;

type EntryEvent = { type: "entry" } & LogRecord;
type Typed = { type: string };

/** From a source whose session is in another process, in place of entries: the store may hold more. */
export const RECHECK = { type: "recheck" } as const;

/** A session's store, and its live events. A delta from another process has `after`, its agent's last entry before it. */
export interface EntrySource<Event extends Typed = SessionEvent> {
  store: Store;
  sessionId: string;
  on(listener: (event: Event | typeof RECHECK) => void): () => void;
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
  let queue: (Event | typeof RECHECK)[] = [];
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
  /** By agent, the last entry read from the store that voids the deltas before it. */
  const replied = new Map<unknown, number>();
  async function* stored(cursor: Cursor): AsyncGenerator<Typed & { cursor?: string }> {
    const read = source.reader?.();
    for await (const record of cursor.unread()) {
      if (["reply", "settled", "recovered"].includes(record.entry.type)) replied.set(record.agentId, record.seq);
      yield { ...(read ? await read(record) : { type: "entry", ...record }), cursor: cursor.advance(record) };
    }
  }
  const isStale = (event: Typed): boolean =>
    "after" in event && Number(event.after) < (replied.get(Reflect.get(event, "agentId")) ?? 0);
  async function* events(cursor: Cursor): AsyncGenerator<Typed & { cursor?: string }> {
    while (!signal?.aborted && (isBehind || queue.length > 0 || !closed?.aborted)) {
      if (isBehind) {
        isBehind = false;
        yield* stored(cursor);
        queue = withoutStaleDeltas(queue, cursor);
      } else if (queue.length === 0) {
        await new Promise<void>((resolve) => {
          wake = resolve;
        });
      } else {
        const batch = queue.splice(0);
        if (batch.includes(RECHECK)) yield* stored(cursor);
        for (const event of batch) {
          if (event === RECHECK || isStale(event)) continue;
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
