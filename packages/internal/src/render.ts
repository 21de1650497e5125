// A conversation as plain text, for a model that is to read it rather than go on with it.
import { type Message, type ReplyPart, textOf } from "@covey/contracts";

const MAX_CALL_CHARS = 400;
const MAX_RESULT_CHARS = 2000;

export function renderReply(parts: readonly ReplyPart[]): string {
  const calls = parts.flatMap((part) =>
    part.type === "call" ? [`-> ${part.name} ${shorten(JSON.stringify(part.input), MAX_CALL_CHARS)}`] : [],
  );
  return [textOf(parts), ...calls].filter(Boolean).join("\n");
}

export function renderMessages(messages: readonly Message[], maxChars: number): string {
  const rendered = messages.map((message) => {
    if (message.role === "assistant") return `[agent]\n${renderReply(message.parts)}`;
    const results = message.parts.flatMap((part) =>
      part.type === "result"
        ? [`[${part.isError ? "error" : "result"}]\n${shorten(textOf(part.content), MAX_RESULT_CHARS)}`]
        : [],
    );
    return results.length > 0 ? results.join("\n") : `[message]\n${textOf(message.parts)}`;
  });
  return shorten(rendered.join("\n\n"), maxChars);
}

/** Keeps the start and the end. */
function shorten(text: string, maxChars: number): string {
  if (text.length <= maxChars) return text;
  const half = Math.floor(maxChars / 2);
  return `${text.slice(0, half)} […] ${text.slice(-half)}`.toWellFormed();
}

/** Puts text on one line of at most `length` characters, cut between words. */
export function oneLine(text: string, length: number): string {
  const line = text
    .slice(0, length * 4)
    .toWellFormed()
    .replace(/\s+/g, " ")
    .trim();
  if (line.length <= length) return line;
  const space = line.lastIndexOf(" ", length - 1);
  return `${line.slice(0, space > length / 2 ? space : length - 1).toWellFormed()}…`;
}
