import { createRequire } from "node:module";
import { CoveyError, messageOf } from "@covey/contracts";

export type Value = string | number;

export interface Statement {
  run(...values: Value[]): { changes: number | bigint; lastInsertRowid: number | bigint };
  all(...values: Value[]): unknown[];
}

/** What `node:sqlite` and `libsql` have in common. */
export interface Handle {
  exec(sql: string): void;
  prepare(sql: string): Statement;
  close(): void;
}

/** Opens a file, by its absolute path or its `file:` URI. */
export type Driver = (location: string) => Handle;

type HandleClass = new (location: string) => Handle;

/** Node's own SQLite where there is one, else `libsql`. */
export function loadDriver(): Driver {
  const Database = builtInSqlite() ?? libsql();
  return (location) => new Database(location);
}

function builtInSqlite(): HandleClass | undefined {
  // Some versions warn, as it loads, that it is experimental. Loading is synchronous, so no other warning is lost.
  const { emitWarning } = process;
  process.emitWarning = () => {};
  try {
    return (process.getBuiltinModule("node:sqlite") as { DatabaseSync: HandleClass } | undefined)?.DatabaseSync;
  } finally {
    process.emitWarning = emitWarning;
  }
}

function libsql(): HandleClass {
  try {
    // It is native code, and so stays outside any bundle.
    return createRequire(import.meta.url)("libsql");
  } catch (cause) {
    throw new CoveyError(
      `Cannot load libsql, which stores sessions on Node ${process.versions.node}: ${messageOf(cause).split("\n")[0]}. ` +
        "Install Covey again with its optional dependencies, or use Node 24, which has SQLite built in.",
      { code: "store", cause },
    );
  }
}

/** SQLite's primary result codes. */
export const SQLITE = {
  error: 1,
  busy: 5,
  readOnly: 8,
  io: 10,
  corrupt: 11,
  full: 13,
  cannotOpen: 14,
  constraint: 19,
  notADatabase: 26,
};

/** The primary result code in either driver's error. */
export function resultCodeOf(error: unknown): number | undefined {
  const { errcode, rawCode } = Object(error) as { errcode?: number; rawCode?: number };
  const extended = errcode ?? rawCode;
  return extended === undefined ? undefined : extended & 0xff;
}
