import { printable } from "@covey/contracts";
import truncate from "cli-truncate";
import stringWidth from "string-width";

const GAP = "  ";
const MIN_COLUMN = 8;

export function oneLine(text: string): string {
  return printable(text.replace(/\s+/g, " ").trim());
}

/** Measuring is slow, and the lines and marks of a tree are each one column wide, as ASCII is. */
function widthOf(text: string): number {
  return /^[ -~│├└─●✓◐✗■]*$/.test(text) ? text.length : stringWidth(text);
}

/** Fits a line to a width. `truncate` alone keeps a wide character that straddles the cut. */
export function cut(line: string, width: number): string {
  if (widthOf(line) <= width) return line;
  const shown = truncate(line, width);
  return stringWidth(shown) > width ? truncate(line, width - 1) : shown;
}

/** Lines rows up in columns. In a terminal, the widest columns are cut so that no row wraps. */
export function formatTable(rows: readonly (readonly string[])[], width = terminalWidth()): string {
  // Leading spaces are kept: they draw trees.
  const cells = rows.map((row) =>
    row.map((cell) => (/^ */.exec(cell)?.[0] ?? "") + printable(cell.trim().replace(/\s*[\n\t]\s*/g, " "))),
  );
  const widths: number[] = [];
  for (const row of cells)
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, widthOf(cell));

  let excess = widths.reduce((sum, each) => sum + each + GAP.length, -GAP.length) - width;
  for (; excess > 0 && Math.max(...widths) > MIN_COLUMN; excess--) {
    const widest = Math.max(...widths);
    widths[widths.lastIndexOf(widest)] = widest - 1;
  }
  const fit = (cell: string, column: number): string => {
    const room = widths[column] ?? 0;
    const shown = cut(cell, room);
    return shown + " ".repeat(Math.max(0, room - widthOf(shown)));
  };
  return cells.map((row) => row.map(fit).join(GAP).trimEnd()).join("\n");
}

function terminalWidth(): number {
  return (process.stdout.isTTY && process.stdout.columns) || Number.POSITIVE_INFINITY;
}
