import { CoveyError, type Lease, type LogRecord } from "@covey/contracts";
import type { Connection } from "./connection.js";
import { toColumn } from "./encoding.js";
import type { Lock } from "./lock.js";
import { LogWriter } from "./log-writer.js";
import type { SessionRow } from "./session-rows.js";
import type { StoreFolder } from "./store-folder.js";

/** The lock keeps a second holder out. The epoch stops this one if another got in anyway, the lock's file being gone. */
export class SqliteLease implements Lease {
  readonly #folder: StoreFolder;
  readonly #session: SessionRow;
  #lock: Lock | undefined;
  #writer: LogWriter | undefined;

  constructor(folder: StoreFolder, session: SessionRow, lock: Lock) {
    this.#folder = folder;
    this.#session = session;
    this.#lock = lock;
  }

  async commit(records: readonly LogRecord[]): Promise<void> {
    const latest = records.reduce((at, record) => Math.max(at, record.at), 0);
    try {
      this.#write("updated_at = max(updated_at, ?)", latest, (db) => {
        this.#writer ??= new LogWriter(db, this.#session.number, this.#folder.prompts);
        for (const record of records) this.#writer.append(record);
      });
    } catch (error) {
      this.#writer = undefined;
      throw error;
    }
  }

  async setTitle(title: string): Promise<void> {
    this.#write("title = ?", toColumn(title));
  }

  async release(): Promise<void> {
    this.#lock?.release();
    this.#lock = undefined;
  }

  /** One transaction, which starts by changing the session's row provided that its epoch is still this lease's. */
  #write(assignment: string, value: string | number, more?: (db: Connection) => void): void {
    const { id, number, epoch } = this.#session;
    if (!this.#lock) throw new CoveyError(`Session ${id} has been closed.`, { code: "session_busy" });
    this.#folder.use((db) =>
      db.transaction(() => {
        if (db.run(`UPDATE sessions SET ${assignment} WHERE number = ? AND epoch = ?`, value, number, epoch).changes) {
          return more?.(db);
        }
        this.#folder.checkFormat(db);
        throw new CoveyError(`Another process has taken over or removed session ${id}, so this one has stopped.`, {
          code: "session_busy",
        });
      }),
    );
  }
}
