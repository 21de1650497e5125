import { appendFileSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Files } from "@covey/contracts";

const MAX_FILES = 500;
const MAX_BYTES = 32 * 1024 * 1024;
const PIECE_BYTES = 4 * 1024 * 1024;

/**
 * Temporary copies of some of the port's files, for ripgrep to read. Each keeps its name, on which `--type` depends.
 * They lie in numbered folders, so that ripgrep meets them in the order that they were added.
 */
export class Batch {
  readonly folder: string;
  /** The port's path for each copy, by the name that ripgrep prints. */
  readonly sources = new Map<string, string>();
  #bytes = 0;
  #group = { number: 0, source: "", names: new Set<string>() };

  constructor(parent: string) {
    this.folder = mkdtempSync(join(parent, "batch-"));
  }

  get isFull(): boolean {
    return this.sources.size >= MAX_FILES || this.#bytes >= MAX_BYTES;
  }

  /** Copies a file piece by piece. False if the port could not read it; a failure to write is thrown. */
  async add(files: Files, path: string, signal: AbortSignal): Promise<boolean> {
    const name = this.#nameFor(path);
    this.sources.set(`./${name}`, path);
    for (let start = 0; ; start += PIECE_BYTES) {
      signal.throwIfAborted();
      const piece = await files.read(path, { start, length: PIECE_BYTES }).catch(() => undefined);
      if (!piece) return false;
      appendFileSync(join(this.folder, name), piece);
      this.#bytes += piece.length;
      // A longer piece is the whole file, from a port that takes no notice of ranges.
      if (piece.length !== PIECE_BYTES) return true;
    }
  }

  remove(): void {
    rmSync(this.folder, { recursive: true, force: true });
  }

  #nameFor(path: string): string {
    // The port may tell apart two names that the disk takes for one.
    const folded = basename(path).normalize().toLowerCase();
    if (this.#group.source !== dirname(path) || this.#group.names.has(folded)) {
      this.#group = { number: this.#group.number + 1, source: dirname(path), names: new Set() };
    }
    const group = String(this.#group.number).padStart(String(MAX_FILES).length, "0");
    if (this.#group.names.size === 0) mkdirSync(join(this.folder, group));
    this.#group.names.add(folded);
    return `${group}/${basename(path)}`;
  }
}
