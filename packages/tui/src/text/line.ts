import { printable } from "@covey/contracts";
import stringWidth from "string-width";

export interface Style {
  color?: string;
  bold?: boolean;
  dimColor?: boolean;
  italic?: boolean;
  underline?: boolean;
  strikethrough?: boolean;
  inverse?: boolean;
}

/** Text of one style. Only `span` makes one from outside text, so none holds a control character but a line end. */
export interface Span {
  readonly text: string;
  readonly style: Style;
}

export type Line = readonly Span[];

export const DIM: Style = { dimColor: true };
export const BOLD: Style = { bold: true };
export const ACCENT: Style = { color: "cyan" };

const segmenter = new Intl.Segmenter();
/** ASCII and the symbols that the UI draws with: a cell each, and far quicker to count than to measure. */
const NARROW = /^[ -~·…─│├└●○■◐☐☑▸⋮✓✗❯←↑→↓]*$/;
/** Segmenting is quadratic in the length of the text. */
const SEGMENT_CHUNK = /.{1,256}/gsu;

export function span(text: string, style: Style = {}): Span {
  const safe = printable(text).replaceAll("\t", "    ");
  return { text: safe.replace(/[\u2028\u2029]/g, "\n").toWellFormed(), style };
}

/** The start of any text, on one line. */
export function oneLineSpan(text: string, style?: Style): Span {
  return span(text.slice(0, 1000).replace(/\s+/g, " ").trim(), style);
}

export function textWidth(text: string): number {
  if (NARROW.test(text)) return text.length;
  return (text.match(SEGMENT_CHUNK) ?? []).reduce((sum, chunk) => sum + stringWidth(chunk), 0);
}

export function widthOf(line: Line): number {
  return line.reduce((sum, { text }) => sum + textWidth(text), 0);
}

export function graphemes(text: string): string[] {
  if (NARROW.test(text)) return text.split("");
  return (text.match(SEGMENT_CHUNK) ?? []).flatMap((chunk) => Array.from(segmenter.segment(chunk), (s) => s.segment));
}

/** Cuts a line to a width, with an ellipsis if anything is lost. */
export function truncate(line: Line, width: number): Line {
  if (widthOf(line) <= width) return line;
  const kept: Span[] = [];
  let room = width - 1;
  for (const { text, style } of room < 0 ? [] : line) {
    let start = "";
    for (const character of graphemes(text)) {
      room -= textWidth(character);
      if (room < 0) return [...kept, { text: `${start}…`, style }];
      start += character;
    }
    kept.push({ text: start, style });
  }
  return kept;
}

/** Exactly this wide. */
export function pad(line: Line, width: number): Line {
  const cut = truncate(line, width);
  return [...cut, span(" ".repeat(Math.max(0, width - widthOf(cut))))];
}

/** `right` against the right edge, and as much of `left` as fits before it. */
export function justify(left: Line, right: Line, width: number): Line {
  return truncate([...pad(left, Math.max(0, width - widthOf(right) - 1)), span(" "), ...right], width);
}

/** Puts `first` before the first line, and `rest`, or as many spaces, before the others. */
export function prefixLines(
  first: Span,
  lines: readonly Line[],
  rest = span(" ".repeat(textWidth(first.text))),
): Line[] {
  return lines.map((line, index) => [index === 0 ? first : rest, ...line]);
}
