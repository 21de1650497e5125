import { randomUUID } from "node:crypto";
import { promisify } from "node:util";
import { gunzip, gzip } from "node:zlib";
import { CoveyError } from "@covey/contracts";
import { type Codec, MISMATCH } from "../codec.js";
import type { Connections } from "../connections.js";
import { deleteSeries, missingWork, valuesIn } from "../executions.js";
import { type Log, readAttachment } from "../log.js";
import type { Server } from "../server.js";
import type { StorageName } from "../workflows.js";
import type { PostgresStorage } from "./postgres-storage.js";
import { getResult, putResult } from "./results.js";

/** Temporal refuses a payload over 2 MB, and a codec may add to the size. Several writers may meet in a log. */
const CHUNK_BYTES = { log: 512 * 1024, results: 1024 * 1024, postgres: 1024 * 1024 };
/** No more than this goes into a message. */
const INLINE_BYTES = 32 * 1024;
const CHUNKS_AT_ONCE = 4;

type Place = keyof typeof CHUNK_BYTES;

/** Bytes of any length: in base64 if few, else as chunks. */
export type Blob = { base64: string } | { place: Place; keys: string[] };

/** As versions 1 and 2 of the protocol stored them. Those in Temporal are the input of workflows. */
type EarlierBlob = { chunks: string[] } | { storage: StorageName; prefix: string; count: number };

/** A JSON value of any size, in a form that fits in a message. */
export type Envelope = { value: unknown } | { gzipped: Blob | EarlierBlob };

/** Where an upload goes. */
export interface Target {
  place: Place;
  /** Gives the chunk's key. */
  put(bytes: Buffer, index: number, signal: AbortSignal): Promise<string>;
}

/** Puts what is large in storage and passes a reference in its place, which Temporal calls a claim check. */
export class Blobs {
  /** What this side would choose. */
  readonly storage: StorageName;
  readonly #server: Server;
  readonly #codec: Codec;
  readonly #postgres: PostgresStorage | undefined;

  constructor({ server, codec, postgres }: Omit<Connections, "close">) {
    this.storage = postgres ? "postgres" : "temporal";
    this.#server = server;
    this.#codec = codec;
    this.#postgres = postgres;
  }

  /** A run's own data may be the only copy, so it lasts as long as the run's log. */
  ofRun(log: Log): Target {
    if (log.storage === "postgres") return this.#inPostgres(log.owner);
    return { place: "log", put: (bytes, _index, signal) => log.attach(bytes, signal) };
  }

  /** For one upload. `owner` is a name that ends in a slash. */
  ofSnapshot(owner: string): Target {
    if (this.#postgres) return this.#inPostgres(owner);
    return {
      place: "results",
      put: (bytes, index, signal) => putResult(this.#server, owner + index, bytes, signal).then(() => owner + index),
    };
  }

  async removeRun(log: Log, signal: AbortSignal): Promise<void> {
    await Promise.all([log.delete(signal), this.#postgres?.remove(log.owner, signal)]);
  }

  async removeSnapshot(owner: string, signal: AbortSignal): Promise<void> {
    const results = deleteSeries(this.#server, (index) => owner + index, CHUNKS_AT_ONCE, signal);
    await Promise.all([results, this.#postgres?.remove(owner, signal)]);
  }

  async upload(
    { place, put }: Target,
    bytes: AsyncIterable<Buffer> | Iterable<Buffer>,
    signal: AbortSignal,
  ): Promise<Blob> {
    const keys: Promise<string>[] = [];
    try {
      for await (const chunk of inChunks(bytes, CHUNK_BYTES[place])) {
        if (keys.length === 0 && chunk.length <= INLINE_BYTES) return { base64: chunk.toString("base64") };
        const key = put(await this.#codec.encode(chunk), keys.length, signal);
        key.catch(() => {});
        await keys[keys.push(key) - CHUNKS_AT_ONCE];
      }
      return { place, keys: await Promise.all(keys) };
    } finally {
      // After a failure, none may arrive once the rest have been deleted.
      await Promise.allSettled(keys);
    }
  }

  async *download(blob: Blob | EarlierBlob, signal: AbortSignal): AsyncGenerator<Uint8Array> {
    if ("base64" in blob) return yield Buffer.from(blob.base64, "base64");
    const { place, keys } = "keys" in blob ? blob : located(blob);
    const downloading: Promise<Uint8Array>[] = [];
    for (const key of keys) {
      const stored = this.#get(place, key, signal);
      const chunk = "chunks" in blob ? stored : stored.then((bytes) => this.#codec.decode(Buffer.from(bytes)));
      chunk.catch(() => {});
      if (downloading.push(chunk) >= CHUNKS_AT_ONCE) yield* downloading.splice(0, 1);
    }
    yield* downloading;
  }

  /** A JSON value of any size, as a short text that has been through the codec. */
  async toMessage(log: Log, value: unknown, signal: AbortSignal): Promise<string> {
    const json = Buffer.from(JSON.stringify(value));
    const envelope: Envelope =
      json.length <= INLINE_BYTES
        ? { value }
        : { gzipped: await this.upload(this.ofRun(log), [await promisify(gzip)(json, { level: 1 })], signal) };
    return (await this.#codec.encode(Buffer.from(JSON.stringify(envelope)))).toString("base64");
  }

  async fromMessage(message: string, signal: AbortSignal): Promise<unknown> {
    return this.open(JSON.parse((await this.#codec.decode(Buffer.from(message, "base64"))).toString()), signal);
  }

  async open(envelope: Envelope, signal: AbortSignal): Promise<unknown> {
    if ("value" in envelope) return envelope.value;
    const chunks: Uint8Array[] = [];
    for await (const chunk of this.download(envelope.gzipped, signal)) chunks.push(chunk);
    return JSON.parse((await promisify(gunzip)(Buffer.concat(chunks))).toString());
  }

  assertHas(storage: StorageName): void {
    if (storage === "postgres") this.#database();
  }

  async #get(place: Place | "input", key: string, signal: AbortSignal): Promise<Uint8Array> {
    if (place === "log") return readAttachment(this.#server, key, signal);
    if (place === "results") return getResult(this.#server, key, signal);
    if (place === "postgres") return this.#database().get(key, signal);
    const [bytes] = (await valuesIn(this.#server, key, signal)) ?? [];
    if (bytes instanceof Uint8Array) return bytes;
    throw missingWork(this.#server);
  }

  #inPostgres(owner: string): Target {
    return {
      place: "postgres",
      put: (bytes, _index, signal) => {
        const key = owner + randomUUID();
        return this.#database()
          .put(key, bytes, signal)
          .then(() => key);
      },
    };
  }

  #database(): PostgresStorage {
    if (this.#postgres) return this.#postgres;
    throw new CoveyError("This agent's data is in PostgreSQL. Set remote.storageUrlEnv on both sides.", MISMATCH);
  }
}

function located(blob: EarlierBlob): { place: "input" | "postgres"; keys: string[] } {
  if ("chunks" in blob) return { place: "input", keys: blob.chunks };
  const keys = Array.from({ length: blob.count }, (_, index) => blob.prefix + index);
  return { place: blob.storage === "postgres" ? "postgres" : "input", keys };
}

async function* inChunks(bytes: AsyncIterable<Buffer> | Iterable<Buffer>, limit: number): AsyncGenerator<Buffer> {
  let held: Buffer[] = [];
  let size = 0;
  for await (const piece of bytes) {
    held.push(piece);
    size += piece.length;
    if (size < limit) continue;
    let rest = Buffer.concat(held);
    for (; rest.length >= limit; rest = rest.subarray(limit)) yield rest.subarray(0, limit);
    [held, size] = [[rest], rest.length];
  }
  if (size > 0) yield Buffer.concat(held);
}
