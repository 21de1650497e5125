import type { FileDiff } from "@covey/contracts";
import { diffWordsWithSpace, structuredPatch } from "diff";
import { highlight } from "./highlight.js";
import { DIM, type Line, prefixLines, type Span, type Style, span } from "./line.js";
import { wrap } from "./wrap.js";

type Hunk = FileDiff["hunks"][number];
type Range = [start: number, end: number];

const CONTEXT = 3;
/** A bound on the search. Texts that differ by more are shown as one removal and one addition. */
const MAX_EDITS = 1000;
const MAX_WORD_EDITS = 60;
const MAX_COMPARED_LENGTH = 2000;
/** Lines that have less in common are different lines, and marking their words would be noise. */
const MIN_SHARED = 0.4;
const ADDED: Style = { color: "green" };
const REMOVED: Style = { color: "red" };
const LANGUAGES: Record<string, string> = { mts: "ts", cts: "ts", pyi: "py", Makefile: "makefile", vue: "xml" };

/** The diff of two texts, for a change that came with none. */
export function hunksOf(before: string, after: string): Hunk[] {
  const ended = (text: string): string =>
    (text === "" || text.endsWith("\n") ? text : `${text}\n`).replaceAll("\r\n", "\n");
  const signed = (sign: string, text: string): string[] =>
    ended(text)
      .split("\n")
      .slice(0, -1)
      .map((line) => sign + line);
  const options = { context: CONTEXT, maxEditLength: MAX_EDITS };
  const patch = before === "" ? undefined : structuredPatch("", "", ended(before), ended(after), "", "", options);
  return patch?.hunks ?? [{ oldStart: 1, newStart: 1, lines: [...signed("-", before), ...signed("+", after)] }];
}

/**
 * Each row has its line's number and sign, so that it reads without colour. No row has a background, since the terminal's
 * own is not known: what stays is dim, and changed words are in reverse video.
 */
export function diffLines({ path, hunks }: FileDiff, width: number, { isNumbered = true } = {}): Line[] {
  const last = Math.max(...hunks.map(({ oldStart, newStart, lines }) => Math.max(oldStart, newStart) + lines.length));
  const digits = isNumbered && width >= 24 ? String(last).length : 0;
  const extension = path.replace(/^.*[./]/s, "");
  const language = Object.hasOwn(LANGUAGES, extension) ? LANGUAGES[extension] : extension;
  return hunks.flatMap((hunk, index) => [
    ...(index > 0 ? [[span("⋮".padStart(digits), DIM)]] : []),
    ...hunkLines(hunk, language, digits, width),
  ]);
}

function hunkLines(
  { oldStart, newStart, lines }: Hunk,
  language: string | undefined,
  digits: number,
  width: number,
): Line[] {
  const rows = lines.map((line) => ({
    sign: line.charAt(0),
    text: span(line.slice(1).replace(/\r$/, "")).text.replaceAll("\n", "␊"),
  }));
  const kept = rows.filter(({ sign }) => sign !== "-").map(({ text }) => text);
  const coloured = wrap(highlight(kept.join("\n"), language), Number.POSITIVE_INFINITY, { exact: true });
  const changed = changedWords(rows);
  let [old, fresh] = [oldStart, newStart];
  return rows.flatMap(({ sign, text }, index) => {
    const style = sign === "-" ? REMOVED : sign === "+" ? ADDED : DIM;
    const number = sign === "-" ? old : fresh;
    const code = sign === "-" ? [span(text, REMOVED)] : (coloured[fresh++ - newStart] ?? []);
    if (sign !== "+") old++;
    // Where there is no syntax to colour, the sign's colour stands in.
    const styled = code.map((each) => ({
      ...each,
      style: sign === "+" ? { ...ADDED, ...each.style, dimColor: false } : { ...each.style, ...style },
    }));
    const marked = mark(styled, changed.get(index) ?? [], { ...style, inverse: true });
    const gutter = `${digits > 0 ? `${String(number).padStart(digits)} ` : ""}${sign} `;
    return prefixLines(span(gutter, style), wrap(marked, width - gutter.length, { exact: true }));
  });
}

/** By row, what differs from its counterpart. Each removed line is paired with the next added one that is like it. */
function changedWords(rows: readonly { sign: string; text: string }[]): Map<number, Range[]> {
  const ranges = new Map<number, Range[]>();
  for (const { 0: run, 1: removed = "", index } of rows
    .map(({ sign }) => sign)
    .join("")
    .matchAll(/(-+)\+*/g)) {
    let next = index + removed.length;
    for (let old = index; old < index + removed.length; old++) {
      for (let fresh = next; fresh < Math.min(index + run.length, next + 4); fresh++) {
        const found = compare(rows[old]?.text ?? "", rows[fresh]?.text ?? "");
        if (!found) continue;
        ranges.set(old, found.removed).set(fresh, found.added);
        next = fresh + 1;
        break;
      }
    }
  }
  return ranges;
}

function compare(before: string, after: string): { removed: Range[]; added: Range[] } | undefined {
  if (before.length + after.length > MAX_COMPARED_LENGTH) return undefined;
  const found = { removed: [] as Range[], added: [] as Range[] };
  let [old, fresh, shared] = [0, 0, 0];
  for (const { value, added, removed } of diffWordsWithSpace(before, after, { maxEditLength: MAX_WORD_EDITS }) ?? []) {
    if (removed) found.removed.push([old, old + value.length]);
    else if (added) found.added.push([fresh, fresh + value.length]);
    else shared += value.trim().length;
    if (!added) old += value.length;
    if (!removed) fresh += value.length;
  }
  return shared > 0 && shared >= MIN_SHARED * Math.max(before.trim().length, after.trim().length) ? found : undefined;
}

function mark(line: Line, ranges: readonly Range[], style: Style): Line {
  let offset = 0;
  return line.flatMap((whole) => {
    const start = offset;
    offset += whole.text.length;
    const cuts = [start, ...ranges.flat().filter((at) => at > start && at < offset), offset];
    return cuts.slice(1).map((end, index): Span => {
      const from = cuts[index] ?? start;
      const isChanged = ranges.some(([first, last]) => from >= first && from < last);
      return { text: whole.text.slice(from - start, end - start), style: isChanged ? style : whole.style };
    });
  });
}
