import { CoveyError, type Lease, type LogRecord, type Snapshot } from "@covey/contracts";
import type { Connection } from "./connection.js";
import type { Value } from "./driver.js";
import { toColumn } from "./encoding.js";
import type { Lock } from "./lock.js";
import { LogWriter } from "./log-writer.js";
import { type SessionRow, secondOf } from "./session-rows.js";
import { writeSnapshots } from "./snapshots.js";
import type { StoreFolder } from "./store-folder.js";

/** The lock keeps a second holder out. The epoch stops this one if another got in anyway, the lock's file being gone. */
export class SqliteLease implements Lease {
  readonly #folder: StoreFolder;
  readonly #session: SessionRow;
  #updatedAt: number;
  #lock: Lock | undefined;
  #writer: LogWriter | undefined;

  constructor(folder: StoreFolder, session: SessionRow, lock: Lock) {
    this.#folder = folder;
    this.#session = session;
    this.#updatedAt = session.updatedAt;
    this.#lock = lock;
  }

  async commit(records: readonly LogRecord[]): Promise<void> {
    // Waiting for the disk at every commit would triple its time. It matters for an intent: if a power cut lost
    // that, the call would run twice.
    const hasIntent = records.some((record) => record.entry.type === "intent");
    this.#use((db) => (hasIntent ? db.flushed(() => this.#append(db, records)) : this.#append(db, records)));
  }

  async saveSnapshots(snapshots: readonly Snapshot[]): Promise<void> {
    this.#use((db) =>
      db.transaction(() => {
        this.#set(db, "updated_at", this.#updatedAt); // For its check of the epoch.
        writeSnapshots(db, this.#session.number, snapshots);
      }),
    );
  }

  async setTitle(title: string): Promise<void> {
    this.#use((db) => this.#set(db, "title", toColumn(title)));
  }

  async release({ unfinished = false } = {}): Promise<void> {
    this.#lock?.release(unfinished);
    this.#lock = undefined;
  }

  #use(work: (db: Connection) => void): void {
    if (!this.#lock) throw new CoveyError(`Session ${this.#session.id} has been closed.`, { code: "session_busy" });
    this.#folder.use(work);
  }

  #append(db: Connection, records: readonly LogRecord[]): void {
    const updatedAt = records.reduce((at, record) => Math.max(at, record.at), this.#updatedAt);
    const writer = this.#writer ?? new LogWriter(db, this.#session.number, this.#folder.prompts);
    this.#writer = undefined; // It is kept only if the commit holds.
    db.transaction(() => {
      this.#set(db, "updated_at", updatedAt);
      if (secondOf(updatedAt) !== secondOf(this.#updatedAt)) this.#set(db, "updated_second", secondOf(updatedAt));
      for (const record of records) writer.append(record);
    });
    this.#writer = writer;
    this.#updatedAt = updatedAt;
  }

  /** Changes the session's row, or throws if its epoch is no longer this lease's. */
  #set(db: Connection, column: "title" | "updated_at" | "updated_second", value: Value): void {
    const { id, number, epoch } = this.#session;
    if (db.run(`UPDATE sessions SET ${column} = ? WHERE number = ? AND epoch = ?`, value, number, epoch).changes)
      return;
    this.#folder.checkFormat(db);
    throw new CoveyError(`Another process has taken over or removed session ${id}, so this one has stopped.`, {
      code: "session_busy",
    });
  }
}
