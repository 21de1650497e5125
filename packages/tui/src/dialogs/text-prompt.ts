import { Draft } from "../input/draft.js";
import { Editor } from "../input/editor.js";
import type { Key } from "../terminal/keys.js";
import { ACCENT, BOLD, DIM, oneLineSpan, prefixLines, span, truncate } from "../text/line.js";
import { paragraph } from "../text/wrap.js";
import { type Dialog, type DialogText, type Drawing, windowStart } from "./dialog.js";

export interface PromptSpec extends DialogText {
  /** Shown while the field is empty. */
  placeholder?: string;
  initial?: string;
  /** Shows a dot for each character. */
  secret?: boolean;
  /** Why the last answer was not taken. */
  fault?: string;
}

/** A question that is answered by typing. */
export class TextPrompt implements Dialog {
  readonly takesText = true;
  readonly #spec: PromptSpec;
  readonly #done: (text: string | undefined) => void;
  readonly #draft = new Draft();

  constructor(spec: PromptSpec, done: (text: string | undefined) => void) {
    this.#spec = spec;
    this.#done = done;
    this.#draft.load(spec.initial ?? "");
  }

  handle(key: Key): boolean {
    if (this.#draft.handle(key)) return true;
    if (key.name !== "enter" && key.name !== "escape") return false;
    this.#done(key.name === "enter" ? this.#draft.whole.trim() : undefined);
    return true;
  }

  draw(width: number, height: number): Drawing {
    const { title, placeholder = "", fault, secret } = this.#spec;
    const faults = fault ? paragraph(fault, width, { color: "red" }).slice(0, 5) : [];
    const body = (this.#spec.body?.(width) ?? []).slice(0, Math.max(0, height - 3 - faults.length));
    const head = [truncate(typeof title === "string" ? [oneLineSpan(title, BOLD)] : title, width), ...body, ...faults];
    const { lines, cursor } = drawField(
      secret ? masked(this.#draft) : this.#draft,
      placeholder,
      width,
      height - head.length - 1,
    );
    return {
      lines: [...head, ...lines, truncate([span("enter accept · esc cancel", DIM)], width)],
      cursor: { ...cursor, row: cursor.row + head.length },
    };
  }
}

function masked({ text, cursor }: Editor): Editor {
  return Object.assign(new Editor(), { text: "•".repeat(text.length), cursor });
}

/** The rows of a field that lie around its cursor. */
export function drawField(
  editor: Editor,
  placeholder: string,
  width: number,
  height: number,
  style = ACCENT,
): Required<Drawing> {
  const { rows, cursor } = editor.layout(width - 2);
  const size = Math.max(1, height);
  const start = windowStart(cursor.row, rows.length, size);
  const lines = rows.slice(start, start + size).map(({ text }) => [editor.text ? span(text) : span(placeholder, DIM)]);
  return {
    lines: prefixLines(
      span(start === 0 ? "❯ " : "↑ ", style),
      lines.map((line) => truncate(line, width - 2)),
    ),
    cursor: { row: cursor.row - start, column: cursor.column + 2 },
  };
}
