import { CoveyError, messageOf } from "@covey/contracts";
import type { TableUse } from "./table.js";
import type { BatchItem } from "./template.js";

export type { BatchItem };

/** Far more than a batch's items, since a file may have blank lines and a cell several. */
const MAX_LINES = 2_000_000;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/**
 * Lines of text, JSON Lines or one JSON array. The file's name decides, or else how its text begins. Lines have no
 * fields, so where columns are named they are the rows of a table.
 */
export async function parseItems(text: string, name: string, use: TableUse): Promise<BatchItem[]> {
  if (text.includes("\0"))
    throw new CoveyError(`${name} is not a text file. Save it as CSV, or with one item on each line.`);
  const isJsonLines = /\.(jsonl|ndjson)$/i.test(name);
  const isJson = /\.json$/i.test(name);
  const whole = text.trim();
  const isArray = whole.startsWith("[") && (isJson || isValidJson(whole));
  // In JSON Lines, an array that fits on one line is one item.
  if (isArray && (!isJsonLines || whole.includes("\n"))) return parseJson(whole, name) as BatchItem[];

  const lines = text.split("\n", MAX_LINES + 1).map((line) => line.trim());
  if (lines.length > MAX_LINES)
    throw new CoveyError(`${name} has over ${MAX_LINES} lines, which is too many for a batch. Split it.`);
  if (!isJsonLines && !isJson && !/^\{\s*"/.test(whole))
    return use.columns.length > 0 ? (await import("./table.js")).parseTable(text, name, use) : lines.filter(Boolean);
  return lines.flatMap((line, index) => (line ? [parseJson(line, `${name}:${index + 1}`)] : []));
}

function isValidJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** An id too long for a JavaScript number becomes a string, where it would otherwise be rounded into another id. */
function parseJson(text: string, where: string): BatchItem {
  const isTooLong = (token: string): boolean => /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token));
  try {
    const value = JSON.parse(text);
    if (!/\d{16}/.test(text)) return value;
    return JSON.parse(text.replace(STRING_OR_NUMBER, (token) => (isTooLong(token) ? `"${token}"` : token)));
  } catch (error) {
    throw new CoveyError(
      `${where} is not valid JSON (${messageOf(error)}). Give one JSON value on each line, or one array.`,
    );
  }
}
