// Reads and writes git's index, as gitformat-index(5) describes it, for SHA-1. A name has one character for each byte.
import { createHash } from "node:crypto";
import { type BigIntStats, readFileSync, statSync } from "node:fs";

const HEADER_BYTES = 12;
export const ID_BYTES = 20;
const STAMP_BYTES = 40;
const [MODIFIED_AT, DEVICE_AT, INODE_AT, MODE_AT, SIZE_AT, FLAGS_AT, NAME_AT] = [8, 16, 20, 24, 36, 60, 62];
const [SUBMODULE, SYMLINK, LONG_NAME] = [0o160000, 0o120000, 0xfff];
const [HAS_MORE_FLAGS, STAGE] = [0x4000, 0x3000];
const BILLION = 1_000_000_000n;

export type IndexEntry = [name: string, stamp: string, id: string];

const scratch = Buffer.alloc(STAMP_BYTES);

export function isSha1(settings: Readonly<Record<string, string>>): boolean {
  return (settings["extensions.objectformat"] ?? "sha1") === "sha1";
}

/** While it stays the same, so has the file. It is laid out as the start of an entry in git's index. */
export function stampOf(stats: BigIntStats): string {
  const { ctimeNs, mtimeNs, dev, ino, uid, gid, size } = stats;
  const mode = stats.isSymbolicLink() ? 0o120000n : stats.mode & 0o100n ? 0o100755n : 0o100644n;
  const times = [ctimeNs / BILLION, ctimeNs % BILLION, mtimeNs / BILLION, mtimeNs % BILLION];
  let at = 0;
  for (const field of [...times, dev, ino, mode, uid, gid, size])
    at = scratch.writeUInt32BE(Number(BigInt.asUintN(32, field)), at);
  return scratch.toString("latin1");
}

export function inodeIn(stamp: string): string {
  return stamp.slice(INODE_AT, INODE_AT + 4);
}

export function sizeIn(stamp: string): number {
  return numberIn(stamp, SIZE_AT);
}

/** A disk may get another number each time that it is mounted. */
export function withoutDevice(stamp: string): string {
  return stamp.slice(0, DEVICE_AT) + stamp.slice(INODE_AT);
}

/** The entries must be in order of their names. */
export function indexOf(entries: readonly IndexEntry[]): Buffer {
  const lengthOf = (name: string): number => (NAME_AT + name.length + 8) & ~7;
  const index = Buffer.alloc(entries.reduce((sum, [name]) => sum + lengthOf(name), 0));
  let at = 0;
  for (const [name, stamp, id] of entries) {
    index.write(stamp, at, "latin1");
    index.write(id, at + STAMP_BYTES, "hex");
    index.writeUInt16BE(Math.min(name.length, LONG_NAME), at + FLAGS_AT);
    index.write(name, at + NAME_AT, "latin1");
    at += lengthOf(name);
  }
  return Buffer.concat(indexParts(entries.length, [index]));
}

/** Adds the header and the checksum to `parts`, which are the bytes of `count` entries and then of any extensions. */
export function indexParts(count: number, parts: readonly Buffer[]): Buffer[] {
  const header = Buffer.from("DIRC\0\0\0\x02size");
  header.writeUInt32BE(count, 8);
  const hash = createHash("sha1").update(header);
  for (const part of parts) hash.update(part);
  return [header, ...parts, hash.digest()];
}

/**
 * The entries of the index at `path` for which git would not read a file that still has the stamp: it does read one that
 * is as new as the index. None if the index cannot be read. A split index has entries with no name.
 */
export function settledEntriesIn(path: string, minBytes = 0): IndexEntry[] {
  try {
    const seconds = Math.floor(statSync(path).mtimeMs / 1000);
    const entries = plainEntriesIn(readFileSync(path), minBytes);
    return entries.filter(([name, stamp]) => name !== "" && numberIn(stamp, MODIFIED_AT) < seconds);
  } catch {
    return [];
  }
}

function numberIn(stamp: string, at: number): number {
  return [0, 1, 2, 3].reduce((number, byte) => number * 256 + stamp.charCodeAt(at + byte), 0);
}

/** Those of at least `minBytes` that have no conflict and no special flag. Throws if the index is cut short. */
export function plainEntriesIn(index: Buffer, minBytes: number): IndexEntry[] {
  const entries: IndexEntry[] = [];
  const isCompressed = index.readUInt32BE(4) === 4;
  let [at, name] = [HEADER_BYTES, ""];
  for (let left = index.readUInt32BE(8); left > 0; left--) {
    const flags = index.readUInt16BE(at + FLAGS_AT);
    let from = at + NAME_AT + (flags & HAS_MORE_FLAGS ? 2 : 0);
    // Version 4 says how much to drop from the end of the name before, in seven bits to a byte.
    let dropped = isCompressed ? -1 : name.length;
    for (let hasMore = isCompressed; hasMore; hasMore = index.readUInt8(from++) > 0x7f)
      dropped = ((dropped + 1) << 7) | (index.readUInt8(from) & 0x7f);
    const end = index.indexOf(0, from);
    if (end < 0) throw new RangeError("The index is cut short.");
    name = name.slice(0, name.length - dropped) + index.toString("latin1", from, end);
    if ((flags & (HAS_MORE_FLAGS | STAGE)) === 0 && index.readUInt32BE(at + SIZE_AT) >= minBytes) {
      const idAt = at + STAMP_BYTES;
      entries.push([name, index.toString("latin1", at, idAt), index.toString("hex", idAt, at + FLAGS_AT)]);
    }
    at = isCompressed ? end + 1 : at + ((end - at + 8) & ~7);
  }
  return entries;
}

/** Looks names up in an index without decoding the rest. Entries go by their positions, and names are in UTF-8. */
export class IndexLookup {
  readonly bytes: Buffer;
  readonly count: number;
  readonly submodules: string[];
  /** One more than there are entries: the last is where the extensions start. */
  readonly #starts: Uint32Array;

  /** Undefined unless it is of version 2, and no entry has a conflict or a special flag. */
  static of(bytes: Buffer): IndexLookup | undefined {
    if (bytes.readUInt32BE(4) !== 2) return undefined;
    const starts = new Uint32Array(bytes.readUInt32BE(8) + 1).fill(HEADER_BYTES, 0, 1);
    const submodules: number[] = [];
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    for (let [position, at] = [0, HEADER_BYTES]; position < starts.length - 1; position++) {
      // With no flag set, these bits are the length of the name.
      const length = view.getUint16(at + FLAGS_AT);
      if (length >= LONG_NAME) return undefined;
      if (view.getUint32(at + MODE_AT) === SUBMODULE) submodules.push(position);
      at += (NAME_AT + length + 8) & ~7;
      starts[position + 1] = at;
    }
    return new IndexLookup(bytes, starts, submodules);
  }

  private constructor(bytes: Buffer, starts: Uint32Array, submodules: number[]) {
    this.bytes = bytes;
    this.count = starts.length - 1;
    this.#starts = starts;
    this.submodules = submodules.map((position) => this.name(position));
  }

  name(position: number, encoding: "utf8" | "latin1" = "utf8"): string {
    return this.bytes.toString(encoding, this.#start(position) + NAME_AT, this.#nameEnd(position));
  }

  names(): string[] {
    return Array.from({ length: this.count }, (_, position) => this.name(position));
  }

  /** The bytes of these entries. */
  slice(from: number, to: number): Buffer {
    return this.bytes.subarray(this.#start(from), this.#start(to));
  }

  extension(signature: string): Buffer | undefined {
    for (let at = this.#start(this.count); at < this.bytes.length - ID_BYTES; ) {
      const end = at + 8 + this.bytes.readUInt32BE(at + 4);
      if (this.bytes.toString("latin1", at, at + 4) === signature) return this.bytes.subarray(at + 8, end);
      at = end;
    }
    return undefined;
  }

  find(name: string): number | undefined {
    const position = this.#firstFrom(name);
    return position < this.count && this.name(position) === name ? position : undefined;
  }

  /** The entries at any depth in a folder. `folder` ends in "/", or is empty. */
  range(folder: string): [from: number, to: number] {
    if (folder === "") return [0, this.count];
    return [this.#firstFrom(folder), this.#firstFrom(`${folder.slice(0, -1)}0`)];
  }

  hasFolder(name: string): boolean {
    const [from, to] = this.range(`${name}/`);
    return from < to;
  }

  isSymlink(position: number): boolean {
    return this.bytes.readUInt32BE(this.#start(position) + MODE_AT) === SYMLINK;
  }

  /** Its bytes with a new checksum, for after a change to what `slice` gave. */
  sealed(): Buffer[] {
    return indexParts(this.count, [this.bytes.subarray(HEADER_BYTES, -ID_BYTES)]);
  }

  hasInode(position: number, inode: bigint): boolean {
    return this.bytes.readUInt32BE(this.#start(position) + INODE_AT) === Number(BigInt.asUintN(32, inode));
  }

  /** A copy in which git must read these files, whatever their size and times. Git does not verify the checksum. */
  withUnknown(names: readonly string[]): Buffer {
    const copy = Buffer.from(this.bytes);
    for (const position of names.flatMap((name) => this.find(name) ?? [])) {
      const at = this.#start(position);
      copy.fill(0, at, at + DEVICE_AT).writeUInt32BE(0, at + SIZE_AT);
    }
    return copy;
  }

  #start(position: number): number {
    return this.#starts[position] ?? Number.NaN;
  }

  #nameEnd(position: number): number {
    const at = this.#start(position);
    return at + NAME_AT + this.bytes.readUInt16BE(at + FLAGS_AT);
  }

  #firstFrom(name: string): number {
    const bytes = Buffer.from(name);
    let [low, high] = [0, this.count];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (bytes.compare(this.bytes, this.#start(middle) + NAME_AT, this.#nameEnd(middle)) > 0) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
