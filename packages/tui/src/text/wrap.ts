import { graphemes, type Line, type Span, type Style, span, textWidth } from "./line.js";

/** Breaks at line ends, and else between words. With `exact`, as for code, the spaces at a break are kept. */
export function wrap(spans: Line, columns: number, { exact = false } = {}): Line[] {
  const width = Math.max(2, columns);
  const lines: Line[] = [];
  let line: Span[] = [];
  let used = 0;
  const breakLine = (): void => {
    lines.push(line);
    line = [];
    used = 0;
  };
  const put = (text: string, style: Style, size: number): void => {
    if (used + size > width) breakLine();
    const last = line.at(-1);
    if (last?.style === style) line[line.length - 1] = { text: last.text + text, style };
    else line.push({ text, style });
    used += size;
  };
  const pieces = spans.flatMap(({ text, style }) =>
    (text.match(/\n| +|[^\n ]+/g) ?? []).map((piece) => ({
      piece,
      style,
      size: textWidth(piece),
      isInk: !/^[\n ]/.test(piece),
    })),
  );
  const wordWidth = (start: number): number => {
    let total = 0;
    for (let at = start; pieces[at]?.isInk; at++) total += pieces[at]?.size ?? 0;
    return total;
  };
  for (const [at, { piece, style, size, isInk }] of pieces.entries()) {
    // A word may be of several styles, as is `code` with a comma after it, and moves down whole.
    const word = isInk && !pieces[at - 1]?.isInk ? wordWidth(at) : 0;
    if (word <= width && used + word > width && word > 0) breakLine();
    if (piece === "\n") breakLine();
    else if (used + size <= width) put(piece, style, size);
    else if (!exact && piece.startsWith(" ")) used = width;
    else if (size <= width && !piece.startsWith(" ")) put(piece, style, size);
    else for (const character of graphemes(piece)) put(character, style, textWidth(character));
  }
  return [...lines, line];
}

export function paragraph(text: string, width: number, style?: Style): Line[] {
  return wrap([span(text, style)], width);
}
