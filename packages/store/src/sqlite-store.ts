import { CoveyError, type Lease, type LogRecord, type SessionInfo, type Snapshot, type Store } from "@covey/contracts";
import type { Connection } from "./connection.js";
import { SqliteLease } from "./lease.js";
import type { Lock } from "./lock.js";
import { CommitOrder, readAgentIds, readLog, readRows } from "./log-reader.js";
import {
  deleteSession,
  findSession,
  insertSession,
  listSessions,
  type NewSession,
  type SessionFilter,
  type SessionRow,
  sessionByNumber,
} from "./session-rows.js";
import { readSnapshots } from "./snapshots.js";
import { StoreFolder } from "./store-folder.js";

/** The sessions of a Covey home, in SQLite. Any number of processes may share it. It is opened on first use. */
export function createSqliteStore(options: { folder: string }): Store {
  return new SqliteStore(new StoreFolder(options.folder));
}

class SqliteStore implements Store {
  readonly #folder: StoreFolder;
  readonly #order = new CommitOrder();
  readonly #locks = new Set<Lock>();

  constructor(folder: StoreFolder) {
    this.#folder = folder;
  }

  async create(session: NewSession): Promise<Lease> {
    return this.#folder.use((db) =>
      this.#lease(db, () => {
        if (!findSession(db, session.id)) return insertSession(db, session);
        throw new CoveyError(`Session ${session.id} exists already. Carry it on with --resume, or use another id.`, {
          code: "session_exists",
        });
      }),
    );
  }

  async acquire(sessionId: string): Promise<Lease> {
    const lease = this.#folder.useExisting((db) =>
      this.#lease(db, () => findSession(db, sessionId) ?? notFound(sessionId)),
    );
    return lease ?? notFound(sessionId);
  }

  async find(sessionId: string): Promise<SessionInfo | undefined> {
    return this.#folder.read((db) => {
      const row = findSession(db, sessionId);
      return row && this.#describe(row);
    });
  }

  async list(filter: SessionFilter = {}): Promise<SessionInfo[]> {
    return this.#folder.read((db) => listSessions(db, filter).map((row) => this.#describe(row))) ?? [];
  }

  async unfinished(): Promise<SessionInfo[]> {
    const rows = this.#folder.read((db) =>
      this.#folder
        .lockFiles()
        .flatMap((number) => sessionByNumber(db, number) ?? [])
        .map((row) => this.#describe(row)),
    );
    return rows?.filter(({ live }) => !live) ?? [];
  }

  async agentIds(sessionId: string): Promise<string[]> {
    return this.#folder.read((db) => readAgentIds(db, sessionId)) ?? [];
  }

  async read(
    sessionId: string,
    agentId: string,
    upTo = Number.MAX_SAFE_INTEGER,
    page = { after: 0, limit: Number.MAX_SAFE_INTEGER },
  ): Promise<LogRecord[]> {
    return this.#folder.read((db) => readLog(db, this.#folder.prompts, { sessionId, agentId, upTo, ...page })) ?? [];
  }

  async readSession(sessionId: string, { after = 0, limit = Number.MAX_SAFE_INTEGER } = {}): Promise<LogRecord[]> {
    const { prompts } = this.#folder;
    return (
      this.#folder.read((db) => readRows(db, prompts, sessionId, this.#order.of(db, sessionId, after, limit))) ?? []
    );
  }

  async readSnapshots(sessionId: string, agentIds: readonly string[]): Promise<Snapshot[]> {
    return this.#folder.read((db) => readSnapshots(db, sessionId, agentIds)) ?? [];
  }

  async remove(sessionId: string): Promise<void> {
    this.#folder.useExisting((db) => {
      db.exec("PRAGMA secure_delete = ON");
      db.transaction(() => {
        this.#folder.checkFormat(db);
        const session = findSession(db, sessionId);
        if (!session) return;
        this.#lock(session).release();
        deleteSession(db, session);
      });
      // Gives the space back, and leaves none of its text in the write-ahead log.
      db.attempt("PRAGMA incremental_vacuum; PRAGMA wal_checkpoint(TRUNCATE)");
    });
  }

  async close(): Promise<void> {
    for (const lock of this.#locks) lock.release(true);
    this.#folder.close();
  }

  #describe({ number, id, cwd, title, createdAt, updatedAt, metadata }: SessionRow): SessionInfo {
    return { id, cwd, title, createdAt, updatedAt, live: this.#folder.isLocked(number), ...(metadata && { metadata }) };
  }

  #lease(db: Connection, choose: () => SessionRow): Lease {
    let lock: Lock | undefined;
    try {
      return db.transaction(() => {
        this.#folder.checkFormat(db);
        const session = choose();
        lock = this.#lock(session);
        db.run("UPDATE sessions SET epoch = epoch + 1 WHERE number = ?", session.number);
        return new SqliteLease(this.#folder, { ...session, epoch: session.epoch + 1 }, lock);
      });
    } catch (error) {
      lock?.release();
      throw error;
    }
  }

  /** The caller releases the lock. `close` releases any that are left. */
  #lock(session: SessionRow): Lock {
    const taken = this.#folder.tryLock(session.number);
    if (!taken) {
      throw new CoveyError(
        `Session ${session.id} is in use by another running Covey. Wait for it to end, open it with \`covey attach\`, or stop it.`,
        {
          code: "session_busy",
        },
      );
    }
    const lock: Lock = {
      release: (leavesFile) => {
        if (this.#locks.delete(lock)) taken.release(leavesFile);
      },
    };
    this.#locks.add(lock);
    return lock;
  }
}

function notFound(sessionId: string): never {
  throw new CoveyError(`There is no session ${sessionId}. See those there are with: covey sessions list`, {
    code: "session_not_found",
  });
}
