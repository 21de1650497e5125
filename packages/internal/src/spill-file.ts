import { randomUUID } from "node:crypto";
import { closeSync, openSync, readSync, unlinkSync, writeSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Spill } from "./spill.js";

/** Up to this much stays in memory, so that most sessions never make the file. */
const FREE_CHARACTERS = 1024 * 1024;

// A closed session can still be read, so its file is closed only when nothing refers to it.
const closer = new FinalizationRegistry<number>((descriptor) => closeSync(descriptor));

/** Spills into a private temporary file that has no name, and so ends with the process. What it cannot write stays in memory. */
export function openSpillFile(folder = tmpdir()): Spill {
  let file: SpillFile | undefined;
  let characters = 0;
  return (text) => {
    characters += text.length;
    if (characters <= FREE_CHARACTERS) return inMemory(text);
    try {
      file ??= new SpillFile(folder);
      return file.write(text);
    } catch {
      return inMemory(text);
    }
  };
}

function inMemory(text: string): () => string {
  return () => text;
}

class SpillFile {
  readonly #descriptor: number;
  #size = 0;

  constructor(folder: string) {
    const path = join(folder, `covey-${randomUUID()}`);
    this.#descriptor = openSync(path, "wx+", 0o600);
    closer.register(this, this.#descriptor);
    unlinkSync(path);
  }

  write(text: string): () => string {
    const length = Buffer.byteLength(text);
    if (writeSync(this.#descriptor, text, this.#size) < length) throw new Error("The disk is full.");
    this.#size += length;
    return this.#reader(this.#size - length, length);
  }

  /** Apart from `write`, so that the function does not hold on to the text. */
  #reader(position: number, length: number): () => string {
    return () => {
      const bytes = Buffer.allocUnsafe(length);
      return bytes.toString("utf8", 0, readSync(this.#descriptor, bytes, 0, length, position));
    };
  }
}
