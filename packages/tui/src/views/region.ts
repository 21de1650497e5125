import { isDeepStrictEqual } from "node:util";
import { renderToString } from "ink";
import type { ReactElement } from "react";

/**
 * A part of the screen that Ink lays out by itself, and only when its props have changed.
 * Ink's work grows with the cells that it fills, so a key press should not make it fill the transcript again.
 */
export class Region {
  #last: { element: ReactElement; columns: number; rows: string[] } | undefined;

  rows(element: ReactElement, columns: number): string[] {
    const last = this.#last;
    const isSame = last?.columns === columns && last.element.type === element.type;
    if (isSame && isDeepStrictEqual(last.element.props, element.props)) return last.rows;
    this.#last = { element, columns, rows: renderToString(element, { columns }).split("\n") };
    return this.#last.rows;
  }
}
