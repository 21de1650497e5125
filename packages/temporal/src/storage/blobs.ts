import { randomUUID } from "node:crypto";
import { promisify } from "node:util";
import { gunzip, gzip } from "node:zlib";
import { CoveyError } from "@covey/contracts";
import { type Codec, MISMATCH } from "../codec.js";
import type { StorageName } from "../workflows.js";
import type { Storage } from "./storage.js";

/** Temporal refuses a payload over 2 MB, and a codec may add to the size. */
const CHUNK_BYTES = 1024 * 1024;
/** No more than this goes into a message. */
const INLINE_BYTES = 32 * 1024;
const CHUNKS_AT_ONCE = 4;

/** Bytes of any length: in base64 if few, else as chunks in storage, numbered from 0 under `prefix`. */
export type Blob = { base64: string } | { storage: StorageName; prefix: string; count: number };

/** A JSON value of any size, in a form that fits in a message. */
export type Envelope = { value: unknown } | { gzipped: Blob };

export type Storages = { temporal: Storage; postgres?: Storage | undefined };

/** Puts what is large in storage and passes a reference in its place, which Temporal calls a claim check. */
export class Blobs {
  /** Where new chunks go. */
  readonly storage: StorageName;
  readonly #storages: Storages;
  readonly #codec: Codec;

  constructor(codec: Codec, storages: Storages, storage: StorageName) {
    this.storage = storage;
    this.#storages = storages;
    this.#codec = codec;
    this.assertHas(storage);
  }

  /** `owner` is a name that ends in a slash. What it owns is deleted together. */
  async upload(owner: string, bytes: AsyncIterable<Buffer> | Iterable<Buffer>, signal: AbortSignal): Promise<Blob> {
    const blob = { storage: this.storage, prefix: `${owner}data/${randomUUID()}/`, count: 0 };
    const uploading: Promise<void>[] = [];
    for await (const chunk of inChunks(bytes)) {
      if (blob.count === 0 && chunk.length <= INLINE_BYTES) return { base64: chunk.toString("base64") };
      const stored = this.#in(blob.storage).put(blob.prefix + blob.count++, await this.#codec.encode(chunk), signal);
      stored.catch(() => {});
      if (uploading.push(stored) >= CHUNKS_AT_ONCE) await uploading.shift();
    }
    await Promise.all(uploading);
    return blob;
  }

  async *download(blob: Blob, signal: AbortSignal): AsyncGenerator<Uint8Array> {
    if ("base64" in blob) return yield Buffer.from(blob.base64, "base64");
    const storage = this.#in(blob.storage);
    const downloading: Promise<Buffer>[] = [];
    for (let index = 0; index < blob.count; index++) {
      const chunk = storage.get(blob.prefix + index, signal).then((bytes) => this.#codec.decode(bytes));
      chunk.catch(() => {});
      if (downloading.push(chunk) >= CHUNKS_AT_ONCE) yield* downloading.splice(0, 1);
    }
    yield* downloading;
  }

  async remove(owner: string, isAllSeen: boolean, signal: AbortSignal): Promise<void> {
    await Promise.all(
      Object.values(this.#storages).map((storage) => storage?.remove(`${owner}data/`, isAllSeen, signal)),
    );
  }

  /** A JSON value of any size, as a short text that has been through the codec. */
  async toMessage(owner: string, value: unknown, signal: AbortSignal): Promise<string> {
    const json = Buffer.from(JSON.stringify(value));
    const envelope: Envelope =
      json.length <= INLINE_BYTES
        ? { value }
        : { gzipped: await this.upload(owner, [await promisify(gzip)(json, { level: 1 })], signal) };
    return (await this.#codec.encode(Buffer.from(JSON.stringify(envelope)))).toString("base64");
  }

  async fromMessage(message: string, signal: AbortSignal): Promise<unknown> {
    const envelope: Envelope = JSON.parse((await this.#codec.decode(Buffer.from(message, "base64"))).toString());
    return "value" in envelope ? envelope.value : unzipJson(this.download(envelope.gzipped, signal));
  }

  assertHas(name: StorageName): void {
    this.#in(name);
  }

  #in(name: StorageName): Storage {
    const storage = this.#storages[name];
    if (storage) return storage;
    throw new CoveyError("This agent's data is in PostgreSQL. Set remote.storageUrlEnv on both sides.", MISMATCH);
  }
}

export async function unzipJson(bytes: AsyncIterable<Uint8Array>): Promise<unknown> {
  const chunks: Uint8Array[] = [];
  for await (const chunk of bytes) chunks.push(chunk);
  return JSON.parse((await promisify(gunzip)(Buffer.concat(chunks))).toString());
}

async function* inChunks(bytes: AsyncIterable<Buffer> | Iterable<Buffer>): AsyncGenerator<Buffer> {
  let held: Buffer[] = [];
  let size = 0;
  for await (const piece of bytes) {
    held.push(piece);
    size += piece.length;
    if (size < CHUNK_BYTES) continue;
    let rest = Buffer.concat(held);
    for (; rest.length >= CHUNK_BYTES; rest = rest.subarray(CHUNK_BYTES)) yield rest.subarray(0, CHUNK_BYTES);
    [held, size] = [[rest], rest.length];
  }
  if (size > 0) yield Buffer.concat(held);
}
