import type { Handle, Statement, Value } from "./driver.js";

/** An open database, which prepares each statement once. */
export class Connection {
  readonly #handle: Handle;
  readonly #statements = new Map<string, Statement>();

  constructor(handle: Handle) {
    this.#handle = handle;
  }

  exec(sql: string): void {
    this.#handle.exec(sql);
  }

  run(sql: string, ...values: Value[]): ReturnType<Statement["run"]> {
    return this.#prepared(sql).run(...values);
  }

  /** Gives the new row's number. */
  insert(sql: string, ...values: Value[]): number {
    return Number(this.run(sql, ...values).lastInsertRowid);
  }

  rows<Row>(sql: string, ...values: Value[]): Row[] {
    return this.#prepared(sql).all(...values) as Row[];
  }

  row<Row>(sql: string, ...values: Value[]): Row | undefined {
    return this.rows<Row>(sql, ...values)[0];
  }

  /** Does all of `work` or none, while no other process writes. */
  transaction<T>(work: () => T): T {
    this.run("BEGIN IMMEDIATE");
    try {
      const result = work();
      this.run("COMMIT");
      return result;
    } catch (error) {
      this.attempt("ROLLBACK"); // After some faults SQLite has rolled back already.
      throw error;
    }
  }

  /** Has the commits in `work`, and all before them, reach the disk itself and not only the operating system. */
  flushed<T>(work: () => T): T {
    this.exec("PRAGMA synchronous = FULL");
    try {
      return work();
    } finally {
      this.exec("PRAGMA synchronous = NORMAL");
    }
  }

  /** Runs SQL whose failure harms nothing. */
  attempt(sql: string): void {
    try {
      this.exec(sql);
    } catch {}
  }

  close(): void {
    this.#statements.clear();
    this.#handle.close();
  }

  #prepared(sql: string): Statement {
    let statement = this.#statements.get(sql);
    if (!statement) {
      statement = this.#handle.prepare(sql);
      this.#statements.set(sql, statement);
    }
    return statement;
  }
}
