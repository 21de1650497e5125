import type { SessionInfo, Store } from "@covey/contracts";
import type { Connection } from "./connection.js";
import type { Value } from "./driver.js";
import { asBytes, type Bytes, fromColumn, toColumn } from "./encoding.js";

export interface SessionRow extends Omit<SessionInfo, "live"> {
  /** Names it in other tables and in its lock's file. It is never used again. */
  number: number;
  epoch: number;
}

type TextColumn = "id" | "cwd" | "title";
type StoredRow = Omit<SessionRow, TextColumn | "metadata"> & Record<TextColumn, Bytes> & { metadata: Bytes | null };

export type NewSession = Parameters<Store["create"]>[0];
export type SessionFilter = NonNullable<Parameters<Store["list"]>[0]>;

/** Text columns are escaped as in JSON, so this is the inside of a JSON object. */
const METADATA = `SELECT group_concat('"' || key || '":"' || value || '"') FROM metadata WHERE session = number`;
const SELECT = `SELECT number, ${["id", "cwd", "title"].map(asBytes)}, created_at AS createdAt, updated_at AS updatedAt, epoch,
                CAST((${METADATA}) AS BLOB) AS metadata
                FROM sessions`;
const NEWEST_FIRST = "updated_second DESC, updated_at DESC, number DESC";
const LAST_CHARACTER = "\u{10FFFF}";

export function findSession(db: Connection, id: string): SessionRow | undefined {
  return db.rows<StoredRow>(`${SELECT} WHERE sessions.id = ?`, toColumn(id)).map(decode)[0];
}

export function sessionByNumber(db: Connection, number: number): SessionRow | undefined {
  return db.rows<StoredRow>(`${SELECT} WHERE sessions.number = ?`, number).map(decode)[0];
}

export function listSessions(db: Connection, { cwd, idPrefix, metadata = {}, limit }: SessionFilter): SessionRow[] {
  const conditions = ["TRUE"];
  const values: Value[] = [];
  if (cwd !== undefined) {
    conditions.push("sessions.cwd = ?");
    values.push(toColumn(cwd));
  }
  if (idPrefix) {
    conditions.push("sessions.id BETWEEN ? AND ?");
    values.push(toColumn(idPrefix), toColumn(idPrefix) + LAST_CHARACTER);
  }
  for (const pair of Object.entries(metadata)) {
    conditions.push("number IN (SELECT session FROM metadata WHERE key = ? AND value = ?)");
    values.push(...pair.map(toColumn));
  }
  const sql = `${SELECT} WHERE ${conditions.join(" AND ")} ORDER BY ${NEWEST_FIRST} LIMIT ?`;
  return db.rows<StoredRow>(sql, ...values, Number.isFinite(limit) ? Number(limit) : -1).map(decode);
}

export function insertSession(db: Connection, { id, cwd, at, metadata = {} }: NewSession): SessionRow {
  const sql = `INSERT INTO sessions (id, cwd, title, created_at, updated_at, updated_second, epoch)
               VALUES (?, ?, '', ?, ?, ?, 0)`;
  const number = db.insert(sql, toColumn(id), toColumn(cwd), at, at, secondOf(at));
  for (const pair of Object.entries(metadata))
    db.run("INSERT INTO metadata (session, key, value) VALUES (?, ?, ?)", number, ...pair.map(toColumn));
  return { number, id, cwd, title: "", createdAt: at, updatedAt: at, epoch: 0 };
}

export function deleteSession(db: Connection, { number }: SessionRow): void {
  db.run("DELETE FROM entries WHERE agent IN (SELECT number FROM agents WHERE session = ?)", number);
  db.run("DELETE FROM snapshots WHERE agent IN (SELECT number FROM agents WHERE session = ?)", number);
  db.run("DELETE FROM agents WHERE session = ?", number);
  db.run("DELETE FROM metadata WHERE session = ?", number);
  db.run("DELETE FROM prompts WHERE session = ?", number);
  db.run("DELETE FROM sessions WHERE number = ?", number);
}

export function secondOf(at: number): number {
  return Math.floor(at / 1000);
}

function decode({ metadata, ...row }: StoredRow): SessionRow {
  const labels = metadata && { metadata: JSON.parse(`{${new TextDecoder().decode(metadata)}}`) };
  return { ...row, ...labels, id: fromColumn(row.id), cwd: fromColumn(row.cwd), title: fromColumn(row.title) };
}
