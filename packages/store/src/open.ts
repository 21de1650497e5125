import { existsSync, statSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { codeOf } from "@covey/contracts";
import { Connection } from "./connection.js";
import { type Driver, resultCodeOf, SQLITE } from "./driver.js";
import { checkFormat, type Migration, migrate } from "./format.js";
import { ensurePrivateFile } from "./private-file.js";

const BUSY_TIMEOUT_MS = 30_000;
const RETRY_MS = 5;

/** Opens the store, making or migrating it as needed. */
export function openDatabase(driver: Driver, file: string, migrations: readonly Migration[]): Connection {
  if (existsSync(file)) refuseUnknownFormat(driver, file, migrations.length);
  else ensurePrivateFile(file);
  const db = new Connection(driver(file));
  try {
    db.exec(`PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}; PRAGMA synchronous = NORMAL`);
    const format = checkFormat(db, file, migrations.length);
    if (format === 0) whileBusy(() => db.exec("PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL"));
    if (format < migrations.length) migrate(db, file, migrations);
    return db;
  } catch (error) {
    db.close();
    throw error;
  }
}

/** Opens the store only to read, where it can be done without making a file. */
export function openReadOnly(driver: Driver, file: string, newest: number): { db: Connection; format: number } {
  // With nothing in the write-ahead log the file is the whole truth, and `immutable` keeps SQLite from making a log.
  const immutable = statSync(`${file}-wal`, { throwIfNoEntry: false })?.size ? 0 : 1;
  const db = new Connection(driver(`${pathToFileURL(file)}?mode=ro&immutable=${immutable}`));
  try {
    return { db, format: checkFormat(db, file, newest) };
  } catch (error) {
    db.close();
    throw error;
  }
}

/** Checks on a read-only connection, since even closing a writable connection can change the file. */
function refuseUnknownFormat(driver: Driver, file: string, newest: number): void {
  try {
    openReadOnly(driver, file, newest).db.close();
  } catch (error) {
    // Any other error is temporary, caused by a writer, or will come again when the store is opened for writing.
    if (codeOf(error) === "store") throw error;
  }
}

/** SQLite does not wait for its turn to change the journal mode, so processes that start together must try again. */
function whileBusy(work: () => void): void {
  for (let waited = 0; ; waited += RETRY_MS) {
    try {
      work();
      return;
    } catch (error) {
      if (resultCodeOf(error) !== SQLITE.busy || waited >= BUSY_TIMEOUT_MS) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, RETRY_MS);
    }
  }
}
