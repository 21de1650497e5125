import stringWidth from "string-width";
import { cut, oneLine } from "../table.js";

const MIN_ROOM = 12;
const PIPED_ROOM = 100;

/** Cuts the last column to the room that the others leave, or drops it, so that names, which people copy, stay whole. */
export function withSummaries(rows: readonly (readonly string[])[]): (readonly string[])[] {
  const widthOf = (at: number): number => rows.reduce((most, row) => Math.max(most, stringWidth(row[at] ?? "")), 0);
  const others = (rows[0] ?? []).slice(0, -1).reduce((sum, _, at) => sum + widthOf(at) + 2, 0);
  const room = process.stdout.isTTY && process.stdout.columns ? process.stdout.columns - others : PIPED_ROOM;
  const last = (rows[0]?.length ?? 0) - 1;
  if (last < 2) return [...rows];
  if (room < MIN_ROOM && room < widthOf(last)) return withSummaries(rows.map((row) => row.slice(0, -1)));
  return rows.map((row) => [...row.slice(0, -1), cut(oneLine(row[last] ?? "").slice(0, 1000), room)]);
}
