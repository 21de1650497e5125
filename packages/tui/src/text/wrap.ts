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
  for (const { text, style } of spans) {
    for (const piece of text.match(/\n| +|[^\n ]+/g) ?? []) {
      const size = textWidth(piece);
      if (piece === "\n") breakLine();
      else if (used + size <= width) put(piece, style, size);
      else if (!exact && piece.startsWith(" ")) used = width;
      else if (size <= width && !piece.startsWith(" ")) put(piece, style, size);
      else for (const character of graphemes(piece)) put(character, style, textWidth(character));
    }
  }
  return [...lines, line];
}

export function paragraph(text: string, width: number, style?: Style): Line[] {
  return wrap([span(text, style)], width);
}
