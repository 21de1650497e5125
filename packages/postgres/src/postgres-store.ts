import { randomUUID } from "node:crypto";
import { CoveyError, type Lease, type LogRecord, type SessionInfo, type Snapshot, type Store } from "@covey/contracts";
import { digest } from "@covey/internal";
import { fromColumn, KnownPrompts, toColumn } from "@covey/internal/stored-entries";
import { PostgresChannels } from "./channels.js";
import { Database } from "./database.js";
import { PostgresLease } from "./lease.js";
import { bounded, LogReader } from "./log-reader.js";
import { checkOptions, type PostgresOptions } from "./options.js";
import { isPresent } from "./presence.js";

/** `$1` is this process's key: it is alive, even while it connects again. */
const IS_LIVE = `(holder IS NOT DISTINCT FROM $1::bigint OR ${isPresent("holder")})`;
const LAST_CHARACTER = "\u{10FFFF}";

interface SessionRow extends Omit<SessionInfo, "metadata"> {
  metadata: string | null;
}

/**
 * Sessions in a PostgreSQL database, which any number of processes and machines may share.
 * It connects, and makes or updates its tables, on first use.
 */
export function createPostgresStore(options: PostgresOptions): Store {
  return new PostgresStore(new Database(checkOptions(options)));
}

class PostgresStore implements Store {
  readonly channels: PostgresChannels;
  readonly #database: Database;
  readonly #sessions: string;
  readonly #key: string;
  readonly #prompts = new KnownPrompts();
  readonly #logs: LogReader;

  constructor(database: Database) {
    this.#database = database;
    this.#sessions = `${database.schema}.sessions`;
    this.channels = new PostgresChannels(database);
    this.#key = this.channels.presence.key;
    this.#logs = new LogReader(database, this.#prompts);
  }

  async create({ id, cwd, at, metadata }: Parameters<Store["create"]>[0]): Promise<Lease> {
    const labels = labelsOf(metadata);
    // A repeat, after a lost connection, finds its own row.
    const lease = await this.#take(
      id,
      `INSERT INTO ${this.#sessions} AS old (holder, lease, id, cwd, created_at, updated_at, metadata, labels, unfinished)
       VALUES ($1, $2, $3, $4, $5, $5, $6, $7, true)
       ON CONFLICT (id) DO UPDATE SET holder = $1 WHERE old.lease = $2`,
      [toColumn(cwd), at, labels.length > 0 ? JSON.stringify(metadata) : null, labels],
    );
    if (lease) return lease;
    throw new CoveyError(`Session ${id} exists already. Carry it on with --resume, or use another id.`, {
      code: "session_exists",
    });
  }

  async acquire(id: string): Promise<Lease> {
    const lease = await this.#take(
      id,
      `UPDATE ${this.#sessions} SET holder = $1, lease = $2, unfinished = true
       WHERE id = $3 AND (lease = $2 OR NOT ${IS_LIVE})`,
    );
    if (lease) return lease;
    if (await this.find(id)) throw busy(id);
    throw new CoveyError(`There is no session ${id}. See those there are with: covey sessions list`, {
      code: "session_not_found",
    });
  }

  async find(id: string): Promise<SessionInfo | undefined> {
    return (await this.#select("id = $2", [toColumn(id)]))[0];
  }

  list({ cwd, idPrefix, metadata, limit }: NonNullable<Parameters<Store["list"]>[0]> = {}): Promise<SessionInfo[]> {
    const conditions = ["true"];
    const values: unknown[] = [];
    const value = (each: unknown): string => `$${values.push(each) + 1}`;
    const labels = labelsOf(metadata);
    if (cwd !== undefined) conditions.push(`cwd = ${value(toColumn(cwd))}`);
    if (labels.length > 0) conditions.push(`labels @> ${value(labels)}`);
    if (idPrefix)
      conditions.push(`id BETWEEN ${value(toColumn(idPrefix))} AND ${value(toColumn(idPrefix) + LAST_CHARACTER)}`);
    const order = `ORDER BY updated_at DESC, number DESC LIMIT ${value(bounded(limit))}`;
    return this.#select(`${conditions.join(" AND ")} ${order}`, values);
  }

  async unfinished(): Promise<SessionInfo[]> {
    const { presence } = this.channels;
    await presence.ensure();
    const found = await this.#select(`unfinished AND NOT ${IS_LIVE} ORDER BY number`, []);
    return presence.isSettling ? [] : found;
  }

  agentIds(sessionId: string): Promise<string[]> {
    return this.#logs.agentIds(sessionId);
  }

  read(
    sessionId: string,
    agentId: string,
    upTo?: number,
    page?: { after: number; limit: number },
  ): Promise<LogRecord[]> {
    return this.#logs.ofAgent(sessionId, agentId, upTo, page?.after ?? 0, page?.limit);
  }

  readSession(sessionId: string, { after = 0, limit }: { after?: number; limit?: number } = {}): Promise<LogRecord[]> {
    return this.#logs.ofSession(sessionId, after, limit);
  }

  readSnapshots(sessionId: string, agentIds: readonly string[]): Promise<Snapshot[]> {
    return this.#logs.snapshots(sessionId, agentIds);
  }

  async remove(id: string): Promise<void> {
    const sql = `DELETE FROM ${this.#sessions} WHERE id = $2 AND NOT ${IS_LIVE} RETURNING 1`;
    const removed = await this.#database.rows(sql, this.#key, toColumn(id));
    if (removed.length === 0 && (await this.find(id))) throw busy(id);
  }

  async close(): Promise<void> {
    await Promise.all([this.#database.close(), this.channels.presence.close()]);
  }

  /** `sql` gets this process's key, the lease's token and the session's id, and then `values`. */
  async #take(id: string, sql: string, values: unknown[] = []): Promise<Lease | undefined> {
    await this.channels.presence.ensure();
    const token = randomUUID();
    const all = [this.#key, token, toColumn(id), ...values];
    const [row] = await this.#database.rows<{ number: string }>(`${sql} RETURNING number::text`, ...all);
    return row && new PostgresLease(this.#database, this.#prompts, { id, number: row.number, token });
  }

  async #select(rest: string, values: unknown[]): Promise<SessionInfo[]> {
    const rows = await this.#database.rows<SessionRow>(
      `SELECT id, cwd, title, metadata, created_at AS "createdAt", updated_at AS "updatedAt", ${IS_LIVE} AS live
       FROM ${this.#sessions} WHERE ${rest}`,
      this.#key,
      ...values,
    );
    return rows.map(({ id, cwd, title, metadata, ...row }) => ({
      id: fromColumn(id),
      cwd: fromColumn(cwd),
      title: fromColumn(title),
      ...row,
      ...(metadata !== null && { metadata: JSON.parse(metadata) }),
    }));
  }
}

function labelsOf(metadata: SessionInfo["metadata"] = {}): string[] {
  return Object.entries(metadata).map((pair) => digest(pair));
}

function busy(id: string): CoveyError {
  return new CoveyError(`Session ${id} is in use by another running Covey. Wait for it to end, or stop it.`, {
    code: "session_busy",
  });
}
