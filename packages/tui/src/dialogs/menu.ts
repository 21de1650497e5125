import { Editor } from "../input/editor.js";
import type { Key } from "../terminal/keys.js";
import { ACCENT, BOLD, DIM, type Line, oneLineSpan, pad, prefixLines, span, truncate, widthOf } from "../text/line.js";
import { wrap } from "../text/wrap.js";
import { Body, type Dialog, type DialogText, type Drawing, windowStart } from "./dialog.js";

export interface Option<T> {
  label: string | Line;
  detail?: string;
  value: T;
}

export interface MenuSpec<T> extends DialogText {
  options: readonly Option<T>[];
  /** `search`: typing narrows the list. `several`: Space marks options. Otherwise a digit chooses at once. */
  kind?: "search" | "several";
  initial?: T;
  /** With `search`: what is typed can be the answer too, and is offered last. */
  typed?: { hint: string; answer(text: string): T };
  /** What Esc does, for the hint. */
  escape?: string;
}

const SELECTED_ROWS = 3;
const MOST_OPTIONS = 15;

/** A list to choose from. With no options it is a page to read. */
export class Menu<T> implements Dialog {
  readonly #spec: MenuSpec<T>;
  readonly #done: (chosen: T[]) => void;
  readonly #body: Body;
  readonly #query = new Editor();
  readonly #marked = new Set<Option<T>>();
  #options: readonly Option<T>[];
  #selected: number;

  constructor(spec: MenuSpec<T>, done: (chosen: T[]) => void) {
    this.#spec = spec;
    this.#done = done;
    this.#body = new Body(spec.body);
    this.#options = spec.options;
    this.#selected = Math.max(
      0,
      spec.options.findIndex(({ value }) => value !== undefined && value === spec.initial),
    );
  }

  get takesText(): boolean {
    return this.#spec.kind !== undefined;
  }

  handle(key: Key): boolean {
    const { length } = this.#options;
    const step = key.name === "up" ? length - 1 : key.name === "down" ? 1 : undefined;
    if (key.name === "escape") this.#done([]);
    else if (key.name === "enter") this.#confirm();
    else if (step !== undefined && length > 0) this.#selected = (this.#selected + step) % length;
    else if (this.#body.handle(key)) return true;
    else return this.#spec.kind === "search" ? this.#search(key) : this.#pick(key);
    return true;
  }

  draw(width: number, height: number): Drawing {
    const { title, kind } = this.#spec;
    const head = wrap(typeof title === "string" ? [oneLineSpan(title, BOLD)] : title, width).slice(0, 3);
    const query = [span("Search: ", DIM), oneLineSpan(this.#query.text)];
    const hint =
      this.#query.text === "" && this.#spec.typed ? [oneLineSpan(`or type ${this.#spec.typed.hint}`, DIM)] : [];
    // A few choices need no search, though typing still starts one.
    const isSearched =
      kind === "search" && (this.#spec.options.length > 3 || hint.length > 0 || this.#query.text !== "");
    if (isSearched) head.push(truncate([...query, ...hint], width));
    const room = height - head.length - 1;
    const bodyLength = this.#body.lines(width).length;
    const options = this.#optionLines(width, Math.max(1, room - Math.min(bodyLength, 4)));
    const body = this.#body.draw(width, room - options.length);
    const gap = body.length > 0 && options.length > 0 && body.length + options.length < room ? [[]] : [];
    const cursor = isSearched ? { row: head.length - 1, column: Math.min(widthOf(query), width) } : undefined;
    return { lines: [...head, ...body, ...gap, ...options, truncate([span(this.#hint, DIM)], width)], cursor };
  }

  get #hint(): string {
    const { options, kind, escape: onEscape = "close" } = this.#spec;
    if (this.#options.length === 0 && options.length === 0) return `esc ${onEscape}`;
    const place = `${Math.min(this.#selected + 1, this.#options.length)}/${this.#options.length}`;
    return `↑↓ ${place} · ${kind === "several" ? "space mark · " : ""}enter · esc ${onEscape}`;
  }

  #optionLines(width: number, height: number): Line[] {
    let spare = height - Math.min(this.#options.length, MOST_OPTIONS);
    const linesOf = (option: Option<T>, index: number, labelWidth: number): Line[] => {
      const isSelected = index === this.#selected;
      const label = labelOf(option).map((each) =>
        isSelected ? { ...each, style: { ...ACCENT, ...each.style, bold: true } } : each,
      );
      const detail = option.detail ? [span("  "), oneLineSpan(option.detail, DIM)] : [];
      const line = [...(option.detail ? pad(label, Math.max(labelWidth, widthOf(label))) : label), ...detail];
      const lead = span(`${isSelected ? "❯" : " "} ${this.#marker(option, index)}`, isSelected ? ACCENT : DIM);
      const room = width - lead.text.length;
      // A digit chooses an option unseen, so its label is shown whole if there is room.
      const isWrapped = (isSelected || !option.detail) && this.#spec.kind !== "search";
      const rows = isWrapped ? wrap(line, room) : [line];
      const extra = Math.max(0, Math.min(rows.length - 1, spare, option.detail ? SELECTED_ROWS - 1 : spare));
      spare -= extra;
      if (extra === 0) return prefixLines(lead, [truncate(line, room)]);
      return prefixLines(lead, [...rows.slice(0, extra), truncate(rows.slice(extra).flat(), room)]);
    };
    const size = Math.min(height, MOST_OPTIONS);
    const start = windowStart(this.#selected, this.#options.length, size);
    const shown = this.#options.slice(start, start + size);
    const labelWidth = Math.min(
      Math.floor(width / 2),
      Math.max(...shown.map((each) => (each.detail ? widthOf(labelOf(each)) : 0))),
    );
    return shown.flatMap((option, index) => linesOf(option, start + index, labelWidth));
  }

  #marker(option: Option<T>, index: number): string {
    if (this.#spec.kind === "search") return "";
    return `${index + 1}. ${this.#spec.kind === "several" ? (this.#marked.has(option) ? "[x] " : "[ ] ") : ""}`;
  }

  #confirm(): void {
    const marked = this.#options.filter((option) => this.#marked.has(option));
    const chosen = marked.length > 0 ? marked : this.#options.slice(this.#selected, this.#selected + 1);
    if (chosen.length > 0 || this.#spec.options.length === 0) this.#done(chosen.map(({ value }) => value));
  }

  #pick(key: Key): boolean {
    const isSeveral = this.#spec.kind === "several";
    if (key.name !== "text" || !(/^[1-9]$/.test(key.text) || (isSeveral && key.text === " "))) return false;
    const index = key.text === " " ? this.#selected : Number(key.text) - 1;
    const option = this.#options[index];
    if (!option) return false;
    this.#selected = index;
    if (!isSeveral) this.#confirm();
    else if (!this.#marked.delete(option)) this.#marked.add(option);
    return true;
  }

  #search(key: Key): boolean {
    const leaps: Record<string, number> = { pageup: -10, pagedown: 10, wheelup: -1, wheeldown: 1 };
    const leap = leaps[key.name];
    if (leap) this.#selected = Math.max(0, Math.min(this.#options.length - 1, this.#selected + leap));
    if (leap || !this.#query.handle(key)) return leap !== undefined;
    const words = this.#query.text.toLowerCase().split(/\s+/);
    const found = this.#spec.options.filter((option) => {
      const text = `${labelOf(option)
        .map((each) => each.text)
        .join("")} ${option.detail ?? ""}`.toLowerCase();
      return words.every((word) => text.includes(word));
    });
    // What was typed in full goes before the longer names that start with it.
    const isExact = ({ label }: Option<T>): number => Number(label === this.#query.text.trim());
    this.#options = found.sort((a, b) => isExact(b) - isExact(a));
    const { typed } = this.#spec;
    const text = this.#query.text.trim();
    if (typed && text) this.#options = [...this.#options, { label: `Use "${text}"`, value: typed.answer(text) }];
    this.#selected = 0;
    return true;
  }
}

function labelOf({ label }: Option<unknown>): Line {
  return typeof label === "string" ? [oneLineSpan(label)] : label;
}
