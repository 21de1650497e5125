// Works out what an Edit replaces, in text whose lines end with `\n`.
import { CoveyError } from "@covey/contracts";
import { counted } from "../wording.js";
import { indentOf } from "./indentation.js";
import { occurrences, type Replacement } from "./line-ends.js";
import { findLoosely, type Span } from "./loose-match.js";
import { restyle } from "./restyle.js";

export interface Request {
  before: string;
  after: string;
  all: boolean;
  /** The file's name, for messages. */
  shown: string;
}

export interface Target {
  text: string;
  /** Whether a match may be used. */
  admits?(span: Span): boolean;
  /** Says where matches start, if not by line. */
  placesOf?(starts: readonly number[]): string;
}

export const NOT_FOUND = "not_found";
const PROSE = /(\.(md|markdown|mdx|txt|rst|adoc|org)|(^|\/)(README|CHANGELOG|LICENSE))$/i;
const MAX_QUOTED = 2000;

/** Throws unless there is one match, or `all` are wanted. A match that is not exact is tried only if there is no other. */
export function planReplacement(target: Target, request: Request): { replacements: Replacement[]; report: string } {
  const { text, admits = () => true, placesOf = (starts) => linesOf(text, starts) } = target;
  const { before, after, all, shown } = request;
  const starts = occurrences(text, before);
  if (starts.length === 1 && text.lastIndexOf(before) !== starts[0]) starts.push(text.lastIndexOf(before));
  const exact = starts.map((start) => ({ start, end: start + before.length })).filter(admits);
  const found = exact.length > 0 ? exact : findLoosely(text, before).filter(admits);
  if (found.length === 0) throw notFound(text, request);
  const where = (spans: readonly Span[]): string => placesOf(spans.map(({ start }) => start));
  if (found.length > 1 && !all) {
    const how = exact.length > 0 ? "" : ", if quotes, dashes and indentation are set aside";
    throw new CoveyError(
      `old_string occurs ${found.length} times in ${shown} (${where(found)})${how}. Add neighbouring text to pick one, or set replace_all.`,
    );
  }
  const spans = found.filter(({ start }, at) => start >= (found[at - 1]?.end ?? 0));
  const report = `Edited ${shown}: replaced ${counted(spans.length, "occurrence")} (${where(spans)}).`;
  if (exact.length > 0) return { replacements: spans.map((span) => ({ ...span, text: after })), report };

  const replacements = spans.map((span) => inFileStyle(text, span, request));
  const [first] = replacements;
  const differing = differences(before, text.slice(first?.start, first?.end));
  const written = first && first.text !== after ? ` It now reads:\n${quoted(first.text)}` : "";
  return {
    replacements,
    report: `${report} old_string differed from the file in ${differing}, and the file's style was kept.${written}`,
  };
}

function inFileStyle(text: string, span: Span, { before, after, shown }: Request): Replacement {
  const actual = text.slice(span.start, span.end);
  const styled = actual === after ? actual : restyle({ text, span, before, after, isProse: PROSE.test(shown) });
  if (styled !== undefined && styled !== actual) return { ...span, text: styled };
  const outcome =
    styled === undefined ? "it is not clear how new_string should be written" : "the edit would then change nothing";
  throw new CoveyError(
    `old_string differs from ${shown} in ${differences(before, actual)}, and ${outcome}. The file has exactly:\n${quoted(actual)}`,
  );
}

function differences(given: string, actual: string): string {
  const only = (pattern: RegExp) => (text: string) => text.match(pattern)?.join("") ?? "";
  const aspects: Record<string, (text: string) => string> = {
    quotes: only(/['"‘-‟′″ʼ]/g),
    dashes: only(/[-‐-―−]/g),
    indentation: (text) => text.split("\n").map(indentOf).join("\n"),
    ellipses: only(/…/g),
  };
  const names = Object.entries(aspects).flatMap(([name, part]) => (part(given) === part(actual) ? [] : name));
  return names.join(" and ") || "white space";
}

function quoted(text: string): string {
  return text.length > MAX_QUOTED ? `${text.slice(0, MAX_QUOTED).toWellFormed()}…` : text;
}

function linesOf(text: string, starts: readonly number[]): string {
  const lines = new Set(starts.slice(0, 5).map((start) => occurrences(text.slice(0, start), "\n").length + 1));
  return `${lines.size === 1 ? "line" : "lines"} ${[...lines].join(", ")}${starts.length > 5 ? " and more" : ""}`;
}

function notFound(text: string, { before, after, shown }: Request): CoveyError {
  // A small model makes its edit again, and again when it is told to copy more exactly.
  const made = after.trim() && text.includes(after) ? " The file holds new_string, so this may be done already." : "";
  return new CoveyError(`old_string was not found in ${shown}. ${adviceOnMiss(text, before)}${made}`, {
    code: NOT_FOUND,
  });
}

function adviceOnMiss(text: string, given: string): string {
  const isFoundWithout = (part: RegExp): boolean => text.replace(part, "").includes(given.replace(part, ""));
  if (/^ *\d+\t/.test(given)) return "Leave out the line numbers that Read adds.";
  if (given.includes("\uFFFD")) return "\uFFFD stands for bytes that are not valid text: match the text beside them.";
  if (isFoundWithout(/\s+/g)) return "It differs only in white space: check the spaces and breaks within it.";
  if (isFoundWithout(/['"`]/g)) return "It differs only in its kind of quotes: use the file's ', \" or `.";
  return "Copy it exactly from what Read gave you.";
}
