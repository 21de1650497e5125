// Copies of the files that git cannot give back, from before anything changes them. They share one file, since there
// may be a great many, and they go when the session closes.
import { closeSync, fstatSync, openSync, readSync, renameSync, writeSync } from "node:fs";
import { pack, unpack } from "../store/objects.js";
import type { Quota } from "../store/quota.js";

const ID_BYTES = 40;
const HEADER_BYTES = ID_BYTES + 4;

interface Place {
  start: number;
  length: number;
}

export class Copies {
  readonly #path: string;
  readonly #quota: Quota;
  #file: number;
  #places = new Map<string, Place>();
  #size = 0;

  /** Takes up what a killed process left there. */
  constructor(path: string, quota: Quota) {
    this.#path = path;
    this.#quota = quota;
    this.#file = openSync(path, "a+", 0o600);
    const { size } = fstatSync(this.#file);
    while (this.#size + HEADER_BYTES <= size) {
      const header = this.#read({ start: this.#size, length: HEADER_BYTES });
      const place = { start: this.#size, length: HEADER_BYTES + header.readUInt32BE(ID_BYTES) };
      if (place.start + place.length > size) break;
      this.#places.set(header.toString("latin1", 0, ID_BYTES), place);
      this.#size += place.length;
    }
    this.#size = size;
  }

  get size(): number {
    return this.#size;
  }

  has(id: string): boolean {
    return this.#places.has(id);
  }

  get(id: string): Buffer | undefined {
    const place = this.#places.get(id);
    return place && unpack(id, this.#read(place).subarray(HEADER_BYTES));
  }

  put(id: string, bytes: Uint8Array): void {
    if (this.#places.has(id)) return;
    const entry = Buffer.concat([Buffer.alloc(HEADER_BYTES, id, "latin1"), pack(bytes)]);
    entry.writeUInt32BE(entry.length - HEADER_BYTES, ID_BYTES);
    if (!this.#quota.take(entry.length)) return;
    const written = writeSync(this.#file, entry);
    if (written === entry.length) this.#places.set(id, { start: this.#size, length: written });
    this.#size += written;
  }

  keepOnly(ids: ReadonlySet<string>): void {
    const draft = `${this.#path}.new`;
    const file = openSync(draft, "w", 0o600);
    const places = new Map<string, Place>();
    let size = 0;
    try {
      for (const [id, place] of this.#places) {
        if (!ids.has(id)) continue;
        places.set(id, { start: size, length: place.length });
        size += writeSync(file, this.#read(place));
      }
    } finally {
      closeSync(file);
    }
    renameSync(draft, this.#path);
    this.close();
    this.#file = openSync(this.#path, "a+");
    this.#quota.give(this.#size - size);
    [this.#places, this.#size] = [places, size];
  }

  close(): void {
    closeSync(this.#file);
  }

  #read({ start, length }: Place): Buffer {
    const bytes = Buffer.alloc(length);
    readSync(this.#file, bytes, 0, length, start);
    return bytes;
  }
}
