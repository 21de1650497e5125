/** Cuts text that comes in pieces into lines, in linear time and bounded memory. */
export class Lines {
  readonly #maxLength: number;
  #pieces: string[] = [];
  #length = 0;

  constructor(maxLength: number) {
    this.#maxLength = maxLength;
  }

  /** The lines that `text` completes. Undefined once one has grown too long. */
  take(text: string): string[] | undefined {
    const [first = "", ...others] = text.split("\n");
    this.#pieces.push(first);
    this.#length += first.length;
    if (this.#length > this.#maxLength || others.some(({ length }) => length > this.#maxLength)) return undefined;
    const last = others.pop();
    if (last === undefined) return [];
    const lines = [this.#pieces.join(""), ...others];
    [this.#pieces, this.#length] = [[last], last.length];
    return lines;
  }
}
