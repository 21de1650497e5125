import { createHash } from "node:crypto";
import type { Channels } from "@covey/contracts";
import type { Database } from "./database.js";
import { Presence } from "./presence.js";

/** A notification holds fewer than 8,000 bytes. */
const PIECES = /.{1,7900}/g;

interface Subscription {
  listeners: Set<(message: string) => void>;
  listening: Promise<void>;
  pieces: string[];
}

/** Messages between processes, by LISTEN and NOTIFY. */
export class PostgresChannels implements Channels {
  readonly presence: Presence;
  readonly #database: Database;
  readonly #subscriptions = new Map<string, Subscription>();
  #secret: string | undefined;

  constructor(database: Database) {
    this.#database = database;
    this.presence = new Presence(database, {
      channels: () => [...this.#subscriptions.keys()],
      hear: (channel, payload) => this.#hear(channel, payload),
    });
  }

  /** The pieces of one transaction arrive together, and in order. Their numbers keep equal ones from being merged. */
  async publish(sessionId: string, message: string): Promise<void> {
    const pieces = Buffer.from(message).toString("base64").match(PIECES) ?? [""];
    await this.#database.rows(
      "SELECT pg_notify($1, piece) FROM unnest($2::text[]) AS piece",
      await this.#channelOf(sessionId),
      pieces.map((piece, index) => `${index} ${pieces.length} ${piece}`),
    );
  }

  async subscribe(sessionId: string, listener: (message: string) => void): Promise<() => void> {
    const channel = await this.#channelOf(sessionId);
    const subscription = this.#subscriptions.get(channel) ?? {
      listeners: new Set(),
      listening: this.presence.run(`LISTEN ${channel}`),
      pieces: [],
    };
    this.#subscriptions.set(channel, subscription);
    const own = (message: string): void => listener(message);
    subscription.listeners.add(own);
    const cancel = (): void => {
      if (!subscription.listeners.delete(own) || subscription.listeners.size > 0) return;
      this.#subscriptions.delete(channel);
      this.presence.run(`UNLISTEN ${channel}`).catch(() => {});
    };
    try {
      await subscription.listening;
      return cancel;
    } catch (error) {
      cancel();
      throw error;
    }
  }

  #hear(channel: string, payload: string): void {
    const subscription = this.#subscriptions.get(channel);
    if (!subscription) return;
    const [index, count, piece = ""] = payload.split(" ");
    if (index === "0") subscription.pieces = [];
    if (subscription.pieces.push(piece) !== Number(count)) return;
    const message = Buffer.from(subscription.pieces.splice(0).join(""), "base64").toString();
    for (const listener of [...subscription.listeners]) listener(message);
  }

  async #channelOf(sessionId: string): Promise<string> {
    const sql = `SELECT secret::text FROM ${this.#database.schema}.channels`;
    this.#secret ??= (await this.#database.rows<{ secret: string }>(sql))[0]?.secret;
    return `covey_${createHash("sha256").update(`${this.#secret} ${sessionId}`).digest("hex").slice(0, 40)}`;
  }
}
