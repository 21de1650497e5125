import { CoveyError, defineService, type LogRecord, type Service, type Store } from "@covey/contracts";
import { digest } from "./digest.js";

const PAGE = 1000;
const TAG_LENGTH = 6;

/** The cursor of a session's last stored entry. Undefined with a store that does not keep the order of commits. */
export const LAST_CURSOR: Service<() => string | undefined> = defineService("covey.last-cursor", { passive: true });

/** A reader's place among a session's entries. As text, it means the same in any process. */
export interface Cursor {
  /** The stored entries that it has not passed. */
  unread(): AsyncIterable<LogRecord>;
  hasPassed(record: LogRecord): boolean;
  /** Moves past the next entry, and gives the new place. */
  advance(record: LogRecord): string;
}

/** With no `after`, it stands before the first entry. Its text starts with a tag, so that no other session takes it. */
export async function openCursor(store: Store, sessionId: string, after?: string): Promise<Cursor> {
  const tag = tagOf(sessionId);
  if (after !== undefined && !after.startsWith(tag)) throw unknownCursor();
  const place = after?.slice(tag.length);
  const readSession = store.readSession?.bind(store, sessionId);
  const cursor = await (readSession ? countingCursor(readSession, place) : perAgentCursor(store, sessionId, place));
  return { ...cursor, advance: (record) => tag + cursor.advance(record) };
}

/** A cursor for live events alone, which stands after these entries of each agent, given in order of creation. */
export function cursorAt(
  store: Store,
  sessionId: string,
  seqs: ReadonlyMap<string, number>,
): Omit<Cursor, "unread"> & { place(): string } {
  const tag = tagOf(sessionId);
  const passed = new Map(seqs);
  let count = [...seqs.values()].reduce((sum, seq) => sum + seq, 0);
  const place = (): string => tag + (store.readSession ? count : `agents:${[...passed.values()]}`);
  return {
    place,
    hasPassed: ({ agentId, seq }) => seq <= (passed.get(agentId) ?? 0),
    advance({ agentId, seq }) {
      passed.set(agentId, seq);
      count++;
      return place();
    },
  };
}

/** The cursor after the first `count` entries, for a store that keeps the order of commits. */
export function cursorAfter(store: Store, sessionId: string, count: number): string | undefined {
  return store.readSession && tagOf(sessionId) + count;
}

function tagOf(sessionId: string): string {
  return `${digest(sessionId).slice(0, TAG_LENGTH)}-`;
}

/** The number of entries read, in the order of their commits. */
async function countingCursor(
  read: (range: { after: number; limit: number }) => Promise<LogRecord[]>,
  after = "0",
): Promise<Cursor> {
  if (!/^\d{1,15}$/.test(after)) throw unknownCursor();
  let count = Number(after);
  if (count > 0 && (await read({ after: count - 1, limit: 1 })).length === 0) throw unknownCursor();
  const passed = new Map<string, number>();
  return {
    async *unread() {
      for (let page: LogRecord[] | undefined; page?.length !== 0; ) {
        page = await read({ after: count, limit: PAGE });
        yield* page;
      }
    },
    hasPassed: ({ agentId, seq }) => seq <= (passed.get(agentId) ?? 0),
    advance({ agentId, seq }) {
      passed.set(agentId, seq);
      return String(++count);
    },
  };
}

/** For a store that does not keep the order of commits: the last entry read of each agent, in order of creation. */
async function perAgentCursor(store: Store, sessionId: string, after = "agents:"): Promise<Cursor> {
  const listed = /^agents:([\d,]*)$/.exec(after)?.[1];
  const seqs = listed ? listed.split(",").map(Number) : [];
  const ids = await store.agentIds(sessionId);
  if (listed === undefined || seqs.length > ids.length) throw unknownCursor();
  const passed = new Map(ids.map((id, index) => [id, seqs[index] ?? 0]));
  return {
    async *unread() {
      const unread: { record: LogRecord; at: number }[] = [];
      for (const id of await store.agentIds(sessionId)) {
        const records = await store.read(sessionId, id);
        const seq = passed.get(id) ?? 0;
        if (seq > records.length) throw unknownCursor();
        passed.set(id, seq);
        // A clock that was set back must not change the order within a log.
        let at = 0;
        for (const record of records.slice(seq)) {
          at = Math.max(at, record.at);
          unread.push({ record, at });
        }
      }
      yield* unread.sort((a, b) => a.at - b.at).map(({ record }) => record);
    },
    hasPassed: ({ agentId, seq }) => seq <= (passed.get(agentId) ?? 0),
    advance({ agentId, seq }) {
      passed.set(agentId, seq);
      return `agents:${[...passed.values()]}`;
    },
  };
}

function unknownCursor(): CoveyError {
  return new CoveyError("That is not a cursor of this session. Leave it out to read from the start.", {
    code: "usage",
  });
}
