// Reads a JavaScript literal without running it, so that listing workflows needs no engine.

const SPACE = /(?:\s+|\/\/.*|\/\*[\s\S]*?\*\/)/y;
const WORD = /[\p{ID_Start}$_][\p{ID_Continue}$]*/uy;
const NUMBER = /[-+]?(?:0[xob][\da-f_]+|(?:\d[\d_]*\.?[\d_]*|\.\d[\d_]*)(?:e[-+]?\d+)?)/iy;
const ESCAPE = /\\(?:u\{([\da-fA-F]{1,6})\}|u([\da-fA-F]{4})|x([\da-fA-F]{2})|(\r\n|[\s\S]))/y;
const ESCAPES: Record<string, string> = { n: "\n", t: "\t", r: "\r", b: "\b", f: "\f", v: "\v", 0: "\0" };
const CONSTANTS: Record<string, unknown> = { true: true, false: false, null: null, undefined: undefined };
const MAX_DEPTH = 50;

export class LiteralError extends Error {
  readonly at: number;

  constructor(message: string, at: number) {
    super(message);
    this.at = at;
  }
}

export class LiteralReader {
  readonly #text: string;
  at: number;

  constructor(text: string, at = 0) {
    this.#text = text;
    this.at = at;
  }

  /** Moves past spaces and comments. */
  skip(): void {
    while (this.#match(SPACE));
  }

  /** Moves past a word or a mark, if it comes next. */
  take(token: string): boolean {
    this.skip();
    if (!this.#text.startsWith(token, this.at)) return false;
    this.at += token.length;
    return true;
  }

  value(depth = 0): unknown {
    if (depth > MAX_DEPTH) throw new LiteralError("it is nested too deeply", this.at);
    if (this.take("{")) return Object.fromEntries(this.#list("}", () => this.#field(depth)));
    if (this.take("[")) return this.#list("]", () => this.value(depth + 1));
    let text = this.#string();
    while (text !== undefined && this.take("+")) text += this.#string() ?? this.#unexpected();
    if (text !== undefined) return text;
    // Minifiers write true and false in this way.
    if (this.take("!0")) return true;
    if (this.take("!1")) return false;
    const number = this.#number();
    if (number !== undefined) return number;
    const start = this.at;
    const word = this.#match(WORD)?.[0];
    if (word !== undefined && Object.hasOwn(CONSTANTS, word)) return CONSTANTS[word];
    this.at = start;
    return this.#unexpected();
  }

  #list<Item>(end: string, item: () => Item): Item[] {
    const items: Item[] = [];
    while (!this.take(end)) {
      items.push(item());
      if (this.take(end)) break;
      if (!this.take(",")) this.#unexpected();
    }
    return items;
  }

  #field(depth: number): [string, unknown] {
    const name = this.#string() ?? this.#match(WORD)?.[0] ?? this.#number() ?? this.#unexpected();
    return [String(name), this.take(":") ? this.value(depth + 1) : this.#unexpected()];
  }

  #number(): number | undefined {
    const text = this.#match(NUMBER)?.[0];
    return text === undefined ? undefined : Number(text.replaceAll("_", ""));
  }

  #string(): string | undefined {
    const quote = ['"', "'", "`"].find((each) => this.take(each));
    if (!quote) return undefined;
    const start = this.at;
    for (let text = ""; ; ) {
      const escaped = this.#match(ESCAPE);
      const character = escaped ? undefined : this.#text[this.at++];
      if (escaped) text += unescaped(escaped);
      else if (character === quote) return text;
      else if (character === undefined || (character === "\n" && quote !== "`"))
        throw new LiteralError("a string is not closed", start);
      else if (quote === "`" && character === "$" && this.#text[this.at] === "{")
        throw new LiteralError("a template has an expression in it", this.at);
      else text += character;
    }
  }

  #match(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.at;
    const match = pattern.exec(this.#text);
    if (match) this.at = pattern.lastIndex;
    return match;
  }

  #unexpected(): never {
    const [found] = this.#text.slice(this.at, this.at + 30).split("\n");
    throw new LiteralError(found ? `${JSON.stringify(found)} cannot stand here` : "it is not closed", this.at);
  }
}

function unescaped([, point, unit, byte, character = ""]: RegExpExecArray): string {
  const code = point ?? unit ?? byte;
  if (code !== undefined) return String.fromCodePoint(Math.min(Number.parseInt(code, 16), 0x10ffff));
  return /[\r\n\u2028\u2029]/.test(character) ? "" : (ESCAPES[character] ?? character);
}
