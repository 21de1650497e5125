// The syntax of Gemini CLI's commands. Nothing of the Markdown commands' syntax applies in them.
import type { Skill } from "@covey/contracts";

type Piece = { text: string } | { command: string } | { file: string };

export const GEMINI_ARGUMENTS = /\{\{args\}\}/g;

export function isGeminiCommand({ path }: Skill): boolean {
  return /\.toml$/i.test(path ?? "");
}

/** `!{command}` and `@{path}` end at the brace that matches. One that is never closed is text. */
export function geminiPieces(body: string): Piece[] {
  const pieces: Piece[] = [];
  let from = 0;
  for (const { 0: opening, index } of body.matchAll(/[!@]\{/g)) {
    if (index < from) continue;
    const end = closingBrace(body, index + 2);
    if (end < 0) break;
    const inner = body.slice(index + 2, end).trim();
    pieces.push({ text: body.slice(from, index) }, opening === "!{" ? { command: inner } : { file: inner });
    from = end + 1;
  }
  return [...pieces, { text: body.slice(from) }];
}

function closingBrace(text: string, start: number): number {
  for (let at = start, depth = 1; at < text.length; at++) {
    if (text[at] === "{") depth++;
    else if (text[at] === "}" && --depth === 0) return at;
  }
  return -1;
}
