import { randomUUID } from "node:crypto";
import type { Channel } from "@covey/core";
import { isNotFound, retrying, type Server } from "../server.js";
import { fromPayload, type Payload, toPayload } from "./blobs.js";
import { createStorage, missingWork, storedValues } from "./storage.js";

/** Far below Temporal's 10,000 signals and 51,200 events for one workflow. */
const SEGMENT_MESSAGES = 1000;

type Envelope = { id: string } & Payload;

export function segmentId(runId: string, segment: number): string {
  return `covey/${runId}/log/${segment}`;
}

/**
 * Sends each message as a Temporal signal, and receives by reading the workflow's history. The log is split into
 * segments, one workflow each. Only a segment's first thousand signals count, so every reader agrees where the next
 * segment begins. A sender whose signal came after those sends it again in the next segment.
 */
export class HistoryChannel implements Channel {
  readonly broken: Promise<never>;
  segment = 0;
  readonly #server: Server;
  readonly #runId: string;
  readonly #signal: AbortSignal;
  /** A signal that is retried may arrive twice. */
  readonly #received = new Set<string>();
  #lastSent: Promise<void> = Promise.resolve();
  #sending: { id: string; message: unknown } | undefined;
  #wake = (): void => {};
  #break = (_error: unknown): void => {};
  #failure: { error: unknown } | undefined;

  constructor(server: Server, runId: string, listener: (message: unknown) => void, signal: AbortSignal) {
    this.#server = server;
    this.#runId = runId;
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
    const envelope = { id, ...(await toPayload(this.#server, message, this.#signal)) };
    this.#sending = { id, message };
    for (let sentTo = -1; !this.#received.has(id); ) {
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
    const handle = this.#server.client.workflow.getHandle(segmentId(this.#runId, segment));
    await retrying(this.#server, this.#signal, () => handle.signal("message", envelope)).catch((error) => {
      // The workflow is closed or gone. The reader reports that once it has read what is left.
      if (!isNotFound(error)) throw error;
    });
  }

  async #read(listener: (message: unknown) => void): Promise<never> {
    for (;;) {
      let count = 0;
      for await (const value of storedValues(this.#server, segmentId(this.#runId, this.segment), this.#signal)) {
        await this.#receive(value as Envelope, listener);
        if (++count === SEGMENT_MESSAGES) break;
      }
      if (count < SEGMENT_MESSAGES) throw missingWork(this.#server);
      await createStorage(this.#server, segmentId(this.#runId, this.segment + 1), [], this.#signal);
      this.segment++;
      this.#wake();
    }
  }

  async #receive(envelope: Envelope, listener: (message: unknown) => void): Promise<void> {
    if (this.#received.has(envelope.id)) return;
    const own = this.#sending?.id === envelope.id ? this.#sending : undefined;
    const message = own ? own.message : await fromPayload(this.#server, envelope, this.#signal);
    this.#signal.throwIfAborted();
    listener(message);
    this.#received.add(envelope.id);
    if (own) this.#wake();
  }
}
