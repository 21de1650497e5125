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
  { sessionId, agentId, upTo }: { sessionId: string; agentId: string; upTo: number },
): LogRecord[] {
  const decode = decoder(db, prompts, sessionId);
  return db
    .rows<EntryRow>(
      `SELECT ${ENTRY} FROM entries
       WHERE agent = (SELECT number FROM agents WHERE session = ${SESSION} AND id = ?) AND seq <= ? ORDER BY seq`,
      toColumn(sessionId),
      toColumn(agentId),
      upTo,
    )
    .map((row) => decode(agentId, row));
}

/** A new row's rowid is above all others, so rowids give the order of commits. The inner query reads only an index. */
export function readSession(
  db: Connection,
  prompts: KnownPrompts,
  { sessionId, after, limit }: { sessionId: string; after: number; limit: number },
): LogRecord[] {
  const decode = decoder(db, prompts, sessionId);
  return db
    .rows<EntryRow & { id: Bytes }>(
      `SELECT ${asBytes("id")}, ${ENTRY} FROM entries JOIN agents ON agents.number = entries.agent
       WHERE entries.rowid IN (
         SELECT rowid FROM entries WHERE agent IN (SELECT number FROM agents WHERE session = ${SESSION})
         ORDER BY +rowid LIMIT ? OFFSET ?
       ) ORDER BY entries.rowid`,
      toColumn(sessionId),
      limit,
      after,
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
