import { DIM, type Line, pad, span, widthOf } from "./line.js";
import { wrap } from "./wrap.js";

const GAP = 2;
const MIN_COLUMN = 8;

/** Columns whose cells wrap. Where even narrow ones do not fit, each row becomes a list of `heading: value`. */
export function table(
  header: readonly Line[],
  rows: readonly (readonly Line[])[],
  width: number,
  align: readonly (string | null)[] = [],
): Line[] {
  const widths = header.map((heading, column) =>
    Math.min(
      width,
      rows.reduce((most, row) => Math.max(most, widthOf(row[column] ?? [])), Math.max(2, widthOf(heading))),
    ),
  );
  let excess = widths.reduce((sum, each) => sum + each + GAP, -GAP) - width;
  for (; excess > 0 && Math.max(...widths) > MIN_COLUMN; excess--) {
    const widest = Math.max(...widths);
    widths[widths.lastIndexOf(widest)] = widest - 1;
  }
  if (excess > 0) {
    const fields = (row: readonly Line[]): Line[] =>
      row.flatMap((cell, column) => wrap([...(header[column] ?? []), span(": "), ...cell], width));
    return rows.flatMap((row, index) => (index > 0 ? [[], ...fields(row)] : fields(row)));
  }

  const linesOf = (row: readonly Line[]): Line[] => {
    const cells = widths.map((room, column) => wrap(row[column] ?? [], room));
    return Array.from({ length: Math.max(...cells.map(({ length }) => length)) }, (_, at) =>
      widths.flatMap((room, column) => {
        const cell = cells[column]?.[at] ?? [];
        const lead = align[column] === "right" ? Math.max(0, room - widthOf(cell)) : 0;
        return [span(" ".repeat((column > 0 ? GAP : 0) + lead)), ...pad(cell, room - lead)];
      }),
    );
  };
  return [header, widths.map((room) => [span("─".repeat(room), DIM)]), ...rows].flatMap(linesOf);
}
