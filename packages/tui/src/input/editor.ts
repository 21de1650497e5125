import type { Key } from "../terminal/keys.js";
import { graphemes, span, textWidth } from "../text/line.js";

/** In UTF-16 units. No real grapheme is longer. */
const MAX_GRAPHEME_LENGTH = 64;

export interface EditorLayout {
  /** `start` is the row's offset in the text. */
  rows: { start: number; text: string }[];
  cursor: { row: number; column: number };
}

/** A multi-line text field with the usual shell keys. The cursor is an offset, and moves by whole characters. */
export class Editor {
  text = "";
  cursor = 0;
  #killed = "";
  #width = 80;

  set(text: string): void {
    this.text = text;
    this.cursor = text.length;
  }

  /** Replaces a range, which is the cursor alone unless given. */
  insert(text: string, from = this.cursor, to = this.cursor): void {
    this.text = this.text.slice(0, from) + text + this.text.slice(to);
    this.cursor = from + text.length;
  }

  /** Gives false for a key that is not the field's, such as Up on its first row. */
  handle(key: Key): boolean {
    if (key.text !== undefined) this.insert(key.text);
    else if (key.name === "up" || key.name === "down") return this.#moveRow(key.name === "up" ? -1 : 1);
    else if (["ctrl+j", "alt+enter", "shift+enter"].includes(key.name)) this.insert("\n");
    else if (key.name === "enter" && this.text[this.cursor - 1] === "\\") this.insert("\n", this.cursor - 1);
    else if (key.name === "ctrl+y") this.insert(this.#killed);
    else {
      const [action, target] = BINDINGS[key.name] ?? [];
      if (!target) return false;
      const offset = target(this.text.slice(0, this.cursor), this.text.slice(this.cursor));
      const [from, to] = [this.cursor + Math.min(0, offset), this.cursor + Math.max(0, offset)];
      if (action === "kill") this.#killed = this.text.slice(from, to);
      if (action === "move") this.cursor += offset;
      else this.insert("", from, to);
    }
    return true;
  }

  /** Wraps between words, leaving a column for the cursor. */
  layout(width: number): EditorLayout {
    this.#width = width;
    const starts = [0];
    let [offset, used, wordStart, wordWidth] = [0, 0, 0, 0];
    for (const character of graphemes(this.text)) {
      const size = shownWidth(character);
      if (used + size >= width && used > 0 && character !== "\n") {
        const movesWord = wordWidth < used;
        starts.push(movesWord ? wordStart : offset);
        used = wordWidth = movesWord ? wordWidth : 0;
      }
      offset += character.length;
      used += size;
      wordWidth += size;
      if (/\s/.test(character)) [wordStart, wordWidth] = [offset, 0];
      if (character.endsWith("\n")) {
        starts.push(offset);
        used = 0;
      }
    }
    const rows = starts.map((start, at) => ({
      start,
      text: this.text.slice(start, starts[at + 1]).replace(/\r?\n$/, ""),
    }));
    const row = starts.findLastIndex((start) => start <= this.cursor);
    return { rows, cursor: { row, column: shownWidth(this.text.slice(starts[row], this.cursor)) } };
  }

  #moveRow(step: number): boolean {
    const { rows, cursor } = this.layout(this.#width);
    const row = rows[cursor.row + step];
    if (!row) return false;
    const isWrapped = rows[cursor.row + step + 1]?.start === row.start + row.text.length;
    let room = cursor.column;
    this.cursor = row.start;
    for (const character of graphemes(row.text).slice(0, isWrapped ? -1 : undefined)) {
      room -= shownWidth(character);
      if (room < 0) break;
      this.cursor += character.length;
    }
    return true;
  }
}

function shownWidth(text: string): number {
  return /^[ -~]*$/.test(text) ? text.length : textWidth(span(text).text);
}

/** Gives the offset from the cursor that a key moves or deletes to. */
type Target = (before: string, after: string) => number;

const characterBack: Target = (before) => -(graphemes(before.slice(-MAX_GRAPHEME_LENGTH)).at(-1)?.length ?? 0);
const characterOn: Target = (_, after) => graphemes(after.slice(0, MAX_GRAPHEME_LENGTH))[0]?.length ?? 0;
const wordBack: Target = (before) => before.trimEnd().search(/(?<!\S)\S*$/) - before.length;
const wordOn: Target = (_, after) => /^\s*\S*/.exec(after)?.[0].length ?? 0;
const lineStart: Target = (before) => before.lastIndexOf("\n") + 1 - before.length;
const lineEnd: Target = (_, after) => `${after}\n`.indexOf("\n");

const BINDINGS: Record<string, ["move" | "delete" | "kill", Target]> = {
  left: ["move", characterBack],
  right: ["move", characterOn],
  "ctrl+left": ["move", wordBack],
  "alt+left": ["move", wordBack],
  "alt+b": ["move", wordBack],
  "ctrl+right": ["move", wordOn],
  "alt+right": ["move", wordOn],
  "alt+f": ["move", wordOn],
  home: ["move", lineStart],
  "ctrl+a": ["move", lineStart],
  end: ["move", lineEnd],
  "ctrl+e": ["move", lineEnd],
  backspace: ["delete", characterBack],
  delete: ["delete", characterOn],
  "ctrl+d": ["delete", characterOn],
  "ctrl+w": ["kill", wordBack],
  "alt+backspace": ["kill", wordBack],
  "alt+d": ["kill", wordOn],
  "ctrl+u": ["kill", lineStart],
  "ctrl+k": ["kill", lineEnd],
};
