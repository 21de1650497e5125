import type { Dialog, Drawing } from "../dialogs/dialog.js";
import type { Frame } from "../terminal/terminal.js";
import type { Line } from "../text/line.js";
import { InputBox, Lines, Panel, Sidebar } from "./panes.js";
import { Region, RowRegion } from "./region.js";

/** Turns lines into a terminal's rows, keeping a region for each named part of the screen. */
export class Canvas {
  readonly #plain = new Map<string, RowRegion>();
  readonly #sidebar = new RowRegion((lines) => <Sidebar lines={lines} isFocused={false} />);
  readonly #focusedSidebar = new RowRegion((lines) => <Sidebar lines={lines} isFocused />);
  readonly #dialog = new Region();
  readonly #input = new Region();

  lines(name: string, lines: readonly Line[], width: number): Frame {
    const region = this.#plain.get(name) ?? new RowRegion((fresh) => <Lines lines={fresh} />);
    this.#plain.set(name, region);
    return { rows: region.rows(lines, width) };
  }

  sidebar(lines: readonly Line[], width: number, height: number, isFocused: boolean): Frame {
    const required = Array.from({ length: height }, (_, row) => lines[row] ?? []);
    return { rows: (isFocused ? this.#focusedSidebar : this.#sidebar).rows(required, width) };
  }

  dialog(dialog: Dialog, color: string, width: number, height: number): Frame {
    const { lines, cursor } = dialog.draw(width - 4, height - 2);
    const rows = this.#dialog.rows(<Panel lines={lines} color={color} />, width);
    return { rows, cursor: cursor && { row: cursor.row + 1, column: cursor.column + 2 } };
  }

  input({ lines, cursor }: Drawing, width: number): Frame {
    const rows = this.#input.rows(<InputBox lines={lines} />, width);
    return { rows, cursor: cursor && { ...cursor, row: cursor.row + 1 } };
  }
}

/** Stacks frames vertically. The first one that has a cursor keeps it. */
export function stack(...parts: readonly (Frame | undefined)[]): Frame {
  const rows: string[] = [];
  let cursor: Frame["cursor"];
  for (const part of parts) {
    cursor ??= part?.cursor && { ...part.cursor, row: part.cursor.row + rows.length };
    rows.push(...(part?.rows ?? []));
  }
  return { rows, cursor };
}

/** Exactly this high: blank rows are added below, or rows are cut above. */
export function fitHeight({ rows, cursor }: Frame, height: number): Frame {
  const cut = Math.max(0, rows.length - height);
  return {
    rows: Array.from({ length: height }, (_, row) => rows[row + cut] ?? ""),
    cursor: cursor && { ...cursor, row: Math.max(0, cursor.row - cut) },
  };
}
