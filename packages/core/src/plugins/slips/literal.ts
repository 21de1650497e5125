// Reads values as models write them: JSON, or Python's and JavaScript's spellings of it.

const MAX_DEPTH = 64;
const SPACE = /\s*/y;
const QUOTE = /"""|'''|"|'|<\|"\|>|<escape>/y;
const NUMBER = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:e[+-]?\d+)?/iy;
const WORD = /[\w$-]+/y;
const WORDS = new Map<string, unknown>(Object.entries({ true: true, false: false, null: null, none: null }));
const ESCAPES = new Map(
  Object.entries({ n: "\n", t: "\t", r: "\r", b: "\b", f: "\f", "\\": "\\", "/": "/", '"': '"', "'": "'" }),
);

export type Fields = Record<string, unknown>;

/** The value that the whole text spells, or undefined. */
export function parseLiteral(text: string): unknown {
  const reader = new Reader(text, 0);
  const value = reader.value();
  reader.take(SPACE);
  return reader.at === text.length ? value : undefined;
}

/** Moves forward only. A method gives undefined if the text does not hold what it reads. */
export class Reader {
  readonly #text: string;
  at: number;

  constructor(text: string, at: number) {
    this.#text = text;
    this.at = at;
  }

  /** Takes what a sticky pattern matches here. */
  take(pattern: RegExp): RegExpExecArray | undefined {
    pattern.lastIndex = this.at;
    const match = pattern.exec(this.#text) ?? undefined;
    this.at += match?.[0].length ?? 0;
    return match;
  }

  /** Takes the text up to `end`, and `end` too. */
  until(end: string): string | undefined {
    const [from, to] = [this.at, this.#text.indexOf(end, this.at)];
    if (to < 0) return undefined;
    this.at = to + end.length;
    return this.#text.slice(from, to);
  }

  /** Takes white space, and then `sign` if it comes next. */
  skip(sign: string): boolean {
    this.take(SPACE);
    if (!this.#text.startsWith(sign, this.at)) return false;
    this.at += sign.length;
    return true;
  }

  value(depth = 0): unknown {
    if (depth > MAX_DEPTH) return undefined;
    if (this.skip("{")) return this.fields(":", "}", depth);
    if (this.skip("[")) return this.#items("]", () => this.value(depth + 1));
    const quote = this.take(QUOTE)?.[0];
    if (quote) return this.#string(quote);
    const number = this.take(NUMBER)?.[0];
    if (number) return Number(number);
    return WORDS.get(this.take(WORD)?.[0].toLowerCase() ?? "");
  }

  /** Named values, up to `close`. */
  fields(separator: string, close: string, depth = 0): Fields | undefined {
    const entries = this.#items(close, () => {
      const quote = this.take(QUOTE)?.[0];
      const key = quote ? this.#string(quote) : this.take(WORD)?.[0];
      if (key === undefined || !this.skip(separator)) return undefined;
      const value = this.value(depth + 1);
      return value === undefined ? undefined : ([key, value] as const);
    });
    return entries && distinct(entries);
  }

  #items<Item>(close: string, read: () => Item | undefined): Item[] | undefined {
    const items: Item[] = [];
    while (!this.skip(close)) {
      const item = read();
      if (item === undefined) return undefined;
      items.push(item);
      if (!this.skip(",")) return this.skip(close) ? items : undefined;
    }
    return items;
  }

  #string(quote: string): string | undefined {
    // Gemma's quotes are tokens of their own, so nothing between them is escaped.
    if (quote.startsWith("<")) return this.until(quote);
    const text = this.#text;
    for (let end = this.at; end < text.length; end += text[end] === "\\" ? 2 : 1) {
      if (!text.startsWith(quote, end)) continue;
      const raw = text.slice(this.at, end);
      this.at = end + quote.length;
      // An unknown escape, as in a regular expression, keeps its backslash.
      return raw.replace(/\\(?:u([\da-fA-F]{4})|(.))/gs, (whole, code?: string, sign = "") =>
        code ? String.fromCharCode(Number.parseInt(code, 16)) : (ESCAPES.get(sign) ?? whole),
      );
    }
    return undefined;
  }
}

/** A name given twice leaves in doubt which value was meant. */
export function distinct(entries: readonly (readonly [string, unknown])[]): Fields | undefined {
  const fields = Object.fromEntries(entries);
  return Object.keys(fields).length === entries.length ? fields : undefined;
}
