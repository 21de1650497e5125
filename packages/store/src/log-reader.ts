import { CoveyError, type LogRecord, messageOf, printable } from "@covey/contracts";
import type { Connection } from "./connection.js";
import { asBytes, type Bytes, decodeEntry, fromColumn, type KnownPrompts, toColumn } from "./encoding.js";

const SESSION = "(SELECT number FROM sessions WHERE id = ?)";
const PROMPT = `SELECT ${asBytes("prompt")} FROM prompts WHERE session = ${SESSION} AND hash = ?`;

export function readAgentIds(db: Connection, sessionId: string): string[] {
  return db
    .rows<{ id: Bytes }>(
      `SELECT ${asBytes("id")} FROM agents WHERE session = ${SESSION} ORDER BY number`,
      toColumn(sessionId),
    )
    .map(({ id }) => fromColumn(id));
}

export function readLog(
  db: Connection,
  prompts: KnownPrompts,
  { sessionId, agentId, upTo }: { sessionId: string; agentId: string; upTo: number },
): LogRecord[] {
  const session = toColumn(sessionId);
  const rows = db.rows<{ seq: number; key: Bytes; at: number; entry: Bytes }>(
    `SELECT seq, ${asBytes("key")}, at, ${asBytes("entry")} FROM entries
     WHERE agent = (SELECT number FROM agents WHERE session = ${SESSION} AND id = ?) AND seq <= ? ORDER BY seq`,
    session,
    toColumn(agentId),
    upTo,
  );
  const load = (hash: string): Bytes | undefined => db.row<{ prompt: Bytes }>(PROMPT, session, hash)?.prompt;

  return rows.map(({ seq, key, at, entry: json }) => {
    try {
      const entry = decodeEntry(json, (hash) => prompts.find(hash, () => load(hash)));
      return { agentId, seq, key: fromColumn(key), at, entry };
    } catch (cause) {
      throw new CoveyError(
        `Session ${sessionId} is damaged in the store: entry ${seq} of agent ${agentId} cannot be read ` +
          `(${printable(messageOf(cause))}). Restore the store from a backup, or run: covey sessions remove ${sessionId}`,
        { code: "store", cause },
      );
    }
  });
}
