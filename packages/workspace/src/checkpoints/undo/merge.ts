// A three-way merge of lines. Unlike git's, it lets changes to neighbouring lines both stand.
import { diffArrays } from "diff";

/** Git looks this far for a NUL too. */
const SNIFFED_BYTES = 8000;
/** Past this, all between the first and the last changed line counts as one change. */
const DIFF_TIMEOUT_MS = 5000;

/** Puts `lines` in place of those from `start` up to `end`. */
export interface Hunk {
  start: number;
  end: number;
  lines: string[];
}

export function isBinary(bytes: Uint8Array): boolean {
  return bytes.subarray(0, SNIFFED_BYTES).includes(0);
}

/** Each with its line end, and one character for each byte. */
export function linesOf(bytes: Buffer): string[] {
  return bytes.toString("latin1").match(/[^\n]*\n|[^\n]+/g) ?? [];
}

export function hunksOf(from: readonly string[], to: readonly string[]): Hunk[] {
  // A line that only one side has cannot be common, and without those even a rewrite is a small diff.
  const shared = (lines: readonly string[], others: ReadonlySet<string>): number[] =>
    lines.flatMap((line, index) => (others.has(line) ? index : []));
  const [left, right] = [shared(from, new Set(to)), shared(to, new Set(from))];
  const parts = diffArrays(
    left.map((index) => from[index]),
    right.map((index) => to[index]),
    { timeout: DIFF_TIMEOUT_MS },
  );
  if (!parts) return [trimmed(from, { start: 0, end: from.length, lines: [...to] })];
  const hunks: Hunk[] = [];
  let [inLeft, inRight, start, toStart] = [0, 0, 0, 0];
  const meet = (end: number, toEnd: number): void => {
    if (end > start || toEnd > toStart) hunks.push({ start, end, lines: to.slice(toStart, toEnd) });
    [start, toStart] = [end + 1, toEnd + 1];
  };
  for (const { added, removed, count } of parts) {
    if (added) inRight += count;
    else if (removed) inLeft += count;
    else for (let done = 0; done < count; done++) meet(left[inLeft++] ?? 0, right[inRight++] ?? 0);
  }
  meet(from.length, to.length);
  return hunks;
}

function trimmed(base: readonly string[], { start, end, lines }: Hunk): Hunk {
  let [head, tail] = [0, 0];
  const most = Math.min(end - start, lines.length);
  while (head < most && base[start + head] === lines[head]) head++;
  while (head + tail < most && base[end - 1 - tail] === lines[lines.length - 1 - tail]) tail++;
  return { start: start + head, end: end - tail, lines: lines.slice(head, lines.length - tail) };
}

/** Undefined if the two sides overlap, or one of the three is binary. */
export function merge(base: Buffer, ours: Buffer, theirs: Buffer): Buffer | undefined {
  if ([base, ours, theirs].some(isBinary)) return undefined;
  const lines = linesOf(base);
  const sides = [ours, theirs].map((side) => hunksOf(lines, linesOf(side)));
  const hunks = sides
    .flatMap((side, index) => side.map((hunk) => ({ ...hunk, side: index, reach: reachOf(hunk, lines) })))
    .sort((a, b) => a.start - b.start || a.end - b.end);
  const pieces: string[] = [];
  let last: (typeof hunks)[number] | undefined;
  const lastRemoval: ([number, number] | undefined)[] = [];
  for (const hunk of hunks) {
    if (last && isSameHunk(last, hunk)) {
      lastRemoval.length = 0;
      continue;
    }
    const removes = hunk.end > hunk.start;
    if (last && (hunk.start < last.end || (!removes && hunk.start === last.start))) return undefined;
    if (removes && hunk.reach[0] < (lastRemoval[1 - hunk.side]?.[1] ?? 0)) return undefined;
    if (removes) lastRemoval[hunk.side] = hunk.reach;
    pieces.push(lines.slice(last?.end ?? 0, hunk.start).join(""), hunk.lines.join(""));
    last = hunk;
  }
  const whole = [...pieces, lines.slice(last?.end ?? 0).join("")].filter(Boolean);
  // A last line with no end must not be joined to one that the other side added.
  return whole.slice(0, -1).every((piece) => piece.endsWith("\n")) ? Buffer.from(whole.join(""), "latin1") : undefined;
}

/** Among repeated lines a removal could stand at several places, and two that seem apart may be one and the same. */
function reachOf({ start, end, lines }: Hunk, base: readonly string[]): [number, number] {
  let [up, down] = [0, 0];
  if (lines.length === 0) {
    while (start - up > 0 && base[start - up - 1] === base[end - up - 1]) up++;
    while (end + down < base.length && base[end + down] === base[start + down]) down++;
  }
  const length = end - start;
  return [up >= length ? start - up : start, down >= length ? end + down : end];
}

function isSameHunk(a: Hunk, b: Hunk): boolean {
  return a.start === b.start && a.end === b.end && a.lines.join("") === b.lines.join("");
}
