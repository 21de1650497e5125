import { randomBytes } from "node:crypto";
import { CoveyError } from "@covey/contracts";
import type { Client } from "pg";
import { type Database, loadDriver } from "./database.js";

/** After a restart of the server, the other processes need a moment to come back too. */
const SETTLING_MS = 3000;
const MAX_HEARTBEAT_MS = 5000;

/** SQL for whether the process with this key is connected. A shared lock that is granted ends with the statement. */
export function isPresent(key: string): string {
  return `(${key} IS NOT NULL AND NOT pg_try_advisory_xact_lock_shared(${key}))`;
}

/** The driver has these, and its types do not. */
type Connection = Client & { ref(): void; unref(): void };

interface Listener {
  /** The channels to listen on, after each connection. */
  channels(): string[];
  hear(channel: string, payload: string): void;
}

/**
 * The one connection that shows that this process is alive. It holds an advisory lock, which the server frees when the
 * process dies or falls silent, and it listens for messages.
 */
export class Presence {
  readonly key = randomBytes(8).readBigInt64BE().toString();
  readonly #database: Database;
  readonly #listener: Listener;
  #connecting: Promise<Connection> | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  #heartbeat: NodeJS.Timeout | undefined;
  #isLost = false;
  #settledAt = 0;

  constructor(database: Database, listener: Listener) {
    this.#database = database;
    this.#listener = listener;
  }

  /** Whether its connection was lost a moment ago, so that those of other processes may have been too. */
  get isSettling(): boolean {
    return this.#isLost || performance.now() < this.#settledAt;
  }

  async ensure(): Promise<void> {
    // The pool's first connection reports a wrong address at once.
    if (!this.#heartbeat) await this.#database.rows("SELECT 1");
    await this.#database.persist(() => this.#connection());
  }

  /** One statement at a time, in order. */
  run(sql: string): Promise<void> {
    const attempt = async (): Promise<void> => {
      const client = await this.#connection();
      client.ref();
      try {
        await client.query(sql);
      } catch (error) {
        client.emit("error", error);
        throw error;
      } finally {
        client.unref();
      }
    };
    const done = this.#queue.then(() => this.#database.persist(attempt));
    this.#queue = done.catch(() => {});
    return done;
  }

  /** Call it after the database is closed, so that nothing connects again. */
  async close(): Promise<void> {
    const client = await this.#connecting?.catch(() => undefined);
    clearInterval(this.#heartbeat);
    client?.ref();
    await client?.end();
  }

  #connection(): Promise<Connection> {
    if (this.#connecting) return this.#connecting;
    const onLost = (): void => {
      if (this.#connecting !== connecting) return;
      this.#connecting = undefined;
      this.#isLost = true;
      this.ensure().catch(() => {});
    };
    const connecting = this.#connect(onLost);
    this.#connecting = connecting;
    connecting.catch(() => {
      if (this.#connecting === connecting) this.#connecting = undefined;
    });
    return connecting;
  }

  async #connect(onLost: () => void): Promise<Connection> {
    const { clientConfig, options } = this.#database;
    const client = new (await loadDriver()).Client(clientConfig) as Connection;
    let isReady = false;
    client.on("error", () => {
      client.connection.stream.destroy();
      if (isReady) onLost();
    });
    client.on("notification", ({ channel, payload = "" }) => this.#listener.hear(channel, payload));
    try {
      await client.connect();
      await client.query("SELECT pg_advisory_lock($1::bigint)", [this.key]);
      await this.#assertLockHolds(client);
      await client.query(`SET idle_session_timeout = ${options.timeoutMs}`);
      await client.query(
        this.#listener
          .channels()
          .map((channel) => `LISTEN ${channel};`)
          .join(""),
      );
    } catch (error) {
      client.connection.stream.destroy();
      throw error;
    }
    isReady = true;
    client.unref();
    if (this.#isLost) this.#settledAt = performance.now() + SETTLING_MS;
    this.#isLost = false;
    this.#heartbeat ??= this.#startHeartbeat(Math.min(options.timeoutMs / 4, MAX_HEARTBEAT_MS));
    return client;
  }

  #startHeartbeat(everyMs: number): NodeJS.Timeout {
    let isDue = true;
    const beat = async (): Promise<void> => {
      if (!isDue) return;
      isDue = false;
      await this.run("SELECT 1").catch(() => {});
      isDue = true;
    };
    return setInterval(beat, everyMs).unref();
  }

  /** A pooler that shares server connections between clients would let two processes hold one session. */
  async #assertLockHolds(client: Connection): Promise<void> {
    const [row] = await this.#database.rows<{ present: boolean }>(
      `SELECT ${isPresent("$1::bigint")} AS present`,
      this.key,
    );
    if (row?.present) return;
    await client.query("SELECT pg_advisory_unlock($1::bigint)", [this.key]);
    throw new CoveyError(
      `The session store at ${this.#database.options.place} is behind a pooler that shares connections. Connect directly, or use its session mode.`,
      { code: "store" },
    );
  }
}
