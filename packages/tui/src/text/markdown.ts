import type { MarkedToken, Token, Tokens } from "marked";
import { highlight } from "./highlight.js";
import { ACCENT, BOLD, DIM, type Line, prefixLines, type Span, type Style, span } from "./line.js";
import { parseMarkdown } from "./parse-markdown.js";
import { table } from "./table.js";
import { paragraph, wrap } from "./wrap.js";

const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', nbsp: " ", "#39": "'" };

export function markdown(text: string, width: number): Line[] {
  return blocks(parseMarkdown(text), width);
}

/** Renders a text that only grows. Blocks that can no longer change are rendered once. */
export class GrowingMarkdown {
  #settled = { text: "", width: 0, lines: [] as Line[] };

  lines(whole: string, width: number): Line[] {
    const text = whole.replace(/\r\n?/g, "\n");
    if (width !== this.#settled.width || !text.startsWith(this.#settled.text)) {
      this.#settled = { text: "", width, lines: [] };
    }
    const settled = this.#settled;
    const tokens = parseMarkdown(text.slice(settled.text.length));
    // The last block may yet join the one before it, as a list's next item does.
    const open = tokens.filter(({ type }) => type !== "space").at(-2);
    const done = tokens.slice(0, open ? tokens.indexOf(open) : 0);
    const source = done.map(({ raw }) => raw).join("");
    if (!text.startsWith(source, settled.text.length)) return apart([settled.lines, blocks(tokens, width)]);
    settled.text += source;
    settled.lines = apart([settled.lines, blocks(done, width)]);
    return apart([settled.lines, blocks(tokens.slice(done.length), width)]);
  }
}

function apart(groups: readonly (readonly Line[])[]): Line[] {
  return groups.filter((lines) => lines.length > 0).flatMap((lines, index) => (index > 0 ? [[], ...lines] : lines));
}

function blocks(tokens: readonly Token[], width: number): Line[] {
  return apart(tokens.map((token) => block(token as MarkedToken, width)));
}

function block(token: MarkedToken, width: number): Line[] {
  switch (token.type) {
    case "space":
    case "def":
      return [];
    case "heading":
      return wrap(inline(token.tokens, { ...BOLD, ...(token.depth < 3 && ACCENT) }), width);
    case "paragraph":
    case "text":
      return wrap(inline(token.tokens ?? [token], {}), width);
    case "code":
      return prefixLines(
        span("  "),
        wrap(highlight(token.text, token.lang?.split(/\s/)[0]), width - 2, { exact: true }),
      );
    case "blockquote":
      return prefixLines(span("│ ", DIM), blocks(token.tokens, width - 2), span("│ ", DIM));
    case "list":
      return token.items.flatMap((item, index) => listItem(item, token.ordered && Number(token.start) + index, width));
    case "table": {
      const header = token.header.map((cell) => inline(cell.tokens, BOLD));
      return table(
        header,
        token.rows.map((row) => row.map((cell) => inline(cell.tokens, {}))),
        width,
        token.align,
      );
    }
    case "hr":
      return [[span("─".repeat(Math.max(1, width)), DIM)]];
    default:
      return paragraph(token.raw.trimEnd(), width);
  }
}

function listItem(item: Tokens.ListItem, number: number | false, width: number): Line[] {
  const marker = `${number === false ? "-" : `${number}.`} ${item.task ? (item.checked ? "[x] " : "[ ] ") : ""}`;
  const lines = item.tokens.flatMap((token) => block(token as MarkedToken, width - marker.length));
  return prefixLines(span(marker, DIM), lines.length > 0 ? lines : [[]]);
}

function inline(tokens: readonly Token[], style: Style): Span[] {
  return (tokens as readonly MarkedToken[]).flatMap((token) => {
    switch (token.type) {
      case "strong":
        return inline(token.tokens, { ...style, bold: true });
      case "em":
        return inline(token.tokens, { ...style, italic: true });
      case "del":
        return inline(token.tokens, { ...style, strikethrough: true });
      case "codespan":
        return [span(token.text, { ...style, ...ACCENT })];
      case "br":
        return [span("\n")];
      case "link":
      case "image": {
        // The address is always shown, so that a label cannot hide it.
        const address = token.text === token.href ? [] : [span(` (${token.href})`, DIM)];
        return [...inline(token.tokens, { ...style, underline: true }), ...address];
      }
      case "escape":
        return [span(token.text, style)];
      case "text":
        return [
          span(
            token.text.replace(
              /&(#?\w+);/g,
              (whole, name) => (Object.hasOwn(ENTITIES, name) && ENTITIES[name]) || whole,
            ),
            style,
          ),
        ];
      default:
        return [span(token.raw, style)];
    }
  });
}
