import { CoveyError, codeOf, messageOf } from "@covey/contracts";
import pg from "pg";
import { KEEP_DAYS } from "../executions.js";
import { REMOTE, retryWhile, Unreachable } from "../server.js";

const TABLE = "covey_remote_data";
const COLUMNS = 'name text COLLATE "C" PRIMARY KEY, bytes bytea NOT NULL, stored_at timestamptz NOT NULL DEFAULT now()';
/** Another process made the table at the same moment. */
const ALREADY_MADE = ["23505", "42P07", "42710"];
const LIMITS = { max: 8, connectionTimeoutMillis: 10_000, query_timeout: 120_000, keepAlive: true };

/** A row for each chunk. Each call waits for as long as the database is away. */
export class PostgresStorage {
  readonly #pool: pg.Pool;

  /** Connects to the database whose address is in the variable, and clears away what no parent came back for. */
  static async open(variable: string, url = ""): Promise<PostgresStorage> {
    const named = `The setting remote.storageUrlEnv names ${variable}`;
    if (!/^postgres(ql)?:\/\//.test(url.trim())) {
      throw new CoveyError(`${named}, which ${url.trim() ? "is no postgres:// address" : "is not set"}.`, REMOTE);
    }
    const storage = new PostgresStorage(url.trim());
    try {
      await storage.#prepare();
      return storage;
    } catch (cause) {
      await storage.close();
      const reason = messageOf(cause) || codeOf(cause);
      const Failure = isAway(cause) ? Unreachable : CoveyError;
      throw new Failure(`${named}, whose database cannot be used: ${reason}`, { ...REMOTE, cause });
    }
  }

  private constructor(connectionString: string) {
    this.#pool = new pg.Pool({ connectionString, ...LIMITS, allowExitOnIdle: true });
    // An `error` event with no listener ends the process. The query that meets the fault reports it.
    this.#pool.on("error", () => {});
  }

  async put(name: string, bytes: Buffer, signal: AbortSignal): Promise<void> {
    await this.#query(
      `INSERT INTO ${TABLE} (name, bytes) VALUES ($1, $2) ON CONFLICT DO NOTHING`,
      [name, bytes],
      signal,
    );
  }

  async get(name: string, signal: AbortSignal): Promise<Buffer> {
    const [row] = await this.#query(`SELECT bytes FROM ${TABLE} WHERE name = $1`, [name], signal);
    if (row) return row.bytes;
    const causes = `parent and workers name different databases, or it is over ${KEEP_DAYS} days old`;
    throw new CoveyError(`The database of remote.storageUrlEnv lacks this agent's data: ${causes}.`, REMOTE);
  }

  /** Deletes all whose names start with `prefix`, which ends in a slash. */
  async remove(prefix: string, signal: AbortSignal): Promise<void> {
    // "0" is the character after the slash, and a range can use the index.
    await this.#query(
      `DELETE FROM ${TABLE} WHERE name >= $1 AND name < $2`,
      [prefix, `${prefix.slice(0, -1)}0`],
      signal,
    );
  }

  /** Does not wait for a query that the network has swallowed. */
  async close(): Promise<void> {
    this.#pool.end().catch(() => {});
  }

  async #prepare(): Promise<void> {
    // Asked first, since a role that may not create tables can use one that was made for it.
    const { rows } = await this.#pool.query(`SELECT to_regclass('${TABLE}') AS found`);
    if (!rows[0].found) {
      await this.#pool.query(`CREATE TABLE ${TABLE} (${COLUMNS})`).catch((error) => {
        if (!ALREADY_MADE.includes(error.code)) throw error;
      });
    }
    await this.#pool.query(`DELETE FROM ${TABLE} WHERE stored_at < now() - interval '${KEEP_DAYS} days'`);
  }

  async #query(text: string, values: unknown[], signal: AbortSignal): Promise<{ bytes: Buffer }[]> {
    return (await retryWhile(isTransient, signal, () => this.#pool.query(text, values))).rows;
  }
}

/** The network's faults, and the server's own for a broken connection, too many of them, or a restart. */
function isTransient(error: unknown): boolean {
  return !(error instanceof pg.DatabaseError) || /^(08|53300|57P)/.test(error.code ?? "");
}

/** At the start, a fault that is not the network's is in the settings: a bad address, certificate or password. */
function isAway(error: unknown): boolean {
  if (error instanceof pg.DatabaseError) return isTransient(error);
  return /^E(?!RR_)/.test(codeOf(error) ?? "") || /timeout|terminated/i.test(messageOf(error));
}
