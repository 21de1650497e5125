// Models see and write `\n` alone. These functions apply their changes to text with any line ends, even mixed ones.

/** A lone CR ends a line only in a file that has no LF. */
export function endsLinesWithCr(text: string): boolean {
  return !text.includes("\n") && text.includes("\r");
}

export function withLf(text: string): string {
  return endsLinesWithCr(text) ? text.replaceAll("\r", "\n") : text.replaceAll("\r\n", "\n");
}

function lineEndsOf(text: string): string[] {
  return text.match(endsLinesWithCr(text) ? /\r/g : /\r?\n/g) ?? [];
}

/** Where `search` starts in `text`, without overlaps. */
export function occurrences(text: string, search: string): number[] {
  const starts: number[] = [];
  for (let at = text.indexOf(search); at >= 0; at = text.indexOf(search, at + search.length)) starts.push(at);
  return starts;
}

/** New text for a part of what `withLf` gives. */
export interface Replacement {
  start: number;
  end: number;
  text: string;
}

/** Makes replacements that are in order. Each line that stays keeps its end, and a new line ends as its neighbour does. */
export function spliceKeepingEnds(text: string, replacements: readonly Replacement[]): string {
  const ends = lineEndsOf(text);
  const plain = withLf(text);
  let [line, from] = [0, 0];
  const restored = (kept: string): string => kept.replaceAll("\n", () => ends[line++] ?? "\n");
  const pieces: string[] = [];
  for (const replacement of replacements) {
    pieces.push(restored(plain.slice(from, replacement.start)));
    const old = plain.slice(replacement.start, replacement.end);
    const sources = lineSources(old, replacement.text);
    let index = 0;
    pieces.push(replacement.text.replaceAll("\n", () => ends[line + (sources[index++] ?? 0)] ?? ends.at(-1) ?? "\n"));
    line += occurrences(old, "\n").length;
    from = replacement.end;
  }
  return pieces.join("") + restored(plain.slice(from));
}

/**
 * For each line of `after`, the index of the line in `before` whose line end it gets: an equal line if there is one,
 * else the line at the same position.
 */
function lineSources(before: string, after: string): number[] {
  const old = before.split("\n").slice(0, -1);
  const firstPlaces = new Map(old.map((line, index) => [line, index] as const).reverse());
  let next = 0;
  return after
    .split("\n")
    .slice(0, -1)
    .map((line) => {
      const source = old[next] === line ? next : (firstPlaces.get(line) ?? Math.min(next, Math.max(0, old.length - 1)));
      next = source + 1;
      return source;
    });
}

/** Gives a whole new `content` the line ends of the text that it replaces, unless it brings its own. */
export function withEndsOf(old: string, content: string): string {
  if (!old.includes("\r") || content.includes("\r")) return content;
  return spliceKeepingEnds(old, [{ start: 0, end: withLf(old).length, text: content }]);
}
