import type { Snapshot } from "@covey/contracts";
import type { Connection } from "./connection.js";
import { asBytes, type Bytes, toColumn } from "./encoding.js";

/** Not fatal: whoever reads a damaged snapshot finds that out, and reads the log. */
const UTF8 = new TextDecoder("utf-8", { ignoreBOM: true });

export function writeSnapshots(db: Connection, session: number, snapshots: readonly Snapshot[]): void {
  const sql = "INSERT OR REPLACE INTO snapshots SELECT number, ?, ? FROM agents WHERE session = ? AND id = ?";
  for (const { agentId, seq, text } of snapshots) db.run(sql, seq, text, session, toColumn(agentId));
}

/** CROSS JOIN keeps the order of the loops, so that the cost does not depend on the size of the session. */
export function readSnapshots(db: Connection, sessionId: string, agentIds: readonly string[]): Snapshot[] {
  return db
    .rows<{ place: number; seq: number; snapshot: Bytes }>(
      `SELECT wanted.key AS place, seq, ${asBytes("snapshot")} FROM json_each(?) AS wanted
       CROSS JOIN agents ON session = (SELECT number FROM sessions WHERE id = ?) AND agents.id = wanted.value
       CROSS JOIN snapshots ON snapshots.agent = agents.number
       WHERE seq = (SELECT max(seq) FROM entries WHERE entries.agent = agents.number)`,
      JSON.stringify(agentIds.map(toColumn)),
      toColumn(sessionId),
    )
    .map(({ place, seq, snapshot }) => ({ agentId: agentIds[place] ?? "", seq, text: UTF8.decode(snapshot) }));
}
