import { type Block, messageOf } from "@covey/contracts";
import { readInput } from "@covey/services";
import type { Key } from "../terminal/keys.js";
import { type CommandHint, completable, type Suggestion, suggestCommands, suggestFiles } from "./completion.js";
import { Draft } from "./draft.js";
import type { History } from "./history.js";
import { type Folders, pastedImagePaths, readImage } from "./images.js";

interface Sources {
  history: History;
  commands(): readonly CommandHint[];
  files(): Promise<string[]>;
  folders: Folders;
  /** With `isPasted`, it starts with a folded paste, so it is no command whatever that holds. */
  submit(text: string, isPasted: boolean): void;
  warn(text: string): void;
  changed(): void;
}

/** The main input: a draft with history and completion. */
export class Composer {
  readonly draft = new Draft();
  suggestions: readonly Suggestion[] = [];
  selected = 0;
  readonly #sources: Sources;
  /** By path, the images that were pasted in this session. */
  readonly #images = new Map<string, Block>();
  #word: string | undefined;
  #files: string[] = [];

  constructor(sources: Sources) {
    this.#sources = sources;
  }

  get isEmpty(): boolean {
    return this.draft.text === "";
  }

  get isShellCommand(): boolean {
    return readInput(this.draft.text, []).kind === "shell";
  }

  /** The pasted images whose paths a text holds, each as it is now if it is still there. */
  imagesIn(text: string): Block[] {
    const named = [...this.#images].filter(([path]) => text.includes(path));
    return named
      .sort(([a], [b]) => text.indexOf(a) - text.indexOf(b))
      .map(([path, pasted]) => {
        try {
          return readImage(path);
        } catch {
          return pasted;
        }
      });
  }

  /** Empties it, keeping what it held in the history. */
  take(): string {
    const text = this.draft.whole.trim();
    if (text) this.#sources.history.add(text);
    this.load("");
    return text;
  }

  load(text: string): void {
    this.draft.load(text);
    this.#close();
  }

  /** Gives false for a key that means nothing here. */
  handle(key: Key): boolean {
    if (this.#handleSuggestions(key) || this.#attachImages(key)) return true;
    if (this.draft.handle(key)) this.#suggest();
    else if (key.name === "enter") this.#submit();
    else if (key.name === "up" || key.name === "down") {
      const entry = this.#sources.history.step(key.name, this.draft.whole);
      if (entry !== undefined) this.load(entry);
    } else return false;
    return true;
  }

  #handleSuggestions({ name }: Key): boolean {
    const chosen = this.suggestions[this.selected];
    const { length } = this.suggestions;
    if (!chosen || this.#word === undefined) return false;
    if (name === "up" || name === "down") this.selected = (this.selected + (name === "up" ? length - 1 : 1)) % length;
    else if (name === "escape") this.#close();
    else if (name === "tab" || name === "enter") {
      const isWhole = chosen.text.trim() === this.#word || chosen.text.startsWith("/");
      this.draft.insert(chosen.text, this.draft.cursor - this.#word.length);
      if (name === "enter" && isWhole) this.#submit();
      else this.#suggest();
    } else return false;
    return true;
  }

  /** Some terminals type the path of a dropped file, all at once, and do not paste it. */
  #attachImages({ text }: Key): boolean {
    const isPath = text && text.length > 1 && !this.isShellCommand && !this.draft.text.endsWith("@");
    const paths = isPath ? pastedImagePaths(text, this.#sources.folders) : [];
    try {
      for (const path of paths) this.#images.set(path, readImage(path));
    } catch (error) {
      this.#sources.warn(`${messageOf(error)} Only its path will be sent.`);
      return false;
    }
    for (const path of paths) this.draft.insertImage(path);
    return paths.length > 0;
  }

  #submit(): void {
    const { startsFolded } = this.draft;
    const text = this.take();
    if (text) this.#sources.submit(text, startsFolded);
  }

  #suggest(): void {
    const word = completable(this.draft.text.slice(0, this.draft.cursor));
    if (word?.startsWith("@") && !this.#word?.startsWith("@")) this.#listFiles();
    this.#word = word;
    this.selected = 0;
    if (word === undefined) this.suggestions = [];
    else if (word.startsWith("@")) this.suggestions = suggestFiles(word, this.#files);
    else this.suggestions = suggestCommands(word, this.#sources.commands());
  }

  /** Lists files again for each `@`, since agents add files. The previous list is used until then. */
  async #listFiles(): Promise<void> {
    this.#files = await this.#sources.files();
    if (this.#word?.startsWith("@") && this.selected === 0) this.#suggest();
    this.#sources.changed();
  }

  #close(): void {
    this.suggestions = [];
    this.#word = undefined;
  }
}
