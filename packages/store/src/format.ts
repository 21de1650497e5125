import { CoveyError } from "@covey/contracts";
import type { Connection } from "./connection.js";

/** "Covy", in the file's header. */
const APPLICATION_ID = 0x436f7679;

/** Takes a store from one format to the next. It runs inside a transaction. */
export type Migration = (db: Connection) => void;

/** The migration at index N makes format N + 1. Only ever append to this list. */
export const MIGRATIONS: readonly Migration[] = [
  (db) =>
    db.exec(`
      PRAGMA application_id = ${APPLICATION_ID};
      CREATE TABLE sessions (
        number INTEGER PRIMARY KEY AUTOINCREMENT,
        id TEXT NOT NULL UNIQUE,
        cwd TEXT NOT NULL,
        title TEXT NOT NULL,
        created_at INTEGER NOT NULL,
        updated_at INTEGER NOT NULL,
        -- Indexed in place of updated_at, so that most commits leave the indexes alone.
        updated_second INTEGER NOT NULL,
        epoch INTEGER NOT NULL
      );
      CREATE INDEX sessions_by_time ON sessions (updated_second);
      CREATE INDEX sessions_by_cwd ON sessions (cwd, updated_second);
      CREATE TABLE agents (
        number INTEGER PRIMARY KEY,
        session INTEGER NOT NULL,
        id TEXT NOT NULL,
        UNIQUE (session, id)
      );
      CREATE TABLE entries (
        agent INTEGER NOT NULL,
        seq INTEGER NOT NULL,
        key TEXT NOT NULL,
        at INTEGER NOT NULL,
        entry TEXT NOT NULL,
        UNIQUE (agent, seq),
        UNIQUE (agent, key)
      );
      CREATE TABLE prompts (
        session INTEGER NOT NULL,
        hash TEXT NOT NULL,
        prompt TEXT NOT NULL,
        UNIQUE (session, hash)
      );
    `),
  (db) =>
    db.exec(`
      CREATE TABLE metadata (
        session INTEGER NOT NULL,
        key TEXT NOT NULL,
        value TEXT NOT NULL,
        UNIQUE (session, key)
      );
      CREATE INDEX metadata_by_pair ON metadata (key, value);
    `),
  (db) => db.exec("CREATE TABLE snapshots (agent INTEGER PRIMARY KEY, seq INTEGER NOT NULL, snapshot TEXT NOT NULL)"),
];

/** The store's format, or 0 for an empty file. Throws if it is newer than `newest`, or is another program's. */
export function checkFormat(db: Connection, file: string, newest: number): number {
  const {
    version = 0,
    application = 0,
    tables = 0,
  } = db.row<Record<string, number>>(
    `SELECT user_version AS version, application_id AS application, (SELECT count(*) FROM sqlite_master) AS tables
     FROM pragma_user_version, pragma_application_id`,
  ) ?? {};
  if (application !== APPLICATION_ID && (application !== 0 || version !== 0 || tables > 0)) {
    throw new CoveyError(
      `${file} is a database, but not Covey's session store. Move it away, or set COVEY_HOME to another folder.`,
      { code: "store" },
    );
  }
  if (version > newest) {
    throw new CoveyError(
      `The session store ${file} has format ${version}, from a newer Covey; this one reads up to format ${newest}. ` +
        "It was left untouched. Update Covey, or set COVEY_HOME to another folder.",
      { code: "store" },
    );
  }
  return version;
}

/** Brings the store to the newest format, wholly or not at all. */
export function migrate(db: Connection, file: string, migrations: readonly Migration[]): void {
  db.transaction(() => {
    // Another process may have migrated it while this one waited for its turn.
    const pending = migrations.slice(checkFormat(db, file, migrations.length));
    if (pending.length === 0) return;
    for (const migration of pending) migration(db);
    // Ending every lease keeps an older Covey that is still running from writing the old format.
    db.exec(`UPDATE sessions SET epoch = epoch + 1; PRAGMA user_version = ${migrations.length}`);
  });
}
