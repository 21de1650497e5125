import { Buffer } from "node:buffer";
import { type FrontmatterProblem, headLines, indentOf, isBlankOrComment, splitFrontmatter } from "./frontmatter.js";
import {
  ExpansionError,
  isRecord,
  MAX_DEFINITION_BYTES,
  type Reading,
  readPlain,
  readProse,
  readYaml,
  runsOn,
} from "./values.js";

export interface Field {
  key: string;
  name: string;
  /** Counts from 1. Absent when the definition is not a file. */
  line?: number;
  /** Its text, without the frontmatter's own indentation. */
  lines: readonly string[];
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
  const text = source.replace(/^\uFEFF+/, "").replace(/\r\n?/g, "\n");
  const layout = splitFrontmatter(text);
  if (layout === undefined || "problem" in layout) return layout;
  if (layout.close > MAX_LINES || layout.fields.length > MAX_FIELDS) {
    const problem = `The frontmatter has over ${MAX_LINES} lines or ${MAX_FIELDS} fields. Is its closing --- missing?`;
    return { problem, line: layout.open + 1 };
  }
  const head = headLines(text);
  const spans = layout.fields.map(({ key, name, start, end }) => ({
    key,
    name,
    line: start + 1,
    lines: dedent(head.slice(start, end)),
  }));
  const stray = head
    .map((line, at) => ({ text: line, line: at + 1 }))
    .slice(layout.open + 1, layout.fields[0]?.start ?? layout.close)
    .filter((line) => !isBlankOrComment(line.text));
  try {
    // Aliases reach across fields, so only the whole can resolve them.
    const whole = spans.some((span) => span.lines.some((line) => /(^|[\s[,])&[\w-]+(\s|$)/.test(line)))
      ? await readYaml(spans.flatMap((span) => span.lines))
      : undefined;
    const fields: Field[] = [];
    for (const span of spans) fields.push({ ...span, reading: readSimply(span) ?? (await readFully(span, whole)) });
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

function dedent(lines: string[]): string[] {
  const indent = indentOf(lines[0] ?? "");
  return lines.map((line) => line.slice(Math.min(indent, indentOf(line))).trimEnd());
}

function readSimply({ name, lines }: Span): Reading | undefined {
  const isProse = PROSE_FIELDS.includes(name);
  // In `Fixes issue #12` or `[file] [line]`, YAML would see a comment and a broken list.
  if (isProse && lines.length === 1 && !/^[^:]*:\s*["'&*]/.test(lines[0] ?? "")) return { value: readProse(lines) };
  if (runsOn(lines)) return isProse ? { value: readProse(lines) } : { unreadable: "unindented text follows it" };
  return readPlain(lines);
}

async function readFully({ key, name, lines }: Span, whole: Reading | undefined): Promise<Reading> {
  const parsed = whole && "value" in whole ? whole : await readYaml(lines);
  const map = "value" in parsed && isRecord(parsed.value) ? parsed.value : {};
  const found = Object.hasOwn(map, key);
  if (PROSE_FIELDS.includes(name) && typeof map[key] !== "string") return { value: readProse(lines) };
  if (found) return { value: map[key] };
  return "unreadable" in parsed ? parsed : { unreadable: "a space must follow the colon" };
}
