import { counted } from "../wording.js";
import { endsLinesWithCr } from "./line-ends.js";

const DEFAULT_LINES = 2000;
const MAX_LINE_LENGTH = 2000;
const MAX_TOTAL_LENGTH = 100_000;

/** Picks a run of numbered lines out of text that arrives in pieces, keeping nothing else. */
export class LineWindow {
  readonly lines: string[] = [];
  /** Whether text follows the lines that were picked. */
  hasMore = false;
  /** How many complete lines have been read, picked or not. */
  seen: number;
  readonly #first: number;
  readonly #limit: number;
  #end: string | undefined;
  #line = "";
  #lineLength = 0;
  #totalLength = 0;

  constructor(first: number, limit = DEFAULT_LINES, linesBefore = 0) {
    this.seen = linesBefore;
    if (linesBefore > 0) this.#end = "\n";
    this.#first = first;
    this.#limit = limit;
  }

  add(piece: string): void {
    this.#end ??= endsLinesWithCr(piece) ? "\r" : "\n";
    for (let start = 0; start < piece.length; ) {
      if (this.lines.length >= this.#limit || this.#totalLength >= MAX_TOTAL_LENGTH) {
        this.hasMore = true;
        return;
      }
      const found = piece.indexOf(this.#end, start);
      const end = found < 0 ? piece.length : found;
      if (this.#wanted && this.#line.length <= MAX_LINE_LENGTH) {
        this.#line += piece.slice(start, Math.min(end, start + MAX_LINE_LENGTH + 1));
      }
      this.#lineLength += end - start;
      if (found >= 0) this.#endLine();
      start = end + 1;
    }
  }

  /** The picked lines, and what a model must know of the rest. */
  finish(): string {
    if (this.hasMore) return `${this.lines.join("\n")}\n\n[The file goes on. Read from offset ${this.seen + 1}.]`;
    if (this.#lineLength > 0) this.#endLine();
    if (this.seen === 0) return "[The file is empty.]";
    if (this.lines.length === 0)
      return `[The file has only ${counted(this.seen, "line")}; the offset is past its end.]`;
    return this.lines.join("\n");
  }

  get #wanted(): boolean {
    return this.seen + 1 >= this.#first;
  }

  #endLine(): void {
    if (this.#wanted) {
      const line = this.#line.endsWith("\r") ? this.#line.slice(0, -1) : this.#line;
      const text =
        this.#line.length === this.#lineLength && line.length <= MAX_LINE_LENGTH
          ? line
          : `${this.#line.slice(0, MAX_LINE_LENGTH).toWellFormed()}… [line cut: it has ${this.#lineLength} characters]`;
      const numbered = `${this.seen + 1}\t${text}`;
      this.lines.push(numbered);
      this.#totalLength += numbered.length + 1;
    }
    this.seen += 1;
    this.#line = "";
    this.#lineLength = 0;
  }
}
