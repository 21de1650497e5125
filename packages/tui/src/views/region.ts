// Ink's work grows with the cells that it fills, so each part of the screen is laid out by itself, and only if it changed.
import { isDeepStrictEqual } from "node:util";
import { renderToString } from "ink";
import type { ReactElement } from "react";
import type { Line } from "../text/line.js";

/** A part that is laid out whole, such as a framed dialog. */
export class Region {
  #last: { element: ReactElement; columns: number; rows: string[] } | undefined;

  rows(element: ReactElement, columns: number): string[] {
    const last = this.#last;
    if (last?.columns === columns && isDeepStrictEqual(last.element.props, element.props)) return last.rows;
    this.#last = { element, columns, rows: renderToString(element, { columns }).split("\n") };
    return this.#last.rows;
  }
}

/** A part with a row for each line. Only the lines that its last frame lacked are laid out, so scrolling is cheap. */
export class RowRegion {
  readonly #view: (lines: readonly Line[]) => ReactElement;
  #rows = new Map<string, string>();

  constructor(view: (lines: readonly Line[]) => ReactElement) {
    this.#view = view;
  }

  rows(lines: readonly Line[], columns: number): string[] {
    const keyed = lines.map((line) => ({ line, key: JSON.stringify([columns, line]) }));
    const fresh = keyed.filter(({ key }) => !this.#rows.has(key));
    if (fresh.length > 0) {
      const rows = renderToString(this.#view(fresh.map(({ line }) => line)), { columns }).split("\n");
      for (const [at, { key }] of fresh.entries()) this.#rows.set(key, rows[at] ?? "");
    }
    this.#rows = new Map(keyed.map(({ key }) => [key, this.#rows.get(key) ?? ""]));
    return keyed.map(({ key }) => this.#rows.get(key) ?? "");
  }
}
