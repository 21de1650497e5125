// This function is run inside QuickJS, from its own text. It can use nothing else of this module or of Node.
import type { Send } from "./script-api.js";

type Fields = Record<string, unknown>;

/** Takes away the time and chance, which a replay could not repeat, and adds what scripts expect and QuickJS lacks. */
export function scriptGlobals(send: Send): void {
  const { stringify, parse } = JSON;
  const RealDate = Date;

  function refuse(what: string): never {
    throw new Error(`${what} is not available, since a script must do the same when it is replayed. Pass it in args`);
  }

  function borrow<Value>(name: string, ...given: unknown[]): Value {
    const { value, error } = parse(send("borrow", stringify([name, ...given])) ?? "{}");
    if (error) throw new (error.name === "RangeError" ? RangeError : TypeError)(error.message);
    return value;
  }

  function define(target: object, values: object): void {
    for (const [name, value] of Object.entries(values))
      Object.defineProperty(target, name, { value, writable: true, configurable: true });
  }

  const SafeDate = new Proxy(RealDate, {
    apply: () => refuse("Date()"),
    construct: (target, given, self) =>
      given.length === 0 ? refuse("new Date()") : Reflect.construct(target, given, self),
  });
  define(RealDate, { now: () => refuse("Date.now()") });
  define(RealDate.prototype, { constructor: SafeDate });
  define(Math, { random: () => refuse("Math.random()") });

  /** JSON has no dates, big integers or infinities. */
  function packed(value: unknown): unknown {
    if (value instanceof RealDate) return value.getTime();
    if (typeof value === "bigint") return { bigint: String(value) };
    if (typeof value === "number" && !Number.isFinite(value)) return { number: String(value) };
    return value instanceof Set ? [...value] : value;
  }

  function formatter(kind: string, locales: unknown, options: unknown): Fields {
    const call = (method: string, ...given: unknown[]): unknown =>
      borrow("intl", kind, locales, options, method, given.map(packed));
    const methods = borrow<string[]>("intl", kind, locales, options).map((method) => [
      method,
      (...given: unknown[]) => {
        if (kind === "DateTimeFormat" && method.startsWith("format") && given[0] === undefined) refuse("The time");
        return call(method, ...given);
      },
    ]);
    return Object.fromEntries(methods);
  }

  const intl: Fields = { getCanonicalLocales: (locales: unknown) => borrow("locales", locales) };
  const kinds = "Collator DateTimeFormat DisplayNames ListFormat NumberFormat PluralRules RelativeTimeFormat Segmenter";
  for (const kind of kinds.split(" ")) {
    // biome-ignore lint/complexity/useArrowFunction: scripts call it with `new`
    intl[kind] = function (locales: unknown, options: unknown) {
      return formatter(kind, locales, options);
    };
  }

  for (const prototype of [Number.prototype, BigInt.prototype]) {
    define(prototype, {
      toLocaleString(this: number, locales: unknown, options: unknown) {
        return borrow("intl", "NumberFormat", locales, options, "format", [packed(this.valueOf())]);
      },
    });
  }
  for (const method of ["toLocaleString", "toLocaleDateString", "toLocaleTimeString"]) {
    define(RealDate.prototype, {
      [method](this: Date, locales: unknown, options: unknown) {
        return borrow("date", method, this.getTime(), locales, options);
      },
    });
  }
  define(String.prototype, {
    localeCompare(this: string, other: unknown, locales: unknown, options: unknown) {
      return borrow("intl", "Collator", locales, options, "compare", [String(this), String(other)]);
    },
  });

  class URLSearchParams {
    #query: string;
    readonly #url: { search: string } | undefined;

    constructor(init: unknown = "", url?: { search: string }) {
      this.#query = borrow("query", init instanceof Object && Symbol.iterator in init ? [...Object(init)] : init);
      this.#url = url;
    }

    static {
      const call = (self: URLSearchParams, method: string, given: unknown[]): unknown => {
        const before = self.#url?.search ?? self.#query;
        const [value, after] = borrow<[unknown, string | null]>("search", before, method, given.map(String));
        if (after !== null) self.#query = after;
        if (after !== null && self.#url) self.#url.search = after;
        return ["keys", "values", "entries"].includes(method) ? Object(value)[Symbol.iterator]() : value;
      };
      for (const method of "append delete entries get getAll has keys set sort toString values".split(" ")) {
        define(URLSearchParams.prototype, {
          [method](this: URLSearchParams, ...given: unknown[]) {
            return call(this, method, given);
          },
        });
      }
    }

    [Symbol.iterator](): Iterator<[string, string]> {
      return Object(this).entries();
    }

    get size(): number {
      return [...this].length;
    }

    forEach(visit: (value: string, name: string, self: this) => void): void {
      for (const [name, value] of [...this]) visit(value, name, this);
    }
  }

  class URL {
    #parts: Fields;
    declare search: string;

    constructor(address: unknown, base?: unknown) {
      this.#parts = borrow("url", String(address), base === undefined ? null : String(base));
    }

    static {
      for (const name of "hash host hostname href origin password pathname port protocol search username".split(" ")) {
        Object.defineProperty(URL.prototype, name, {
          get(this: URL) {
            return this.#parts[name];
          },
          set(this: URL, value: unknown) {
            this.#parts = borrow("url", this.#parts.href, null, name, String(value));
          },
        });
      }
    }

    static parse(address: unknown, base?: unknown): URL | null {
      try {
        return new URL(address, base);
      } catch {
        return null;
      }
    }

    static canParse(address: unknown, base?: unknown): boolean {
      return URL.parse(address, base) !== null;
    }

    get searchParams(): URLSearchParams {
      return new URLSearchParams("", this);
    }

    toString(): unknown {
      return this.#parts.href;
    }

    toJSON(): unknown {
      return this.#parts.href;
    }
  }

  class TextEncoder {
    encode(text = ""): Uint8Array {
      return Uint8Array.from(unescape(encodeURIComponent(String(text).toWellFormed())), (each) => each.charCodeAt(0));
    }
  }

  class TextDecoder {
    decode(bytes: ArrayBuffer = new ArrayBuffer(0)): string {
      return borrow("decode", [...new Uint8Array(bytes)]);
    }
  }

  function clone(value: unknown, seen: Map<unknown, unknown>): unknown {
    if (typeof value === "function") throw new TypeError("A function cannot be cloned");
    if (typeof value !== "object" || value === null) return value;
    if (seen.has(value)) return seen.get(value);
    if (value instanceof RealDate) return new RealDate(value.getTime());
    if (value instanceof RegExp) return new RegExp(value);
    if (value instanceof Error)
      return Object.assign(new Error(value.message), { name: value.name, stack: value.stack });
    if (ArrayBuffer.isView(value) || value instanceof ArrayBuffer) return Object(value).slice(0);
    const copy = value instanceof Map ? new Map() : value instanceof Set ? new Set() : Array.isArray(value) ? [] : {};
    seen.set(value, copy);
    if (copy instanceof Map) for (const [key, each] of Object(value)) copy.set(clone(key, seen), clone(each, seen));
    else if (copy instanceof Set) for (const each of Object(value)) copy.add(clone(each, seen));
    else for (const [key, each] of Object.entries(value)) Reflect.set(copy, key, clone(each, seen));
    return copy;
  }

  const structuredClone = (value: unknown): unknown => clone(value, new Map());
  define(globalThis, { Date: SafeDate, Intl: intl, URL, URLSearchParams, TextEncoder, TextDecoder, structuredClone });
}
