import { Lexer, type Token } from "marked";

// Past these the parser may take seconds or run out of stack, so that part of the text is shown as it is.
const MAX_LENGTH = 200_000;
const MAX_LINE = /^[^\n]{10000}/m;
const MAX_DEPTH = 12;
const MAX_MARKS = 500;

class BoundedLexer extends Lexer {
  #depth = 0;

  override blockTokens<List extends Token[]>(text: string, tokens?: List, isClipped?: boolean): List {
    const list = tokens ?? ([] as Token[] as List);
    if (++this.#depth > MAX_DEPTH) list.push(verbatim(text));
    else super.blockTokens(text, list, isClipped);
    this.#depth--;
    return list;
  }

  override inlineTokens(text: string, tokens: Token[] = []): Token[] {
    if ((text.match(/[*_~[`<]/g)?.length ?? 0) <= MAX_MARKS) return super.inlineTokens(text, tokens);
    tokens.push(verbatim(text));
    return tokens;
  }
}

export function parseMarkdown(text: string): Token[] {
  return text.length > MAX_LENGTH || MAX_LINE.test(text) ? [verbatim(text)] : new BoundedLexer().lex(text);
}

function verbatim(raw: string): Token {
  return { type: "verbatim", raw };
}
