// The pure functions of Node that a script's Intl and URL stand on. Only JSON goes in or out, and only listed methods run.
// The function may be run in a thread, from its own text, so it uses nothing outside itself.

type Method = (...given: unknown[]) => unknown;
type Locales = string | string[] | null | undefined;

/** Answers one script's calls. What they throw goes back as `{error}`. */
export function borrowedFunctions(): (json: string) => string {
  /** A replay on another machine must format in the same way. */
  const LOCALE = "en-US";
  const MAX_FORMATTERS = 100;
  const MAX_KEPT_KEY_CHARS = 1000;
  /** Intl works in Node's memory, which the script's limit does not cover. */
  const MAX_INTL_CHARS = 100_000;

  const INTL_METHODS: Readonly<Record<string, readonly string[]>> = {
    Collator: ["compare"],
    DateTimeFormat: ["format", "formatToParts", "formatRange", "formatRangeToParts"],
    DisplayNames: ["of"],
    ListFormat: ["format", "formatToParts"],
    NumberFormat: ["format", "formatToParts", "formatRange", "formatRangeToParts"],
    PluralRules: ["select", "selectRange"],
    RelativeTimeFormat: ["format", "formatToParts"],
    Segmenter: ["segment"],
  };
  const DATE_METHODS = ["toLocaleString", "toLocaleDateString", "toLocaleTimeString"];
  const URL_PARTS = "hash host hostname href origin password pathname port protocol search username".split(" ");
  const QUERY_READERS = ["entries", "get", "getAll", "has", "keys", "toString", "values"];
  const QUERY_WRITERS = ["append", "delete", "set", "sort"];

  function withDefault(locales: Locales): string[] {
    return [...[locales ?? []].flat(), LOCALE];
  }

  function listed(name: string, names: readonly string[]): string {
    if (!names.includes(name)) throw new TypeError(`${name} is not available`);
    return name;
  }

  function call(target: object, method: string, given: unknown[]): unknown {
    return (Reflect.get(target, method) as Method).apply(target, given);
  }

  function unpacked(value: unknown): unknown {
    const { bigint, number }: { bigint?: string; number?: string } = Object(value);
    return bigint !== undefined ? BigInt(bigint) : number !== undefined ? Number(number) : value;
  }

  const formatters = new Map<string, object>();

  const functions: Record<string, (...given: never[]) => unknown> = {
    intl(kind: string, locales: Locales, options: object | null, method?: string, given: unknown[] = []) {
      const methods = [...(INTL_METHODS[listed(kind, Object.keys(INTL_METHODS))] ?? []), "resolvedOptions"];
      const key = JSON.stringify([kind, locales, options]);
      const formatter: object =
        formatters.get(key) ?? new (Reflect.get(Intl, kind))(withDefault(locales), { timeZone: "UTC", ...options });
      if (formatters.size < MAX_FORMATTERS && key.length <= MAX_KEPT_KEY_CHARS) formatters.set(key, formatter);
      if (method === undefined) return methods;
      if (kind === "DateTimeFormat" && method !== "resolvedOptions" && given[0] === undefined)
        throw new TypeError("A date is needed");
      const value = call(formatter, listed(method, methods), given.map(unpacked));
      // Each segment would carry the whole text.
      return method === "segment" ? Array.from(value as Intl.Segments, ({ input: _input, ...rest }) => rest) : value;
    },
    locales: (locales: Locales) => Intl.getCanonicalLocales(locales ?? undefined),
    date: (method: string, time: number | null, locales: Locales, options: object | null) =>
      call(new Date(time ?? Number.NaN), listed(method, DATE_METHODS), [
        withDefault(locales),
        { timeZone: "UTC", ...options },
      ]),
    url(address: string, base: string | null, part?: string, value?: string) {
      const url = new URL(address, base ?? undefined);
      if (part !== undefined) Reflect.set(url, listed(part, URL_PARTS), value);
      return Object.fromEntries(URL_PARTS.map((name) => [name, Reflect.get(url, name)]));
    },
    query: (init: string) => String(new URLSearchParams(init)),
    search(before: string, method: string, given: string[]) {
      const query = new URLSearchParams(before);
      const value = call(query, listed(method, [...QUERY_READERS, ...QUERY_WRITERS]), given);
      const plain = value instanceof Object ? [...(value as Iterable<unknown>)] : value;
      return [plain, QUERY_WRITERS.includes(method) ? String(query) : null];
    },
    decode: (bytes: number[]) => new TextDecoder().decode(Uint8Array.from(Array.isArray(bytes) ? bytes : [])),
  };

  return (json) => {
    try {
      const [name, ...given] = JSON.parse(json);
      if (name === "intl" && given[0] !== "Collator" && json.length > MAX_INTL_CHARS)
        throw new RangeError(`Intl takes at most ${MAX_INTL_CHARS} characters at once`);
      return JSON.stringify({ value: call(functions, listed(name, Object.keys(functions)), given) });
    } catch (error) {
      const { name, message } = error as Error;
      return JSON.stringify({ error: { name, message } });
    }
  };
}
