import { CoveyError, type Lease, type LogRecord, type Prompt, type Snapshot } from "@covey/contracts";
import { encodeEntry, type KnownPrompts, toColumn } from "@covey/internal/stored-entries";
import type { Database } from "./database.js";

const RELEASE_AGAIN_MS = 1000;

interface Held {
  id: string;
  number: string;
  /** New at each taking, and checked on each write. */
  token: string;
}

export class PostgresLease implements Lease {
  readonly #database: Database;
  readonly #prompts: KnownPrompts;
  readonly #held: Held;
  readonly #storedPrompts = new Set<string>();
  #isReleased = false;

  constructor(database: Database, prompts: KnownPrompts, held: Held) {
    this.#database = database;
    this.#prompts = prompts;
    this.#held = held;
  }

  /** Safe to repeat, since an entry whose key is there is skipped. */
  async commit(records: readonly LogRecord[]): Promise<void> {
    const prompts = new Map<string, string>();
    const keep = (prompt: Prompt): string => {
      const { hash, json } = this.#prompts.identify(prompt);
      if (!this.#storedPrompts.has(hash) && !prompts.has(hash)) prompts.set(hash, json ?? JSON.stringify(prompt));
      return hash;
    };
    const entries = records.map(({ entry }) => encodeEntry(entry, keep));
    await this.#write(
      `SELECT 1 WHERE ${this.#database.schema}.append($1, $2, $3, $4, $5, $6, $7, $8, $9)`,
      records.map(({ agentId }) => toColumn(agentId)),
      records.map(({ seq }) => seq),
      records.map(({ key }) => toColumn(key)),
      records.map(({ at }) => at),
      entries,
      [...prompts.keys()],
      [...prompts.values()],
    );
    for (const hash of prompts.keys()) this.#storedPrompts.add(hash);
  }

  saveSnapshots(snapshots: readonly Snapshot[]): Promise<void> {
    const { schema } = this.#database;
    return this.#write(
      `WITH held AS (SELECT number FROM ${schema}.sessions WHERE number = $1 AND lease = $2),
       saved AS (
         INSERT INTO ${schema}.snapshots SELECT * FROM held, unnest($3::text[], $4::integer[], $5::text[])
         ON CONFLICT (session, agent) DO UPDATE SET seq = excluded.seq, snapshot = excluded.snapshot
       )
       SELECT 1 FROM held`,
      snapshots.map(({ agentId }) => toColumn(agentId)),
      snapshots.map(({ seq }) => seq),
      snapshots.map(({ text }) => text),
    );
  }

  setTitle(title: string): Promise<void> {
    return this.#write(this.#update("title = $3"), toColumn(title));
  }

  async release({ unfinished = false } = {}): Promise<void> {
    if (this.#isReleased) return;
    this.#isReleased = true;
    const { number, token } = this.#held;
    const attempt = async (): Promise<void> => {
      this.#database.assertOpen();
      try {
        await this.#database.rows(
          this.#update("holder = NULL, lease = NULL, unfinished = $3"),
          number,
          token,
          unfinished,
        );
      } catch (error) {
        // This process may outlive the outage, and would then seem to hold the session for good.
        setTimeout(() => attempt().catch(() => {}), RELEASE_AGAIN_MS).unref();
        throw error;
      }
    };
    await attempt();
  }

  #update(changes: string): string {
    return `UPDATE ${this.#database.schema}.sessions SET ${changes} WHERE number = $1 AND lease = $2 RETURNING 1`;
  }

  async #write(sql: string, ...values: unknown[]): Promise<void> {
    const { id, number, token } = this.#held;
    if (this.#isReleased) throw new CoveyError(`Session ${id} has been closed.`, { code: "session_busy" });
    if ((await this.#database.rows(sql, number, token, ...values)).length > 0) return;
    throw new CoveyError(`Another process has taken over or removed session ${id}, so this one has stopped.`, {
      code: "session_busy",
    });
  }
}
