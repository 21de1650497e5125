import type { Document } from "./document.js";
import { fieldNamed, isRestriction, restrictionResembling } from "./field-names.js";
import { FENCE, type FrontmatterProblem, keyOf } from "./frontmatter.js";
import { toolNamed } from "./tool-names.js";

/** A key, then whatever stands for its colon, then the first word of its value. */
const LINE = /^[^\p{L}#<]{0,12}([a-z][\w-]{2,24})["']?(\s{0,4}[:=：]|\W)\W{0,6}([\w-]*)/u;
const INLINE = /(disallowed[-_]?tools|tools|read[-_]?only):\s{0,4}\[?["']?([\w-]*)/gi;

/**
 * Finds a restriction that was written but did not come out as a field: misspelt, indented, run into other text, or
 * on the wrong side of a fence. Loading such a file would give its agent more than its author meant.
 */
export function findLostRestriction(document: Document): FrontmatterProblem | undefined {
  const present = new Set(document.fields.map((field) => field.name));
  const isLost = (name: string | undefined): name is string => name !== undefined && !present.has(name);
  for (const { key, line = 1 } of document.fields) {
    const meant = fieldNamed(key) ? undefined : (restrictionResembling(key) ?? restrictionEnding(key));
    if (isLost(meant)) return { problem: `${key} looks like the restriction ${meant}. Correct or rename it.`, line };
  }
  for (const { text, line, quoted } of [...looseLines(document), ...linesAfterEarlyFence(document)]) {
    const name = restrictionOpening(text) ?? (quoted ? undefined : restrictionWithin(text));
    if (isLost(name)) {
      return {
        problem: `${name} is not read as a field here. Write it as "${name}: …" on an unindented line of its own, between the --- lines.`,
        line,
      };
    }
  }
  return undefined;
}

interface Line {
  text: string;
  line: number;
  quoted?: boolean;
}

/** The frontmatter's text, but for its keys and for maps, whose inner keys are their own affair. */
function looseLines({ fields, stray }: Document): Line[] {
  return [
    ...stray,
    ...fields.flatMap(({ name, lines, line = 1, reading }) => {
      const isMap = "value" in reading && typeof reading.value === "object" && !Array.isArray(reading.value);
      if (isMap && lines.length > 1 && name !== "description") return [];
      const first = keyOf(lines[0] ?? "")?.rest ?? "";
      const quoted = /^("[^"]*"|'[^']*'|[|>][+-]?)$/.test(first);
      const texts = [`<${first}`, ...lines.slice(1)];
      return texts.map((text, at) => ({ text, line: line + at, quoted }));
    }),
  ];
}

/** A rule of dashes inside a description closes the frontmatter early, and leaves its last fields in the body. */
function linesAfterEarlyFence({ body, bodyLine }: Document): Line[] {
  const start = body.slice(0, 8000);
  const lines = start.includes("---") ? start.split("\n") : start.trimStart().split("\n", 1);
  const end = lines.findIndex((line) => FENCE.test(line) || line.trimStart().startsWith("```"));
  const suspects = FENCE.test(lines[end] ?? "") ? lines.slice(0, end) : lines.filter(Boolean).slice(0, 1);
  return suspects
    .map((text, at) => ({ text, line: bodyLine + at, quoted: true }))
    .filter(({ text }) => /^[a-z]\S*:/.test(text));
}

function restrictionOpening(text: string): string | undefined {
  const [, key, separator = "", word = ""] = LINE.exec(text) ?? [];
  if (key === undefined) return undefined;
  const hasColon = /[:=：]/.test(separator);
  const known = fieldNamed(key);
  if (isRestriction(known) && hasColon && !/^\s*[-*] /.test(text)) return known;
  const name = known ?? restrictionResembling(key);
  if (!isRestriction(name) || (/^\s/.test(text) && !hasColon)) return undefined;
  return looksLikeValue(word) || (known && word === "" && text.trim() === key) ? name : undefined;
}

function restrictionWithin(text: string): string | undefined {
  for (const [, key = "", word = ""] of text.matchAll(INLINE)) {
    if (/^[a-z]/.test(key) && looksLikeValue(word)) return fieldNamed(key);
  }
  return undefined;
}

/** What is left when the line break before a key is lost. */
function restrictionEnding(key: string): string | undefined {
  return /^.{1,2}tools$/.test(key) ? "tools" : undefined;
}

function looksLikeValue(word: string): boolean {
  return word === "true" || word.startsWith("mcp__") || (/^[A-Z]|_/.test(word) && toolNamed(word) !== undefined);
}
