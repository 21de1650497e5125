import { randomUUID } from "node:crypto";
import type { Channel } from "@covey/core";
import { isNotFound, persist, type Server } from "../server.js";
import { type Stowed, stow, unstow } from "./blobs.js";
import { createStorage, gone, storedValues } from "./storage.js";

/** Far below Temporal's 10,000 signals and 51,200 events for one workflow. */
const SEGMENT_MESSAGES = 1000;

type Envelope = { id: string } & Stowed;

export function segmentId(errandId: string, segment: number): string {
  return `covey/${errandId}/log/${segment}`;
}

/**
 * A message is a signal, and listening is reading the history. A segment's first thousand signals count and any later
 * one is void, so all agree where the next segment begins; a sender whose message came too late sends it again there.
 */
export class HistoryChannel implements Channel {
  readonly broken: Promise<never>;
  segment = 0;
  readonly #server: Server;
  readonly #errandId: string;
  readonly #signal: AbortSignal;
  /** A signal that is retried may arrive twice. */
  readonly #heard = new Set<string>();
  #lastSent: Promise<void> = Promise.resolve();
  #sending: { id: string; message: unknown } | undefined;
  #wake = (): void => {};
  #break = (_error: unknown): void => {};
  #failure: { error: unknown } | undefined;

  constructor(server: Server, errandId: string, listener: (message: unknown) => void, signal: AbortSignal) {
    this.#server = server;
    this.#errandId = errandId;
    this.#signal = signal;
    this.broken = new Promise((_, reject) => {
      this.#break = (error) => {
        this.#failure ??= { error };
        this.#wake();
        reject(error);
      };
    });
    this.broken.catch(() => {});
    this.#read(listener).catch(this.#break);
  }

  send(message: unknown): Promise<void> {
    this.#lastSent = this.#lastSent.then(() => this.#deliver(message));
    this.#lastSent.catch(this.#break);
    return this.#lastSent;
  }

  async #deliver(message: unknown): Promise<void> {
    const id = randomUUID();
    const envelope = { id, ...(await stow(this.#server, message, this.#signal)) };
    this.#sending = { id, message };
    for (let sentTo = -1; !this.#heard.has(id); ) {
      if (this.#failure) throw this.#failure.error;
      if (sentTo < this.segment) {
        sentTo = this.segment;
        await this.#append(sentTo, envelope);
      } else {
        await new Promise<void>((resolve) => {
          this.#wake = resolve;
        });
      }
    }
    this.#sending = undefined;
  }

  async #append(segment: number, envelope: Envelope): Promise<void> {
    const handle = this.#server.client.workflow.getHandle(segmentId(this.#errandId, segment));
    await persist(this.#server, this.#signal, () => handle.signal("message", envelope)).catch((error) => {
      // It is closed or gone. What it holds is still to be read, and the reader will say so at its end.
      if (!isNotFound(error)) throw error;
    });
  }

  async #read(listener: (message: unknown) => void): Promise<never> {
    for (;;) {
      let count = 0;
      for await (const value of storedValues(this.#server, segmentId(this.#errandId, this.segment), this.#signal)) {
        await this.#hear(value as Envelope, listener);
        if (++count === SEGMENT_MESSAGES) break;
      }
      if (count < SEGMENT_MESSAGES) throw gone(this.#server);
      await createStorage(this.#server, segmentId(this.#errandId, this.segment + 1), [], this.#signal);
      this.segment++;
      this.#wake();
    }
  }

  async #hear(envelope: Envelope, listener: (message: unknown) => void): Promise<void> {
    if (this.#heard.has(envelope.id)) return;
    const own = this.#sending?.id === envelope.id ? this.#sending : undefined;
    const message = own ? own.message : await unstow(this.#server, envelope, this.#signal);
    this.#signal.throwIfAborted();
    listener(message);
    this.#heard.add(envelope.id);
    if (own) this.#wake();
  }
}
