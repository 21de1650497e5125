import { messageOf } from "@covey/contracts";
import { indentOf, isBlankOrComment } from "./frontmatter.js";

export const MAX_DEFINITION_BYTES = 1024 * 1024;

export type Reading = { value: unknown } | { unreadable: string };

/** Thrown for YAML whose aliases expand past the limit. */
export class ExpansionError extends Error {}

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
  return first === "" && indent > 0 ? plainMap(more, indent) : undefined;
}

function plainMap(lines: readonly string[], indent: number): Reading | undefined {
  const pairs = lines.map((line) => (indentOf(line) === indent ? /^\s+([a-z][\w-]*): +(\S.*)$/i.exec(line) : null));
  if (!pairs.every((pair) => pair !== null) || new Set(pairs.map((pair) => pair[1])).size < pairs.length)
    return undefined;
  const values = plainValues(pairs.map((pair) => pair[2] ?? ""));
  return values && { value: Object.fromEntries(pairs.map((pair, at) => [pair[1], values[at]])) };
}

function plainList(items: readonly string[]): Reading | undefined {
  const value = plainValues(items);
  return value && { value };
}

function plainValues(items: readonly string[]): unknown[] | undefined {
  const values: unknown[] = [];
  for (const item of items) {
    const reading = /(:|^\s*-)(\s|$)/.test(item) ? undefined : plainScalar(item.trim());
    if (!reading || !("value" in reading)) return undefined;
    values.push(reading.value);
  }
  return values;
}

function plainScalar(text: string): Reading | undefined {
  if (/^("[^"\\]*"|'[^']*')$/.test(text)) return { value: text.slice(1, -1) };
  if (text.length < 10_000 && /^"([^"\\\p{Cc}]|\\["\\nt])*"$/u.test(text)) return { value: JSON.parse(text) };
  if (text === "*" || /^#[\da-f]{3,8}$/i.test(text)) return { value: text };
  if (/^["'[{&*!|>#]|\s#/.test(text)) return undefined;
  if (/^(0|[1-9]\d*)(\.\d*[1-9])?$/.test(text)) return { value: Number(text) };
  return { value: WORDS.has(text) ? WORDS.get(text) : text };
}

/** Parses lines as a YAML map. */
export async function readYaml(lines: readonly string[]): Promise<Reading> {
  const { default: matter } = await import("gray-matter");
  const yaml = lines.map((line) =>
    line.replace(/^[ \t\u00a0]+/, (space) => space.replaceAll("\t", "  ").replaceAll("\u00a0", " ")),
  );
  if (yaml.some((line) => line.startsWith("---"))) return { unreadable: "a line starts with ---" };
  let value: unknown;
  try {
    // The fences are ours, so the file cannot pick gray-matter's JavaScript engine; passing options turns off its cache.
    value = matter(`---\n${yaml.join("\n")}\n---\n`, { language: "yaml" }).data;
  } catch (error) {
    return { unreadable: messageOf(error).split(/ at line \d|\n/)[0] ?? "" };
  }
  if (expandsTooFar(value)) throw new ExpansionError();
  return { value };
}

/** Aliases share their values, so a bomb is cheap to parse. This walk gives up as soon as it passes the limit. */
function expandsTooFar(root: unknown): boolean {
  const pending = [root];
  let size = 0;
  while (pending.length > 0 && size <= MAX_DEFINITION_BYTES) {
    const value = pending.pop();
    if (typeof value === "string") size += value.length;
    else if (typeof value === "object" && value !== null) {
      for (const key of Array.isArray(value) ? [] : Object.keys(value)) size += key.length;
      for (const item of Object.values(value)) {
        size += 2;
        pending.push(item);
      }
    }
  }
  return size > MAX_DEFINITION_BYTES;
}

/** A field that is not YAML, as the text that its writer meant. */
export function readProse(first: string, more: readonly string[]): string {
  const text = [first.replace(/^[|>][+-]?$/, ""), ...more.map((line) => line.trim())].join("\n").trim();
  return text.replace(/^(["'])(.*)\1$/s, "$2").replaceAll('\\"', '"');
}

/** Whether a field has unindented lines that are no part of a list, as when a body follows an unclosed fence. */
export function runsOn(more: readonly string[]): boolean {
  return more.some((line) => !isBlankOrComment(line) && !/^(\s|- |[\]}])/.test(line));
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
