import { createHash } from "node:crypto";
import { promisify } from "node:util";
import { gunzip, gzip } from "node:zlib";
import type { Server } from "../server.js";
import { createStorage, missingWork, storedValues } from "./storage.js";

/** Temporal refuses a payload over 2 MB. */
const CHUNK_BYTES = 1024 * 1024;
/** No more than this goes into a message, so that a history of a thousand stays far below Temporal's 50 MB. */
const INLINE_BYTES = 12 * 1024;
const CHUNKS_AT_ONCE = 4;
const DAY_MS = 86_400_000;

/** Bytes of any length: in base64 if few, else as the ids of the workflows that hold a chunk each. */
export type Blob = { base64: string } | { chunks: string[] };

/** A JSON value of any size, in a form that fits in a message. */
export type Payload = { value: unknown } | { gzipped: Blob };

export async function upload(
  server: Server,
  bytes: AsyncIterable<Buffer> | Iterable<Buffer>,
  signal: AbortSignal,
): Promise<Blob> {
  const chunks: string[] = [];
  const uploading: Promise<void>[] = [];
  for await (const chunk of inChunks(bytes)) {
    if (chunks.length === 0 && chunk.length <= INLINE_BYTES) return { base64: chunk.toString("base64") };
    // The id holds the day, so equal bytes are stored once a day and a reused chunk is never close to expiry.
    const id = `covey/${server.queue}/chunk/${Math.floor(Date.now() / DAY_MS)}/${createHash("sha256").update(chunk).digest("base64url")}`;
    chunks.push(id);
    const stored = createStorage(server, id, [chunk], signal);
    stored.catch(() => {});
    if (uploading.push(stored) >= CHUNKS_AT_ONCE) await uploading.shift();
  }
  await Promise.all(uploading);
  return { chunks };
}

export async function* download(server: Server, blob: Blob, signal: AbortSignal): AsyncGenerator<Uint8Array> {
  if ("base64" in blob) return yield Buffer.from(blob.base64, "base64");
  for (let start = 0; start < blob.chunks.length; start += CHUNKS_AT_ONCE) {
    yield* await Promise.all(blob.chunks.slice(start, start + CHUNKS_AT_ONCE).map((id) => chunkIn(server, id, signal)));
  }
}

export async function toPayload(server: Server, value: unknown, signal: AbortSignal): Promise<Payload> {
  const json = Buffer.from(JSON.stringify(value));
  if (json.length <= INLINE_BYTES) return { value };
  return { gzipped: await upload(server, [await promisify(gzip)(json, { level: 1 })], signal) };
}

export async function fromPayload(server: Server, payload: Payload, signal: AbortSignal): Promise<unknown> {
  if ("value" in payload) return payload.value;
  const chunks: Uint8Array[] = [];
  for await (const chunk of download(server, payload.gzipped, signal)) chunks.push(chunk);
  return JSON.parse((await promisify(gunzip)(Buffer.concat(chunks))).toString());
}

async function chunkIn(server: Server, id: string, signal: AbortSignal): Promise<Uint8Array> {
  for await (const value of storedValues(server, id, signal)) if (value instanceof Uint8Array) return value;
  throw missingWork(server);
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
