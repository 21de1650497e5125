import { CoveyError } from "@covey/contracts";
import { type Frontmatter, type FrontmatterField, splitFrontmatter } from "@covey/core";
import type { SavedText } from "../files/saved-text.js";

export type FieldValue = string | number | boolean | readonly string[] | Readonly<Record<string, unknown>>;

export interface ProfileChanges {
  /** By frontmatter key, in any of its spellings. `null` removes the field. */
  fields?: Readonly<Record<string, FieldValue | null>>;
  /** Replaces the body. */
  prompt?: string;
}

const PLAIN = /^[\p{L}_][\p{L}\p{N}_ .,/()$'+-]*(?<! )$/u;
const NOT_TEXT = /^(?:true|false|yes|no|on|off|null|[yn])$/i;

/** Changes whole lines and leaves every other one as it was, so it works on frontmatter that is not quite YAML. */
export function applyChanges({ text, endings }: Omit<SavedText, "encode">, changes: ProfileChanges): string {
  const layout = layoutOf(text);
  const newline = endings[layout.open] ?? "\n";
  const lines = layout.lines.map((line, at) => line + (endings[at] ?? ""));
  const indent = /^[ \t]*/.exec(layout.lines[layout.fields[0]?.start ?? layout.open] ?? "")?.[0] ?? "";
  let added = "";
  for (const [key, value] of Object.entries(changes.fields ?? {})) {
    const present = fieldsMeaning(key, layout);
    const [first] = present;
    const remark = first ? remarkOn(first, layout) : "";
    for (const field of present) clear(field, lines);
    if (value === null) continue;
    const line = `${indent}${first?.key ?? key}: ${yamlOf(value, fieldName(key))}${remark}`;
    if (first) lines[first.start] = line + (endings[first.start] ?? newline);
    else added += line + newline;
  }
  const [head, fence] = [lines.slice(0, layout.close).join("") + added, layout.lines[layout.close]];
  if (changes.prompt === undefined) return head + lines.slice(layout.close).join("");
  return `${head}${fence}${newline}${newline}${changes.prompt.trim().replace(/\r\n?|\n/g, newline)}${newline}`;
}

export function layoutOf(text: string): Frontmatter {
  const layout = splitFrontmatter(text);
  if (!layout) throw new CoveyError("It has no frontmatter.");
  if ("problem" in layout) throw new CoveyError(layout.problem);
  return layout;
}

/** The field that a key means: `disallowedTools` for `disallowed-tools`. */
export function fieldName(key: string): string {
  if (!/^\p{L}[\p{L}\p{N}_.-]{0,39}$/u.test(key))
    throw new CoveyError(`${JSON.stringify(key)} cannot be a field's name.`);
  const name = layoutOf(`---\n${key}: x\n---`).fields[0]?.name ?? key;
  return name === "allowedTools" ? "tools" : name;
}

export function meaningOf(field: FrontmatterField): string {
  return field.name === "allowedTools" ? "tools" : field.name;
}

function fieldsMeaning(key: string, layout: Frontmatter): FrontmatterField[] {
  const name = fieldName(key);
  return layout.fields.filter((field) => meaningOf(field) === name);
}

/** Blanks a field's lines but keeps comment lines. In a description, `#` is text and not a comment. */
function clear({ name, start, end }: FrontmatterField, lines: string[]): void {
  for (let at = start; at < end; at++) if (name === "description" || !/^\s*#/.test(lines[at] ?? "")) lines[at] = "";
}

function remarkOn({ name, start }: FrontmatterField, { lines }: Frontmatter): string {
  const unquoted = (lines[start] ?? "").replace(/"(?:\\.|[^"\\])*"|'[^']*'|\([^()]*\)/g, (part) =>
    "_".repeat(part.length),
  );
  const at = unquoted.search(/(?<=\S)\s+#/);
  return name === "description" || at < 0 ? "" : (lines[start]?.slice(at) ?? "");
}

function yamlOf(value: FieldValue, name: string): string {
  if (Array.isArray(value) && value.length === 0 && name === "tools") return "none";
  const isWords = Array.isArray(value) && value.length > 0 && value.every((item) => /^[\w.-]+$/.test(item));
  const text = isWords ? value.join(", ") : value;
  if (typeof text === "string" && PLAIN.test(text) && !NOT_TEXT.test(text)) return text;
  // JSON is valid YAML, except for these characters, which YAML allows only when escaped.
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(value).replace(/[\u007f-\u009f\u2028\u2029\ufeff\ufffe\uffff]/g, escaped);
}
