import { randomUUID } from "node:crypto";
import { closeSync, openSync, readSync, unlinkSync, writeSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Spill } from "./spill.js";

/** Up to this much stays in memory, so that most sessions never make the file. */
const FREE_CHARACTERS = 1024 * 1024;
/** Texts are mostly read in the order in which they came, so neighbours share one write and one read. */
const BLOCK_BYTES = 32 * 1024;

// A closed session can still be read, so its file is closed only when nothing refers to it.
const closer = new FinalizationRegistry<number>((descriptor) => closeSync(descriptor));

interface Block {
  length: number;
  /** Its bytes, or where in the file they are. */
  place: Buffer | number;
}

/** Spills into a private temporary file that has no name, and so ends with the process. What it cannot write stays in memory. */
export function openSpillFile(folder = tmpdir()): Spill {
  const file = new SpillFile(folder);
  let characters = 0;
  return (text) => {
    characters += text.length;
    return characters <= FREE_CHARACTERS ? inMemory(text) : file.add(text);
  };
}

function inMemory(text: string): () => string {
  return () => text;
}

class SpillFile {
  readonly #folder: string;
  #descriptor = -1;
  #size = 0;
  #filling: { block: Block; bytes: Buffer } | undefined;
  #lastRead: { block: Block; bytes: Buffer } | undefined;

  constructor(folder: string) {
    this.#folder = folder;
  }

  add(text: string): () => string {
    const length = Buffer.byteLength(text);
    if (!this.#filling || this.#filling.block.length + length > this.#filling.bytes.length) {
      if (this.#filling) this.#write(this.#filling.block, this.#filling.bytes);
      const bytes = Buffer.allocUnsafe(Math.max(length, BLOCK_BYTES));
      this.#filling = { block: { length: 0, place: bytes }, bytes };
    }
    const { block, bytes } = this.#filling;
    block.length += bytes.write(text, block.length);
    return this.#reader(block, block.length - length, block.length);
  }

  #write(block: Block, bytes: Buffer): void {
    try {
      if (this.#descriptor < 0) this.#open();
      if (writeSync(this.#descriptor, bytes, 0, block.length, this.#size) < block.length) return;
      block.place = this.#size;
      this.#size += block.length;
    } catch {
      // The block keeps its bytes.
    }
  }

  #open(): void {
    const path = join(this.#folder, `covey-${randomUUID()}`);
    const descriptor = openSync(path, "wx+", 0o600);
    closer.register(this, descriptor);
    unlinkSync(path);
    this.#descriptor = descriptor;
  }

  /** Apart from `add`, so that the function does not hold on to the text. */
  #reader(block: Block, start: number, end: number): () => string {
    return () => this.#bytesOf(block).toString("utf8", start, end);
  }

  #bytesOf(block: Block): Buffer {
    if (typeof block.place !== "number") return block.place;
    if (this.#lastRead?.block !== block) {
      const bytes = Buffer.allocUnsafe(block.length);
      const read = readSync(this.#descriptor, bytes, 0, block.length, block.place);
      this.#lastRead = { block, bytes: bytes.subarray(0, read) };
    }
    return this.#lastRead.bytes;
  }
}
