import type { LogRecord, Prompt } from "@covey/contracts";
import type { Connection } from "./connection.js";
import { encodeEntry, type KnownPrompts, toColumn } from "./encoding.js";

/** Appends to one session's logs, inside its caller's transaction. It remembers rows, so drop it after a rollback. */
export class LogWriter {
  readonly #db: Connection;
  readonly #session: number;
  readonly #prompts: KnownPrompts;
  readonly #agents = new Map<string, number>();
  readonly #storedPrompts = new Set<string>();

  constructor(db: Connection, session: number, prompts: KnownPrompts) {
    this.#db = db;
    this.#session = session;
    this.#prompts = prompts;
  }

  append({ agentId, seq, key, at, entry }: LogRecord): void {
    this.#db.run(
      "INSERT INTO entries (agent, seq, key, at, entry) VALUES (?, ?, ?, ?, ?) ON CONFLICT (agent, key) DO NOTHING",
      this.#agentNumber(agentId),
      seq,
      toColumn(key),
      at,
      encodeEntry(entry, (prompt) => this.#keep(prompt)),
    );
  }

  #agentNumber(agentId: string): number {
    const known = this.#agents.get(agentId);
    if (known !== undefined) return known;
    const values = [this.#session, toColumn(agentId)];
    const added = this.#db.run("INSERT OR IGNORE INTO agents (session, id) VALUES (?, ?)", ...values);
    const number = Number(
      added.changes
        ? added.lastInsertRowid
        : this.#db.row<{ number: number }>("SELECT number FROM agents WHERE session = ? AND id = ?", ...values)?.number,
    );
    this.#agents.set(agentId, number);
    return number;
  }

  #keep(prompt: Prompt): string {
    const { hash, json } = this.#prompts.identify(prompt);
    if (this.#storedPrompts.has(hash)) return hash;
    if (!this.#db.row("SELECT 1 FROM prompts WHERE session = ? AND hash = ?", this.#session, hash)) {
      const sql = "INSERT INTO prompts (session, hash, prompt) VALUES (?, ?, ?)";
      this.#db.run(sql, this.#session, hash, json ?? JSON.stringify(prompt));
    }
    this.#storedPrompts.add(hash);
    return hash;
  }
}
