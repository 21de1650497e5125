// The contents that a session's records name, a compressed file for each.
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { deflateRawSync, inflateRawSync } from "node:zlib";
import { unlessMissing } from "../../files/real-path.js";
import { idOf } from "../versions.js";

const BLOCK_BYTES = 4096;

export function pack(bytes: Uint8Array): Buffer {
  return deflateRawSync(bytes, { level: 1, chunkSize: Math.max(64, Math.min(bytes.length, 65_536)) });
}

/** Undefined unless the bytes are those that the id names. */
export function unpack(id: string, packed: Uint8Array): Buffer | undefined {
  try {
    const bytes = inflateRawSync(packed);
    return idOf(bytes) === id ? bytes : undefined;
  } catch {
    return undefined;
  }
}

/** What a session's objects take on the disk. It is kept in a file, so that nobody has to add them up. */
export function objectsSize(folder: string): number {
  return Number(unlessMissing(() => readFileSync(join(folder, "size"), "utf8"))) || 0;
}

export class Objects {
  readonly #folder: string;
  #unsaved = 0;

  constructor(folder: string) {
    this.#folder = folder;
  }

  get size(): number {
    return objectsSize(this.#folder) + this.#unsaved;
  }

  has(id: string): boolean {
    return existsSync(this.#path(id));
  }

  get(id: string): Buffer | undefined {
    const packed = unlessMissing(() => readFileSync(this.#path(id)));
    return packed && unpack(id, packed);
  }

  /** `takeRoom` is asked for the space first, and may refuse. */
  put(id: string, bytes: Uint8Array, takeRoom?: (size: number) => boolean): void {
    const packed = pack(bytes);
    if (takeRoom?.(onDiskSize(packed.length)) === false) return;
    mkdirSync(join(this.#folder, "objects"), { recursive: true, mode: 0o700 });
    const draft = this.#path(`draft-${process.pid}`);
    writeFileSync(draft, packed, { mode: 0o600 });
    renameSync(draft, this.#path(id));
    this.#unsaved += onDiskSize(packed.length);
  }

  /** Gives the space that it freed. */
  remove(id: string): number {
    const stats = statSync(this.#path(id), { throwIfNoEntry: false });
    const size = stats ? onDiskSize(stats.size) : 0;
    rmSync(this.#path(id), { force: true });
    this.#unsaved -= size;
    return size;
  }

  saveSize(): void {
    if (this.#unsaved === 0) return;
    writeFileSync(join(this.#folder, "size"), String(this.size), { mode: 0o600 });
    this.#unsaved = 0;
  }

  #path(id: string): string {
    return join(this.#folder, "objects", id);
  }
}

function onDiskSize(bytes: number): number {
  return Math.ceil(bytes / BLOCK_BYTES) * BLOCK_BYTES;
}
