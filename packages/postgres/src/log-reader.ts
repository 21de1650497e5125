import type { LogRecord, Prompt, Snapshot } from "@covey/contracts";
import { damagedEntry, decodeEntry, fromColumn, type KnownPrompts, toColumn } from "@covey/internal/stored-entries";
import type { Database } from "./database.js";

interface EntryRow {
  agent: string;
  seq: number;
  key: string;
  at: number;
  entry: string;
}

/** Reads sessions' logs. It takes no lease. */
export class LogReader {
  readonly #database: Database;
  readonly #prompts: KnownPrompts;
  readonly #inSession: string;

  constructor(database: Database, prompts: KnownPrompts) {
    this.#database = database;
    this.#prompts = prompts;
    this.#inSession = `session = (SELECT number FROM ${database.schema}.sessions WHERE id = $1)`;
  }

  async agentIds(sessionId: string): Promise<string[]> {
    const rows = await this.#database.rows<{ agent: string }>(
      `SELECT agent FROM ${this.#database.schema}.entries WHERE ${this.#inSession} GROUP BY agent ORDER BY min(place)`,
      toColumn(sessionId),
    );
    return rows.map(({ agent }) => fromColumn(agent));
  }

  ofAgent(
    sessionId: string,
    agentId: string,
    upTo: number | undefined,
    after: number,
    limit: number | undefined,
  ): Promise<LogRecord[]> {
    const rest = "agent = $2 AND seq <= $3::bigint AND seq > $4::bigint ORDER BY seq LIMIT $5";
    return this.#read(sessionId, rest, toColumn(agentId), bounded(upTo), after, bounded(limit));
  }

  ofSession(sessionId: string, after: number, limit: number | undefined): Promise<LogRecord[]> {
    return this.#read(sessionId, "place > $2 ORDER BY place LIMIT $3", after, bounded(limit));
  }

  /** Each is looked up by its key, whatever the planner believes of the tables' sizes. */
  async snapshots(sessionId: string, agentIds: readonly string[]): Promise<Snapshot[]> {
    const { schema } = this.#database;
    const rows = await this.#database.rows<{ id: string; seq: number; snapshot: string }>(
      `SELECT id, seq, snapshot FROM unnest($2::text[]) AS id,
       LATERAL (SELECT seq, snapshot FROM ${schema}.snapshots WHERE ${this.#inSession} AND agent = id LIMIT 1) AS found
       WHERE seq = (SELECT max(seq) FROM ${schema}.entries WHERE ${this.#inSession} AND agent = id)`,
      toColumn(sessionId),
      agentIds.map(toColumn),
    );
    return rows.map(({ id, seq, snapshot }) => ({ agentId: fromColumn(id), seq, text: snapshot }));
  }

  async #read(sessionId: string, rest: string, ...values: unknown[]): Promise<LogRecord[]> {
    const rows = await this.#database.rows<EntryRow>(
      `SELECT agent, seq, key, at, entry FROM ${this.#database.schema}.entries WHERE ${this.#inSession} AND ${rest}`,
      toColumn(sessionId),
      ...values,
    );
    const texts = new Map<string, string | undefined>();
    const records: LogRecord[] = [];
    for (const row of rows) records.push(await this.#decode(sessionId, row, texts));
    return records;
  }

  /** A prompt is fetched only if it is not in memory, where a thousand siblings share one. */
  async #decode(sessionId: string, row: EntryRow, texts: Map<string, string | undefined>): Promise<LogRecord> {
    const { seq, at } = row;
    const agentId = fromColumn(row.agent);
    let missing: string | undefined;
    const promptOf = (hash: string): Prompt =>
      this.#prompts.find(hash, () => {
        if (!texts.has(hash)) missing = hash;
        return texts.get(hash);
      });
    try {
      return { agentId, seq, key: fromColumn(row.key), at, entry: decodeEntry(row.entry, promptOf) };
    } catch (cause) {
      if (missing === undefined) throw damagedEntry({ sessionId, agentId, seq }, cause);
    }
    const sql = `SELECT prompt FROM ${this.#database.schema}.prompts WHERE ${this.#inSession} AND hash = $2`;
    texts.set(missing, (await this.#database.rows<{ prompt: string }>(sql, toColumn(sessionId), missing))[0]?.prompt);
    return this.#decode(sessionId, row, texts);
  }
}

export function bounded(limit: number | undefined): number {
  return Math.floor(Math.min(limit ?? Number.POSITIVE_INFINITY, Number.MAX_SAFE_INTEGER));
}
