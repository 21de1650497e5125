const MAX_LENGTH = 30_000;

/** The part of a search's output that the model asked for, within a size that suits its context. */
export class Page {
  readonly lines: string[] = [];
  hasMore = false;
  skipped = 0;
  readonly #offset: number;
  readonly #limit: number;
  #length = 0;

  constructor(offset: number, limit: number) {
    this.#offset = offset;
    this.#limit = limit;
  }

  /** Says whether more lines are wanted. */
  add(line: string): boolean {
    if (this.skipped < this.#offset) {
      this.skipped += 1;
    } else if (this.lines.length >= this.#limit || this.#length >= MAX_LENGTH) {
      this.hasMore = true;
    } else {
      this.lines.push(line);
      this.#length += line.length + 1;
    }
    return !this.hasMore;
  }
}
