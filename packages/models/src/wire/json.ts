export type JsonObject = Record<string, unknown>;

/** Undefined if `text` is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

// JSON.stringify escapes a surrogate only when it stands alone. An escaped backslash is matched to step over it.
const LONE_SURROGATE = /\\\\|\\ud[89a-f][0-9a-f]{2}/g;

/** JSON in which half a surrogate pair, which providers refuse, has become U+FFFD. */
export function toJson(value: unknown): string {
  const json = JSON.stringify(value);
  if (!json.includes("\\ud")) return json;
  return json.replace(LONE_SURROGATE, (found) => (found === "\\\\" ? found : "\uFFFD"));
}

export function isBlank(text: string): boolean {
  return !/\S/.test(text);
}

/** A server's token count, or 0 if it is anything else. */
export function tokenCount(value: unknown): number {
  return typeof value === "number" && value > 0 && Number.isFinite(value) ? value : 0;
}
