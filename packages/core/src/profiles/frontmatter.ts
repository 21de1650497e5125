import { fieldNamed } from "./field-names.js";

/** A top-level key and the lines that belong to it. Indexes count from 0, and `end` is exclusive. */
export interface FrontmatterField {
  /** As written. */
  key: string;
  /** The field that it means, such as `disallowedTools` for `disallowed-tools`; the key itself if it is unknown. */
  name: string;
  start: number;
  end: number;
}

export interface Frontmatter {
  /** Every line of the file. */
  lines: string[];
  /** The indexes of the two fences. */
  open: number;
  close: number;
  fields: FrontmatterField[];
  body: string;
}

export interface FrontmatterProblem {
  problem: string;
  /** Counts from 1. */
  line: number;
}

const FENCE = /^[ \t]*-{3,}[ \t]*$/;
const KEY = /^(["']?)([^\s"'#:：<>{}[\]|*&!-][^"':：]{0,40}?)\1[ \t]*[:：]/;
/** Words that open the lines of an example in a description, and only look like keys. */
const DIALOGUE = /^(context|user|assistant|examples?|commentary)$/i;

/** Finds the frontmatter and its top-level keys without parsing YAML. Undefined if the text has none. */
export function splitFrontmatter(source: string): Frontmatter | FrontmatterProblem | undefined {
  const text = normalised(source);
  const head = splitHead(text);
  return head && "lines" in head ? { ...head, lines: text.split("\n") } : head;
}

export function normalised(source: string): string {
  const text = source.startsWith("\uFEFF") ? source.replace(/^\uFEFF+/, "") : source;
  return text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text;
}

/** As `splitFrontmatter`, but `lines` ends at the closing fence, since bodies are long and loading needs none of theirs. */
export function splitHead(text: string): Frontmatter | FrontmatterProblem | undefined {
  const head = headLines(text);
  const open = head.findIndex((line) => line.trim() !== "");
  const opening = head[open]?.trim() ?? "";
  if (!opening.startsWith("---")) return undefined;
  if (!/^-{3,}[ \t]*(ya?ml)?$/i.test(opening)) {
    return {
      problem: "Frontmatter must be YAML, and is never run as code. Leave only --- on this line.",
      line: open + 1,
    };
  }
  const close = head.length - 1;
  if (close === open || !closes(head[close] ?? "", head[open] ?? "")) {
    return { problem: "The frontmatter is never closed. Add a line of --- after its last field.", line: open + 1 };
  }
  return {
    lines: head,
    open,
    close,
    fields: findFields(head, open + 1, close),
    body: text.slice(head.reduce((length, line) => length + line.length + 1, 0)),
  };
}

/** The lines up to and including the closing fence; all of them if there is none. */
function headLines(text: string): string[] {
  const lines: string[] = [];
  let opening: string | undefined;
  for (let at = 0; at <= text.length; ) {
    const end = text.indexOf("\n", at);
    const line = text.slice(at, end < 0 ? undefined : end);
    lines.push(line);
    at += line.length + 1;
    if (opening !== undefined && closes(line, opening)) break;
    if (opening === undefined && line.trim() !== "") {
      opening = line;
      if (!line.trim().startsWith("---")) break;
    }
  }
  return lines;
}

/** A deeply indented rule is part of a value. */
function closes(line: string, opening: string): boolean {
  return FENCE.test(line) && indentOf(line) <= indentOf(opening) + 1;
}

export function indentOf(line: string): number {
  return line.length - line.trimStart().length;
}

export function isBlankOrComment(line: string): boolean {
  return /^\s*(#|$)/.test(line);
}

/** The key that a line opens with. Only a known key may lack the space after its colon. */
function keyOf(line: string): string | undefined {
  const match = KEY.exec(line);
  const key = match?.[2];
  if (!match || key === undefined) return undefined;
  return line.charAt(match[0].length).trim() === "" || fieldNamed(key) ? key : undefined;
}

function findFields(lines: string[], from: number, to: number): FrontmatterField[] {
  const fields: FrontmatterField[] = [];
  let indent: number | undefined;
  for (let at = from; at < to; at++) {
    const line = lines[at] ?? "";
    if (isBlankOrComment(line)) continue;
    indent = Math.min(indent ?? Number.POSITIVE_INFINITY, indentOf(line));
    const last = fields.at(-1);
    const key = indentOf(line) === indent ? keyOf(line.trimStart()) : undefined;
    if (key !== undefined && !(last?.name === "description" && continuesProse(key, lines, at, last))) {
      fields.push({ key, name: fieldNamed(key) ?? key, start: at, end: at + 1 });
    } else if (last) last.end = at + 1;
  }
  return fields;
}

/** A description may run on over unindented lines, up to the next known key. */
function continuesProse(key: string, lines: string[], at: number, description: FrontmatterField): boolean {
  if (fieldNamed(key) || /^\s*context: *fork\s*$/.test(lines[at] ?? "")) return false;
  const lastLine = lines[description.end - 1] ?? "";
  const hasRunOn = description.end > description.start + 1 && indentOf(lastLine) <= indentOf(lines[at] ?? "");
  return hasRunOn || /\s/.test(key) || (DIALOGUE.test(key) && key !== "context" && key !== "examples");
}
