import type { LogRecord } from "@covey/contracts";
import type { Connection } from "./connection.js";
import { asBytes, type Bytes, damagedEntry, decodeEntry, fromColumn, type KnownPrompts, toColumn } from "./encoding.js";

const SESSION = "(SELECT number FROM sessions WHERE id = ?)";
const ENTRY = `seq, ${asBytes("key")}, at, ${asBytes("entry")}`;
const PROMPT = `SELECT ${asBytes("prompt")} FROM prompts WHERE session = ${SESSION} AND hash = ?`;

export function readAgentIds(db: Connection, sessionId: string): string[] {
  return db
    .rows<{ id: Bytes }>(
      `SELECT ${asBytes("id")} FROM agents WHERE session = ${SESSION} ORDER BY number`,
      toColumn(sessionId),
    )
    .map(({ id }) => fromColumn(id));
}

interface EntryRow {
  seq: number;
  key: Bytes;
  at: number;
  entry: Bytes;
}

export function readLog(
  db: Connection,
  prompts: KnownPrompts,
  {
    sessionId,
    agentId,
    upTo,
    after,
    limit,
  }: { sessionId: string; agentId: string; upTo: number; after: number; limit: number },
): LogRecord[] {
  const decode = decoder(db, prompts, sessionId);
  return db
    .rows<EntryRow>(
      `SELECT ${ENTRY} FROM entries
       WHERE agent = (SELECT number FROM agents WHERE session = ${SESSION} AND id = ?)
       AND seq > ? AND seq <= ? ORDER BY seq LIMIT ?`,
      toColumn(sessionId),
      toColumn(agentId),
      after,
      upTo,
      limit,
    )
    .map((row) => decode(agentId, row));
}

/**
 * A new row's rowid is above all others, so rowids give the order of commits. Finding a session's costs as much for one
 * page as for all, so those of the last session are kept for its next page.
 */
export class CommitOrder {
  #known: { session: number | undefined; rowids: Float64Array } | undefined;

  of(db: Connection, sessionId: string, after: number, limit: number): number[] {
    const session = db.row<{ number: number }>(`SELECT ${SESSION} AS number`, toColumn(sessionId))?.number;
    if (!this.#known || this.#known.session !== session || after + limit > this.#known.rowids.length) {
      const { all = "[]" } =
        db.row<{ all: string }>(
          `SELECT json_group_array(rowid) AS "all" FROM entries
           WHERE agent IN (SELECT number FROM agents WHERE session = ${SESSION})`,
          toColumn(sessionId),
        ) ?? {};
      this.#known = { session, rowids: Float64Array.from(JSON.parse(all)).sort() };
    }
    return [...this.#known.rowids.subarray(after, after + limit)];
  }
}

export function readRows(db: Connection, prompts: KnownPrompts, sessionId: string, rowids: number[]): LogRecord[] {
  const decode = decoder(db, prompts, sessionId);
  return db
    .rows<EntryRow & { id: Bytes }>(
      `SELECT ${asBytes("id")}, ${ENTRY} FROM entries CROSS JOIN agents ON agents.number = entries.agent
       WHERE entries.rowid IN (SELECT value FROM json_each(?)) AND session = ${SESSION} ORDER BY entries.rowid`,
      JSON.stringify(rowids),
      toColumn(sessionId),
    )
    .map((row) => decode(fromColumn(row.id), row));
}

function decoder(
  db: Connection,
  prompts: KnownPrompts,
  sessionId: string,
): (agentId: string, row: EntryRow) => LogRecord {
  const load = (hash: string): Bytes | undefined =>
    db.row<{ prompt: Bytes }>(PROMPT, toColumn(sessionId), hash)?.prompt;
  return (agentId, { seq, key, at, entry: json }) => {
    try {
      const entry = decodeEntry(json, (hash) => prompts.find(hash, () => load(hash)));
      return { agentId, seq, key: fromColumn(key), at, entry };
    } catch (cause) {
      throw damagedEntry({ sessionId, agentId, seq }, cause);
    }
  };
}
