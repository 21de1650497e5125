import { isRecord } from "@covey/internal";
import type { Document, Field } from "./document.js";
import { fieldNamed, isRestriction, restrictionResembling } from "./field-names.js";
import { type FrontmatterProblem, isBlankOrComment } from "./frontmatter.js";
import { toolNamed } from "./tool-names.js";

/** Text that is not a known key, and so may hide one. */
interface Suspect {
  /** From the start of a line, with the next two. */
  text: string;
  line: number;
  /** Whether a key in the middle of it cannot be meant as one. */
  quoted: boolean;
}

const ASSIGNMENT = /^[^\p{L}#<*-]{0,40}([a-z][\w-]{2,24})["']?[ \t]{0,4}[:=：]/u;
const INLINE = /(disallowed[-_]?[Tt]ools|tools|read[-_]?[Oo]nly):(?=[\s"'[-]{0,12}(.{0,60}))/g;

/**
 * Finds a restriction that was written but did not come out as a field: misspelt, indented, run into other text, or
 * on the wrong side of a fence. Loading such a file would give its agent more than its author meant.
 */
export function findLostRestriction(document: Document): FrontmatterProblem | undefined {
  if (isPlain(document)) return undefined;
  const present = new Set(document.fields.map((field) => field.name));
  const isLost = (name: string | undefined): name is string => name !== undefined && !present.has(name);
  for (const field of document.fields.filter(({ key }) => !fieldNamed(key))) {
    const { key, line = 1 } = field;
    const meant = restrictionResembling(key);
    if (isLost(meant)) return { problem: `${key} looks like the restriction ${meant}. Correct or rename it.`, line };
    if (isToolSwitch(field)) return { problem: `${key} must be indented under tools to take effect.`, line };
  }
  for (const { text, line, quoted } of [...suspectsIn(document), ...suspectsAfterFence(document)]) {
    const name = [restrictionOpening(text), ...(quoted ? [] : restrictionsWithin(text))].find(isLost);
    if (name) {
      const fix = `Write it as "${name}: …" on an unindented line of its own, between the --- lines.`;
      return { problem: `${name} is not read as a field here. ${fix}`, line };
    }
  }
  return undefined;
}

function isToolSwitch({ lines }: Field): boolean {
  return toolNamed(/(\w{1,24}):\s*(false|deny)$/i.exec(lines[0]?.slice(-60) ?? "")?.[1] ?? "") !== undefined;
}

/** Most files: a line for each known key, and a body that could hold no field. */
function isPlain({ fields, stray, body }: Document): boolean {
  return stray.length === 0 && fields.every(isPlainField) && !/^\s*[a-z]\S*:/.test(body) && !body.includes("\n---");
}

function isPlainField({ key, lines, inline }: Field): boolean {
  return lines.length === 1 && fieldNamed(key) !== undefined && !/(ools|nly):/.test(inline);
}

function suspectsIn({ fields, stray }: Document): Suspect[] {
  if (stray.length === 0 && fields.every(isPlainField)) return [];
  const all = [...stray.map(({ text }) => text), ...fields.flatMap((field) => field.lines)];
  const suspects: Suspect[] = [];
  let next = 0;
  const add = (text: string, line: number, quoted = false): void =>
    void suspects.push({ text: `${text}\n${all[next] ?? ""}\n${all[next + 1] ?? ""}`, line, quoted });
  for (const { text, line } of stray) {
    next++;
    add(text, line);
  }
  for (const { key, lines, line = 1, inline, reading } of fields) {
    // The keys inside a map are its own affair.
    const isMap = "value" in reading && isRecord(reading.value);
    for (const [at, text] of lines.entries()) {
      next++;
      if (at === 0) add(fieldNamed(key) ? `<${inline}` : text, line, /^(".*"|'.*')$/.test(inline));
      else if (!isMap && !isBlankOrComment(text)) add(text, line + at);
    }
  }
  return suspects;
}

/** A rule of dashes inside a description closes the frontmatter early, and leaves its last fields in the body. */
function suspectsAfterFence({ body, bodyLine }: Document): Suspect[] {
  const end = body.slice(0, 8000).search(/\n---+[ \t]*(\n|$)/);
  const isFenced = end >= 0 && !body.slice(0, end).includes("```");
  const lines = (isFenced ? body.slice(0, end) : (/^\s*.*/.exec(body)?.[0] ?? "")).split("\n");
  return lines.flatMap((text, at) => (/^[a-z]\S*:/.test(text) ? { text, line: bodyLine + at, quoted: true } : []));
}

/** A restriction's key with a colon, or something close to one before what could be its value. */
function restrictionOpening(text: string): string | undefined {
  const exact = fieldNamed(ASSIGNMENT.exec(text)?.[1] ?? "");
  if (isRestriction(exact)) return exact;
  if (!/^[^\p{L}#<]{0,12}([a-z]|[A-Z]{3})/u.test(text)) return undefined;
  for (const { index } of text.slice(0, 48).matchAll(/(?<![\w])\w/g)) {
    const meant =
      looksLikeValue(text.slice(index, index + 60)) && restrictionResembling(lettersOf(text.slice(0, index)));
    if (meant) return meant;
  }
  return undefined;
}

/** What is left when the line break before a key is lost. */
function restrictionsWithin(text: string): (string | undefined)[] {
  const firstLineEnd = text.indexOf("\n");
  return [...text.matchAll(INLINE)]
    .filter(({ index, 2: value = "" }) => index < firstLineEnd && looksLikeValue(value))
    .map(([, key = ""]) => fieldNamed(key));
}

function looksLikeValue(text: string): boolean {
  const word = /^\w*/.exec(text)?.[0] ?? "";
  if (/^true$/i.test(word) || word.startsWith("mcp__") || /^\w+: false/.test(text)) return true;
  return /^[A-Z]|_/.test(word) && toolNamed(word) !== undefined;
}

function lettersOf(text: string): string {
  return text.replace(/[^a-z]/gi, "");
}
