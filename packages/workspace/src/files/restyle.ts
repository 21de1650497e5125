// Writes a replacement in the style of the text that a loose match found.
import { indentOf, reindenter } from "./indentation.js";
import { plainForm, type Span } from "./loose-match.js";

/** One line of the match: as the model wrote it, and as the file has it. */
interface Pair {
  given: string;
  actual: string;
}

export interface Restyling {
  /** All of the file. */
  text: string;
  span: Span;
  before: string;
  after: string;
  /** Whether every line takes the typography of the match. In code, only a line that is changed keeps its own. */
  isProse: boolean;
}

const MARK = /\.{3}|--?|['"‘’‚‛′ʼ“”„‟″‐‑‒–—―−…\u00a0\u2007\u2009\u202f]/g;
const MAX_COMPARISONS = 250_000;

/** Undefined if the style cannot be told, so that a guess could break the file. */
export function restyle({ text, span, before, after, isProse }: Restyling): string | undefined {
  const actual = text.slice(span.start, span.end).split("\n");
  const pairs = before.split("\n").map((given, at): Pair => ({ given, actual: actual[at] ?? "" }));
  const lines = after.split("\n");
  const sources = sourcesOf(lines, pairs);
  // A first line with no indentation may start anywhere in the file's line, and says nothing of its depth.
  const skipped = indentOf(before) === "" ? 1 : 0;
  const indentFor = reindenter(pairs.slice(skipped), lines.slice(skipped), text);
  const styled = lines.map((line, at) => {
    const source = sources[at];
    const isInPlace = (source === pairs[0]) === (at === 0) || skipped === 0;
    if (source?.given === line && isInPlace) return source.actual;
    if (line === "" || (line.trim() === "" && at < lines.length - 1)) return "";
    const isAtSourceDepth = source && isInPlace && indentOf(source.given) === indentOf(line);
    const indent =
      at < skipped ? indentOf(line) : isAtSourceDepth ? indentOf(source.actual) : indentFor(indentOf(line));
    const body = typeset(line.slice(indentOf(line).length), source, isProse && !line.includes("`") ? pairs : undefined);
    if (indent === undefined || body === undefined) return undefined;
    const endsLine = at < lines.length - 1;
    return indent + withFixedSpaces(body, source) + (isProse && endsLine ? unseenBreak(line, source) : "");
  });
  return styled.includes(undefined) ? undefined : styled.join("\n");
}

/** For each new line, the line of the match that it keeps or changes, if any. */
function sourcesOf(lines: readonly string[], pairs: readonly Pair[]): (Pair | undefined)[] {
  const unused = new Set(pairs);
  const take = (pair: Pair | undefined): Pair | undefined => (pair && unused.delete(pair) ? pair : undefined);
  const alike = new Map<string, Pair[]>();
  for (const pair of pairs) alike.set(pair.given, [...(alike.get(pair.given) ?? []), pair]);
  const kept = lines.map((line) => take(alike.get(line)?.shift()));
  const changed = lines.flatMap((line, at) => (kept[at] || line.trim() === "" ? [] : { line, at }));
  const left = [...unused].filter(({ given }) => given.trim() !== "");
  if (changed.length === left.length) {
    for (const [index, { at }] of changed.entries()) kept[at] = left[index];
  } else if (changed.length * left.length <= MAX_COMPARISONS) {
    const likely = changed.flatMap(({ line, at }) =>
      left.map((pair) => ({ at, pair, shared: shared(line, pair.given) })),
    );
    for (const { at, pair } of likely.filter(({ shared }) => shared >= 3).sort((a, b) => b.shared - a.shared))
      kept[at] ??= take(pair);
  }
  return kept;
}

/** How many characters two lines have in common at their starts and ends. */
function shared(one: string, other: string): number {
  const [a, b] = [one.trim(), other.trim()];
  const most = Math.min(a.length, b.length);
  let [start, end] = [0, 0];
  while (start < most && a[start] === b[start]) start++;
  while (start + end < most && a.at(-1 - end) === b.at(-1 - end)) end++;
  return start + end;
}

interface Mark {
  /** As the model wrote it, with what stands around it. */
  place: string;
  actual: string;
}

/** Gives a line the quotes and dashes that its source has in the same places. */
function typeset(line: string, source: Pair | undefined, prose: readonly Pair[] | undefined): string | undefined {
  const own = source ? marksOf(source) : [];
  const places = [...line.matchAll(MARK)].map(({ 0: mark, index }) => placeOf(mark, index, line));
  const shapeOf = (all: readonly string[]): string => all.join("\n").replaceAll("1", "a");
  const isSameShape = shapeOf(places) === shapeOf(own.map(({ place }) => place));
  const known = isSameShape ? own : (prose?.flatMap(marksOf) ?? own);
  const formsAt = (place: string): string[] => [
    ...new Set(known.flatMap((mark) => (mark.place === place ? mark.actual : []))),
  ];
  const forms = places.map((place, at) => (isSameShape ? [own[at]?.actual] : formsAt(place)));
  if (forms.some((each) => each.length > 1)) return undefined;
  let at = 0;
  return line.replace(MARK, (mark) => {
    const [place = "", form] = [places[at], forms[at++]?.[0]];
    // The apostrophe of `bakers’` is no reason to curl one end of a quotation.
    const otherEnd =
      /^(opens|closes)/.test(place) && place.replace(/^\w+/, (end) => (end === "opens" ? "closes" : "opens"));
    const isHalf = otherEnd && !isSameShape && places.includes(otherEnd) && formsAt(otherEnd).length === 0;
    return form === undefined || isHalf ? mark : form;
  });
}

/** In Markdown, spaces at the end of a line break it, and a model that copies the line leaves them out. */
function unseenBreak(line: string, source: Pair | undefined): string {
  if (!source?.actual.endsWith("  ") || source.given.endsWith(" ") || /[\s\\]$/.test(line)) return "";
  return source.actual.slice(source.actual.trimEnd().length);
}

/** A space that does not break stays between the same neighbours. */
function withFixedSpaces(line: string, source: Pair | undefined): string {
  const fixed = source?.actual.match(/\S?[\u00a0\u2007\u2009\u202f]\S?/g) ?? [];
  return fixed.reduce((text, found) => text.replace(found.replace(/\s/, " "), () => found), line);
}

function marksOf({ given, actual }: Pair): Mark[] {
  const [written, real] = [given.trim(), actual.trim()];
  const marks: Mark[] = [];
  let shift = 0;
  for (const { 0: mark, index } of written.matchAll(MARK)) {
    const rest = real.slice(index + shift, index + shift + 3);
    const isSpelledOut = mark.length === 1 && /[–—―…]/.test(mark) && rest.startsWith(plainForm(mark, "--"));
    const length = rest.startsWith(mark) ? mark.length : isSpelledOut ? plainForm(mark, "--").length : 1;
    marks.push({ place: placeOf(mark, index, written), actual: rest.slice(0, length) || mark });
    shift += length - mark.length;
  }
  return marks;
}

function placeOf(mark: string, index: number, line: string): string {
  const [left, right] = [line.charAt(index - 1), line.charAt(index + mark.length)];
  const kind = (character: string): string => (/\p{L}/u.test(character) ? "a" : /\d/.test(character) ? "1" : " ");
  if (plainForm(mark) === "...") return mark;
  if (!/['"]/.test(plainForm(mark))) return `${left === "" ? "^" : kind(left)}${mark}${kind(right)}`;
  if (kind(left) !== " " && kind(right) === "a") return `within${mark}`;
  return /^[\s([{=—–-]?$/.test(left) ? `opens${mark}` : `closes${mark}`;
}
