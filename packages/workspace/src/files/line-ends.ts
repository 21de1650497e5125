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

/** Replaces every `search` in `text`. Each line that stays keeps its end, and a new line ends as its neighbour does. */
export function replaceKeepingEnds(text: string, search: string, replacement: string): string {
  const ends = lineEndsOf(text);
  const [first = "", ...rest] = withLf(text).split(search);
  const sources = lineSources(search, replacement);
  const searchLines = occurrences(search, "\n").length;
  let line = 0;
  const restored = (kept: string): string => kept.replaceAll("\n", () => ends[line++] ?? "\n");
  const pieces = [restored(first)];
  for (const kept of rest) {
    let index = 0;
    pieces.push(replacement.replaceAll("\n", () => ends[line + (sources[index++] ?? 0)] ?? ends.at(-1) ?? "\n"));
    line += searchLines;
    pieces.push(restored(kept));
  }
  return pieces.join("");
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
  return replaceKeepingEnds(old, withLf(old), content);
}
