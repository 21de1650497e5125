import { setTimeout as sleep } from "node:timers/promises";
import { CoveyError } from "@covey/contracts";
import type { ClientConfig, Pool, QueryResultRow } from "pg";
import { isPassing, storeFault } from "./faults.js";
import { migrate } from "./migrations.js";
import type { CheckedOptions } from "./options.js";

const CONNECT_TIMEOUT_MS = 10_000;
const MAX_DELAY_MS = 500;

/** The driver is loaded on first use, so that a program that imports this package and never connects pays nothing. */
export async function loadDriver(): Promise<typeof import("pg").default> {
  return (await import("pg")).default;
}

/** A pool of connections to a schema that is brought up to date on first use. */
export class Database {
  readonly options: CheckedOptions;
  /** Quoted. */
  readonly schema: string;
  readonly clientConfig: ClientConfig;
  #opening: Promise<Pool> | undefined;
  #isClosed = false;

  constructor(options: CheckedOptions) {
    this.options = options;
    this.schema = `"${options.schema}"`;
    this.clientConfig = {
      connectionString: options.url,
      fallback_application_name: "covey",
      keepAlive: true,
      connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
      query_timeout: Math.max(options.timeoutMs, CONNECT_TIMEOUT_MS),
    };
  }

  /** The statement must be safe to repeat, since a connection may be lost after the server has run it. */
  async rows<Row extends QueryResultRow>(sql: string, ...values: unknown[]): Promise<Row[]> {
    const pool = await this.#open();
    return this.persist(async () => (await pool.query<Row>(sql, values)).rows);
  }

  /** Outlasts a restart or a failover of the server. */
  async persist<Result>(attempt: () => Promise<Result>): Promise<Result> {
    let deadline: number | undefined;
    for (let delay = 10; ; delay = Math.min(2 * delay, MAX_DELAY_MS)) {
      this.assertOpen();
      try {
        return await attempt();
      } catch (error) {
        deadline ??= performance.now() + this.options.timeoutMs;
        if (!isPassing(error) || performance.now() > deadline) throw storeFault(this.options.place, error);
        await sleep(delay);
      }
    }
  }

  assertOpen(): void {
    if (this.#isClosed) throw new CoveyError("The session store is closed.", { code: "store" });
  }

  async close(): Promise<void> {
    if (this.#isClosed) return;
    this.#isClosed = true;
    await (await this.#opening?.catch(() => undefined))?.end();
  }

  /** A first connection is tried once, so that a wrong address is reported at once. The next use tries again. */
  #open(): Promise<Pool> {
    this.assertOpen();
    this.#opening ??= this.#connect().catch((error) => {
      this.#opening = undefined;
      throw storeFault(this.options.place, error);
    });
    return this.#opening;
  }

  async #connect(): Promise<Pool> {
    const { Pool } = await loadDriver();
    const pool = new Pool({ ...this.clientConfig, max: this.options.maxConnections, allowExitOnIdle: true });
    // An `error` event with no listener ends the process. The query that meets the fault reports it.
    pool.on("error", () => {});
    pool.on("connect", (client) => client.on("error", () => {}));
    try {
      const client = await pool.connect();
      await migrate(client, this.schema).finally(() => client.release());
      return pool;
    } catch (error) {
      await pool.end();
      throw error;
    }
  }
}
