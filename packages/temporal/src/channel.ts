import { randomUUID } from "node:crypto";
import type { Channel } from "@covey/core";
import { query } from "./executions.js";
import type { Log } from "./log.js";
import type { Server } from "./server.js";
import type { Blobs } from "./storage/blobs.js";
import { appendUpdate, type Cursor, type Page, readQuery, type StorageName, waitUpdate } from "./workflows.js";

/** The log begins with the name of the run's storage. Whoever can decode that and has the storage may write to it. */
export async function startLog(log: Log, blobs: Blobs, signal: AbortSignal): Promise<void> {
  log.storage = blobs.storage;
  await log.begin(0, signal, await blobs.toMessage(log, log.storage, signal));
}

interface Sending {
  message: unknown;
  /** Where the log has put it, once it has said so. */
  at?: { part: number; position: number };
}

/** A run's messages. Each part of its log decides the order of its own, and where it ends. */
export class LogChannel implements Channel {
  readonly broken: Promise<never>;
  /** The part being read. */
  part = 0;
  /** Of the next message to hear. */
  #position = 0;
  readonly #name = randomUUID();
  readonly #server: Server;
  readonly #blobs: Blobs;
  readonly #log: Log;
  readonly #listener: (message: unknown) => void;
  readonly #signal: AbortSignal;
  #lastSent: Promise<void> = Promise.resolve();
  /** One is sent at a time, and stays here until it has been heard. */
  #sending: Sending | undefined;
  #wake = (): void => {};
  #break = (_error: unknown): void => {};
  #failure: { error: unknown } | undefined;

  constructor(server: Server, blobs: Blobs, log: Log, listener: (message: unknown) => void, signal: AbortSignal) {
    this.#server = server;
    this.#blobs = blobs;
    this.#log = log;
    this.#listener = listener;
    this.#signal = signal;
    this.broken = new Promise((_, reject) => {
      this.#break = (error) => {
        this.#failure ??= { error };
        this.#wake();
        reject(error);
      };
    });
    this.broken.catch(() => {});
    this.#read().catch(this.#break);
  }

  send(message: unknown): Promise<void> {
    this.#lastSent = this.#lastSent.then(() => this.#deliver(message));
    this.#lastSent.catch(this.#break);
    return this.#lastSent;
  }

  async #deliver(message: unknown): Promise<void> {
    // With the wrong key it would leave a message that nobody can read past.
    await this.#until(() => this.#isPastHeader);
    const text = await this.#blobs.toMessage(this.#log, message, this.#signal);
    const sending: Sending = { message };
    this.#sending = sending;
    while (!sending.at) {
      const { part } = this;
      // With its id, an update that is sent twice is applied once.
      const options = { args: [this.#name, text] as [string, string], updateId: randomUUID() };
      const position = await this.#server.needingWorker(
        this.#log.unlessFull(part, this.#signal, (log) => log.executeUpdate(appendUpdate, options)),
      );
      if (position === undefined) await this.#until(() => this.part > part);
      else sending.at = { part, position };
    }
    this.#hearOwnIfNext();
    await this.#until(() => this.#sending !== sending);
  }

  async #read(): Promise<never> {
    for (let isFull = false; ; ) {
      const cursor = { reader: this.#name, from: this.#position };
      const page: Page | undefined = isFull
        ? await query(this.#server, this.#log.idOf(this.part), this.#signal, (log) => log.query(readQuery, cursor))
        : await this.#waitForPage(cursor);
      isFull = page === undefined || (isFull && !page.isLast);
      if (page) await this.#hearPage(page, cursor.from);
      if (!page?.isLast) continue;
      await this.#log.begin(this.part + 1, this.#signal);
      [this.part, this.#position] = [this.part + 1, 0];
      this.#wake();
    }
  }

  async #waitForPage(cursor: Cursor): Promise<Page | undefined> {
    const options = { args: [cursor] as [Cursor], updateId: randomUUID(), waitForStage: "ACCEPTED" } as const;
    const started = this.#log.unlessFull(this.part, this.#signal, (log) => log.startUpdate(waitUpdate, options));
    const update = await this.#server.needingWorker(started);
    return update && this.#log.unlessFull(this.part, this.#signal, () => update.result());
  }

  async #hearPage({ messages }: Page, from: number): Promise<void> {
    for (const [index, text] of messages.entries()) {
      // Its own messages are heard without a page, when no other comes before them.
      if (from + index < this.#position) continue;
      if (text === null) this.#hearOwn();
      else if (this.#isPastHeader) this.#hear(await this.#blobs.fromMessage(text, this.#signal));
      else await this.#readHeader(text);
    }
    this.#hearOwnIfNext();
  }

  get #isPastHeader(): boolean {
    return this.part + this.#position > 0;
  }

  async #readHeader(text: string): Promise<void> {
    this.#log.storage = (await this.#blobs.fromMessage(text, this.#signal)) as StorageName;
    this.#blobs.assertHas(this.#log.storage);
    this.#position++;
    this.#wake();
  }

  #hearOwnIfNext(): void {
    const at = this.#sending?.at;
    if (at?.part === this.part && at.position === this.#position) this.#hearOwn();
  }

  #hearOwn(): void {
    this.#hear(this.#sending?.message);
    this.#sending = undefined;
    this.#wake();
  }

  #hear(message: unknown): void {
    this.#signal.throwIfAborted();
    this.#listener(message);
    this.#position++;
  }

  async #until(isDone: () => boolean): Promise<void> {
    while (!isDone()) {
      if (this.#failure) throw this.#failure.error;
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
    }
  }
}
