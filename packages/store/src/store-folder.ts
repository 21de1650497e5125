import { existsSync, readdirSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { CoveyError } from "@covey/contracts";
import type { Connection } from "./connection.js";
import { type Driver, loadDriver } from "./driver.js";
import { KnownPrompts } from "./encoding.js";
import { isLackOfAccess, storeFault } from "./faults.js";
import { checkFormat, MIGRATIONS } from "./format.js";
import { isLocked, type Lock, tryLock } from "./lock.js";
import { openDatabase, openReadOnly } from "./open.js";

/** The database and the locks in a Covey home. Nothing is loaded or opened until it is needed. */
export class StoreFolder {
  readonly prompts = new KnownPrompts();
  readonly #folder: string;
  readonly #file: string;
  #loadedDriver: Driver | undefined;
  #db: Connection | undefined;
  #closed = false;

  constructor(home: string) {
    this.#folder = resolve(home, "store");
    this.#file = join(this.#folder, "sessions.db");
  }

  /** Runs `work` on the database, which is made if there is none. Faults come out as plain errors. */
  use<T>(work: (db: Connection) => T): T {
    return this.#explained(() => {
      this.#db ??= openDatabase(this.#driver, this.#file, MIGRATIONS);
      return work(this.#db);
    });
  }

  /** As `use`, but where there is no database it makes none, and gives undefined. */
  useExisting<T>(work: (db: Connection) => T): T | undefined {
    const exists = this.#explained(() => this.#db ?? statSync(this.#file, { throwIfNoEntry: false }));
    return exists ? this.use(work) : undefined;
  }

  /** As `useExisting`, for work that only reads, which a full disk or a read-only home does not prevent. */
  read<T>(work: (db: Connection) => T): T | undefined {
    try {
      return this.useExisting(work);
    } catch (fault) {
      if (this.#db || !isLackOfAccess(fault)) throw fault;
      return this.#explained(() => {
        const { db, format } = openReadOnly(this.#driver, this.#file, MIGRATIONS.length);
        try {
          if (format === 0) return undefined;
          if (format < MIGRATIONS.length) throw fault;
          return work(db);
        } finally {
          db.close();
        }
      });
    }
  }

  /** Throws if a newer Covey has migrated the store since it was opened. */
  checkFormat(db: Connection): void {
    checkFormat(db, this.#file, MIGRATIONS.length);
  }

  isLocked(session: number): boolean {
    return isLocked(this.#driver, this.#lockFile(session));
  }

  /** The sessions that have one, locked or not. */
  lockFiles(): number[] {
    const folder = join(this.#folder, "locks");
    return existsSync(folder) ? readdirSync(folder).map(Number).filter(Number.isInteger) : [];
  }

  tryLock(session: number): Lock | undefined {
    return tryLock(this.#driver, this.#lockFile(session));
  }

  close(): void {
    this.#closed = true;
    // libsql really closes only once its statements are collected, so move the write-ahead log into the file now.
    this.#db?.attempt("PRAGMA busy_timeout = 0; PRAGMA wal_checkpoint(TRUNCATE)");
    this.#db?.close();
    this.#db = undefined;
  }

  get #driver(): Driver {
    this.#loadedDriver ??= loadDriver();
    return this.#loadedDriver;
  }

  #lockFile(session: number): string {
    return join(this.#folder, "locks", String(session));
  }

  #explained<T>(work: () => T): T {
    if (this.#closed) throw new CoveyError("The session store has been closed.", { code: "store" });
    try {
      return work();
    } catch (error) {
      throw storeFault(this.#file, error);
    }
  }
}
