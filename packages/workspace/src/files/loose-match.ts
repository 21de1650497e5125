// Finds text that a model has copied with plain quotes and dashes, or with its own indentation.
import { occurrences } from "./line-ends.js";

export interface Span {
  start: number;
  end: number;
}

const PLAIN_FORMS: readonly [typeset: RegExp, plain: string][] = [
  [/[‘’‚‛′ʼ]/, "'"],
  [/[“”„‟″]/, '"'],
  [/[‐‑‒–—―−]/, "-"],
  [/[\u00a0\u2007\u2009\u202f]/, " "],
  [/…/, "..."],
];
const TYPESET = PLAIN_FORMS.map(([typeset]) => typeset.source).join("|");
const MARGINS = /^[ \t]+|(?<![ \t])[ \t]+(?=\n)/.source;

/** The ASCII that is typed for a typographic character. A long dash is typed as one hyphen or as two. */
export function plainForm(character: string, longDash = "-"): string {
  if (/[–—―]/.test(character)) return longDash;
  return PLAIN_FORMS.find(([typeset]) => typeset.test(character))?.[1] ?? character;
}

/** Where `search` lies in `text`, by the strictest comparison that finds it. Matches may overlap. */
export function findLoosely(text: string, search: string): Span[] {
  if (search.trim() === "") return [];
  for (const ignoresMargins of [false, true]) {
    for (const longDash of search.includes("--") ? ["-", "--"] : ["-"]) {
      const spans = find(text, search, longDash, ignoresMargins);
      if (spans.length > 0) return spans;
    }
  }
  return [];
}

function find(text: string, search: string, longDash: string, ignoresMargins: boolean): Span[] {
  const pattern = new RegExp(ignoresMargins ? `${MARGINS}|${TYPESET}` : TYPESET, "gm");
  const folded = fold(text, pattern, longDash);
  const wanted = fold(search, pattern, longDash).text;
  const isIndented = ignoresMargins && /^[ \t]/.test(search);
  const endsIndented = ignoresMargins && /\n[ \t]+$/.test(search);
  const starts = occurrences(folded.text, wanted);
  const last = folded.text.lastIndexOf(wanted);
  if (starts.length === 1 && last !== starts[0]) starts.push(last);
  return starts.flatMap((at) => {
    if (isIndented && at > 0 && folded.text[at - 1] !== "\n") return [];
    const start = folded.origin(at, isIndented || search.startsWith("\n") ? "before" : "after");
    const end = folded.origin(at + wanted.length, endsIndented ? "after" : "before");
    return start === undefined || end === undefined ? [] : { start, end };
  });
}

interface Folded {
  text: string;
  /** The offset in the original, on the given side of what was dropped there. Undefined inside one character. */
  origin(at: number, side: "before" | "after"): number | undefined;
}

function fold(original: string, pattern: RegExp, longDash: string): Folded {
  /** The replacements that changed the length: where each lies in the folded text, and in the original. */
  const moves: { folded: Span; original: Span }[] = [];
  let shift = 0;
  const text = original.replace(pattern, (found: string, start: number) => {
    const plain = /^[ \t]/.test(found) ? "" : plainForm(found, longDash);
    if (plain.length !== found.length) {
      const folded = { start: start + shift, end: start + shift + plain.length };
      moves.push({ folded, original: { start, end: start + found.length } });
    }
    shift += plain.length - found.length;
    return plain;
  });
  return {
    text,
    origin(at, side) {
      const isPast = ({ start, end }: Span): boolean => start < at || (side === "after" && end === at);
      let [low, high] = [0, moves.length];
      while (low < high) {
        const middle = (low + high) >> 1;
        if (isPast(moves[middle]?.folded ?? { start: at, end: at })) low = middle + 1;
        else high = middle;
      }
      const move = moves[low - 1];
      if (!move) return at;
      return at < move.folded.end ? undefined : move.original.end + at - move.folded.end;
    },
  };
}
