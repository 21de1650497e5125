import type { Key } from "../terminal/keys.js";
import { DIM, type Line, span, truncate } from "../text/line.js";

/** Lines that fit the room given, and where the cursor is among them. */
export interface Drawing {
  lines: Line[];
  cursor?: { row: number; column: number };
}

export interface Dialog {
  /** Whether letters mean something to it. */
  readonly takesText: boolean;
  /** Gives false for a key that it has no use for. */
  handle(key: Key): boolean;
  draw(width: number, height: number): Drawing;
}

export interface DialogText {
  title: string | Line;
  body?(width: number): Line[];
}

/** A dialog's body, which scrolls if it is too long, and then says how much is out of sight. */
export class Body {
  readonly #render: DialogText["body"];
  #rendered = { width: 0, lines: [] as Line[] };
  #top = 0;
  /** Zero while it all fits. */
  #page = 0;

  constructor(render: DialogText["body"]) {
    this.#render = render;
  }

  lines(width: number): Line[] {
    if (this.#rendered.width !== width) this.#rendered = { width, lines: this.#render?.(width) ?? [] };
    return this.#rendered.lines;
  }

  handle({ name }: Key): boolean {
    const steps: Record<string, number> = {
      pageup: -this.#page,
      pagedown: this.#page,
      wheelup: -3,
      wheeldown: 3,
      up: -1,
      down: 1,
      home: -this.#top,
      end: this.#rendered.lines.length,
    };
    const step = this.#page > 0 ? steps[name] : undefined;
    this.#top += step ?? 0;
    return step !== undefined;
  }

  draw(width: number, height: number): Line[] {
    const lines = this.lines(width);
    this.#page = lines.length > height ? Math.max(1, height - 1) : 0;
    if (this.#page === 0) return lines;
    this.#top = Math.max(0, Math.min(this.#top, lines.length - this.#page));
    const end = this.#top + this.#page;
    const place = span(`lines ${this.#top + 1}-${end} of ${lines.length}`, { color: "yellow" });
    return [...lines.slice(this.#top, end), truncate([place, span(" · pgup/pgdn", DIM)], width)];
  }
}

/** Where a window of `size` entries starts, to hold `selected` near its middle. */
export function windowStart(selected: number, count: number, size: number): number {
  return Math.max(0, Math.min(selected - Math.floor(size / 2), count - size));
}
