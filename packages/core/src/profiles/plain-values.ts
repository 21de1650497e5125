import { indentOf } from "./frontmatter.js";

type Reading = { value: unknown };

const MAX_DEPTH = 8;
const PAIR = /^(?:([a-z][\w-]*)|("[^"\\]*"|'[^']*')):(?: +(\S.*))?$/i;

const WORDS: ReadonlyMap<string, unknown> = new Map<string, unknown>([
  ["", null],
  ["~", null],
  ["null", null],
  ["true", true],
  ["false", false],
]);

/** Reads the forms that nearly all files keep to, so that they need no YAML library. Undefined for any other. */
export function readPlain(first: string, more: readonly string[]): Reading | undefined {
  if (more.length === 0) {
    const items = /^\[([^[\]{}#]*)\]$/.exec(first)?.[1] ?? /^("[^"]*"|'[^']*'), *["'].*$/.exec(first)?.[0];
    if (items === undefined) return plainScalar(first);
    return plainList(items.trim() === "" ? [] : items.split(",").filter((item) => item.trim() !== ""));
  }
  if (first === "" && more.every((line) => /^\s*- /.test(line)))
    return plainList(more.map((line) => line.trim().slice(2)));
  const indent = indentOf(more[0] ?? "");
  if (/^\|-?$/.test(first) && indent > 0 && more.every((line) => line === "" || indentOf(line) >= indent)) {
    return { value: more.map((line) => line.slice(indent)).join("\n") };
  }
  if (/^>-?$/.test(first) && indent > 0 && more.every((line) => indentOf(line) === indent)) {
    return { value: more.map((line) => line.slice(indent)).join(" ") };
  }
  return first === "" ? plainBlock(more, 0) : undefined;
}

/** A list or a map written over lines, whose values may be such again. */
function plainBlock(lines: readonly string[], depth: number): Reading | undefined {
  const indent = indentOf(lines[0] ?? "");
  if (
    depth > MAX_DEPTH ||
    lines.some((line) => line.trim() === "" || line.search(/[^ ]/) < indent || /^ *[\t\u00a0]/.test(line))
  )
    return undefined;
  const isList = lines[0]?.startsWith("- ", indent) ?? false;
  const entries: string[][] = [];
  for (const line of lines) {
    // A key's list may stand as far in as the key.
    if (indentOf(line) === indent && (isList || !line.startsWith("- ", indent))) entries.push([line.slice(indent)]);
    else entries.at(-1)?.push(line.slice(indent));
  }
  return isList ? blockList(entries, depth) : blockMap(entries, depth);
}

function blockList(entries: readonly string[][], depth: number): Reading | undefined {
  const value: unknown[] = [];
  for (const [first = "", ...more] of entries) {
    if (!first.startsWith("- ")) return undefined;
    const text = first.slice(2);
    const item = PAIR.test(text) ? plainBlock([`  ${text}`, ...more], depth + 1) : more.length === 0 && plainItem(text);
    if (!item) return undefined;
    value.push(item.value);
  }
  return { value };
}

function blockMap(entries: readonly string[][], depth: number): Reading | undefined {
  const pairs = new Map<string, unknown>();
  for (const [first = "", ...more] of entries) {
    const [, bare, quoted, inline = ""] = PAIR.exec(first) ?? [];
    const key = bare ?? quoted?.slice(1, -1);
    const item = more.length === 0 ? plainItem(inline) : inline === "" && plainBlock(more, depth + 1);
    if (key === undefined || pairs.has(key) || !item) return undefined;
    pairs.set(key, item.value);
  }
  return { value: Object.fromEntries(pairs) };
}

function plainList(items: readonly string[]): Reading | undefined {
  const readings = items.map(plainItem);
  return readings.every((reading) => reading !== undefined) ? { value: readings.map(({ value }) => value) } : undefined;
}

function plainItem(item: string): Reading | undefined {
  return /(:|^\s*-)(\s|$)/.test(item) ? undefined : plainScalar(item.trim());
}

function plainScalar(text: string): Reading | undefined {
  if (/^("[^"\\]*"|'[^']*')$/.test(text)) return { value: text.slice(1, -1) };
  if (text.length < 10_000 && /^"([^"\\\p{Cc}]|\\["\\nt])*"$/u.test(text)) return { value: JSON.parse(text) };
  if (text === "*" || /^#[\da-f]{3,8}$/i.test(text)) return { value: text };
  if (/^["'[{&*!|>#]|\s#/.test(text)) return undefined;
  if (/^(0|[1-9]\d*)(\.\d*[1-9])?$/.test(text)) return { value: Number(text) };
  return { value: WORDS.has(text) ? WORDS.get(text) : text };
}
