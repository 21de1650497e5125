import { basename } from "node:path";
import { plural } from "@covey/internal";
import type { Key } from "../terminal/keys.js";
import { Editor } from "./editor.js";

const LONG_PASTE = { characters: 1000, lines: 10 };
const MARK = /\[(?:Pasted|Image) #\d+: [^\]]*\]/g;

/** A field in which a long paste stands as one short mark, until the text is taken. */
export class Draft extends Editor {
  readonly #pastes = new Map<string, string>();

  /** With each paste in its place. */
  get whole(): string {
    return this.text.replace(MARK, (mark) => this.#pastes.get(mark) ?? mark);
  }

  /** Replaces it all by text from elsewhere. Only what is too long to edit here is folded. */
  load(text: string): void {
    this.set(text.length > 10 * LONG_PASTE.characters ? this.#fold(text) : text);
  }

  /** Whether its first character is one that the person cannot see. */
  get startsFolded(): boolean {
    return [...this.#pastes.keys()].some((mark) => this.text.trimStart().startsWith(mark));
  }

  /** The mark stands for the image's path. */
  insertImage(path: string): void {
    const mark = `[Image #${this.#pastes.size + 1}: ${basename(path).replace(/[\]\p{Cc}]/gu, "")}]`;
    this.#pastes.set(mark, path);
    this.insert(`${mark} `);
  }

  override handle(key: Key): boolean {
    const before = this.text.slice(0, this.cursor);
    const mark = key.name === "backspace" && [...this.#pastes.keys()].find((each) => before.endsWith(each));
    if (mark) this.insert("", this.cursor - mark.length);
    else if (key.text !== undefined && isLong(key.text)) this.insert(this.#fold(key.text));
    else return super.handle(key);
    return true;
  }

  #fold(text: string): string {
    const lines = text.trimEnd().split("\n").length;
    const size = lines > 1 ? plural(lines, "line") : plural(text.length, "character");
    const mark = `[Pasted #${this.#pastes.size + 1}: ${size}]`;
    this.#pastes.set(mark, text);
    return mark;
  }
}

function isLong(text: string): boolean {
  return text.length > LONG_PASTE.characters || text.split("\n").length > LONG_PASTE.lines;
}
