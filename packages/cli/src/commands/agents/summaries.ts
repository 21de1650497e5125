import truncate from "cli-truncate";
import stringWidth from "string-width";
import { oneLine } from "../../table.js";

/** Cuts each row's last cell to the room that the others leave, so that names, which people copy, stay whole. */
export function withSummaries(rows: readonly string[][]): string[][] {
  const widths = (rows[0] ?? [])
    .slice(0, -1)
    .map((_, at) => rows.reduce((most, row) => Math.max(most, stringWidth(row[at] ?? "")), 0));
  const room = process.stdout.isTTY ? process.stdout.columns - widths.reduce((sum, width) => sum + width + 2, 0) : 80;
  return rows.map((row) => [
    ...row.slice(0, -1),
    ...(room < 12 ? [] : [truncate(oneLine(row.at(-1) ?? "").slice(0, 1000), room)]),
  ]);
}
