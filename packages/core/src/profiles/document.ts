import { Buffer } from "node:buffer";
import { isRecord } from "@covey/internal";
import { type FrontmatterProblem, indentOf, isBlankOrComment, normalised, splitHead } from "./frontmatter.js";
import { readPlain } from "./plain-values.js";
import { ExpansionError, MAX_DEFINITION_BYTES, type Reading, readProse, readYaml, runsOn } from "./values.js";

export interface Field {
  key: string;
  name: string;
  /** Counts from 1. Absent when the definition is not a file. */
  line?: number;
  /** Its text, without the frontmatter's own indentation. */
  lines: readonly string[];
  /** What follows the key on its first line. */
  inline: string;
  reading: Reading;
}

/** A Markdown file, read as far as it can be. */
export interface Document {
  fields: Field[];
  /** Lines of the frontmatter that come before any key. */
  stray: { text: string; line: number }[];
  body: string;
  /** The line on which the body starts. */
  bodyLine: number;
}

const MAX_LINES = 5000;
const MAX_FIELDS = 500;
const PROSE_FIELDS = ["description", "whenToUse", "argumentHint"];

/** Reads each field apart, so that one that is not YAML does not spoil the others. Undefined without frontmatter. */
export async function readDocument(source: string): Promise<Document | FrontmatterProblem | undefined> {
  if (source.length * 3 > MAX_DEFINITION_BYTES && Buffer.byteLength(source) > MAX_DEFINITION_BYTES) {
    return { problem: "The file is over 1 MB. Move long material to files that the agent can read.", line: 1 };
  }
  const layout = splitHead(normalised(source));
  if (layout === undefined || "problem" in layout) return layout;
  if (layout.close > MAX_LINES || layout.fields.length > MAX_FIELDS) {
    const problem = `The frontmatter has over ${MAX_LINES} lines or ${MAX_FIELDS} fields. Is its closing --- missing?`;
    return { problem, line: layout.open + 1 };
  }
  const head = layout.lines;
  const spans = layout.fields.map(({ key, name, start, end }): Span => {
    const lines = dedent(head.slice(start, end));
    // No key holds a colon.
    const first = lines[0] ?? "";
    return { key, name, line: start + 1, lines, inline: first.slice(first.search(/[:：]/) + 1).trim() };
  });
  const stray = head
    .slice(layout.open + 1, layout.fields[0]?.start ?? layout.close)
    .map((text, at) => ({ text, line: layout.open + at + 2 }))
    .filter(({ text }) => !isBlankOrComment(text));
  try {
    // Aliases reach across fields, so only the whole can resolve them.
    const whole = head.some(hasAnchor) ? await readYaml(spans.flatMap((span) => span.lines)) : undefined;
    const fields: Field[] = [];
    for (const span of spans) {
      fields.push(Object.assign(span, { reading: readSimply(span) ?? (await readFully(span, whole)) }));
    }
    return { fields, stray, body: layout.body, bodyLine: layout.close + 2 };
  } catch (error) {
    if (!(error instanceof ExpansionError)) throw error;
    return {
      problem: "The frontmatter's YAML aliases expand to over 1 MB. Write the values out.",
      line: layout.open + 1,
    };
  }
}

type Span = Omit<Field, "reading">;

function hasAnchor(line: string): boolean {
  return line.includes("&") && /(^|[\s[,])&[\w-]+(\s|$)/.test(line);
}

function dedent(lines: string[]): string[] {
  const indent = indentOf(lines[0] ?? "");
  if (indent === 0) return lines.map((line) => line.trimEnd());
  return lines.map((line) => line.slice(Math.min(indent, indentOf(line))).trimEnd());
}

function readSimply({ name, lines, inline }: Span): Reading | undefined {
  const isProse = PROSE_FIELDS.includes(name);
  const more = lines.slice(1);
  // In `Fixes issue #12` or `[file] [line]`, YAML would see a comment and a broken list.
  if (isProse && more.length === 0 && !/^["'&*|>]/.test(inline)) return { value: inline };
  // In `**/*.md` and `[ -f done ]`, it would see an alias and a list.
  const isText = name === "writes" ? /^[*{]/.test(inline) : name === "check" && !/^(["'|>#]|\[[^ [])/.test(inline);
  if (isText && more.length === 0) return { value: inline };
  if (runsOn(more)) return isProse ? { value: readProse(inline, more) } : { unreadable: "unindented text follows it" };
  return readPlain(inline, more);
}

async function readFully({ key, name, lines, inline }: Span, whole: Reading | undefined): Promise<Reading> {
  const parsed = whole && "value" in whole ? whole : await readYaml(lines);
  const map = "value" in parsed && isRecord(parsed.value) ? parsed.value : {};
  const found = Object.hasOwn(map, key);
  if (PROSE_FIELDS.includes(name) && typeof map[key] !== "string") return { value: readProse(inline, lines.slice(1)) };
  if (found) return { value: map[key] };
  return "unreadable" in parsed ? parsed : { unreadable: "a space must follow the colon" };
}
