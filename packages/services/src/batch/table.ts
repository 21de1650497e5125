// CSV and TSV, as spreadsheets save them. The columns that the prompt names show which row is the header.
import { CoveyError, cutToBytes, messageOf } from "@covey/contracts";
import { parse } from "csv-parse/sync";
import { keysNamed } from "./template.js";

const DELIMITERS = ["\t", ",", ";", "|"];
const MAX_TITLE_ROWS = 50;
/** Excel's way to name the delimiter. */
const DELIMITER_LINE = /^"?sep=(.)"?\n/i;
/** As it is copied from a chat or a README. */
const FENCED = /^```\w*\n(.*)```\s*$/s;
const TOTAL = /^((grand |sub-?)?totals?|sum|summe|gesamt|итого|合計|合计):?$/i;

interface Row {
  cells: string[];
  /** The line on which it ends. */
  line: number;
}

export interface TableUse {
  /** Those that the prompt and the terms name. */
  columns: readonly string[];
  onSkipped?(message: string): void;
}

/** One item for each row below the header, with the header's names as its fields. */
export function parseTable(whole: string, name: string, { columns, onSkipped }: TableUse): Record<string, string>[] {
  const declared = DELIMITER_LINE.exec(whole)?.[1];
  const text = whole.replace(DELIMITER_LINE, "\n").replace(FENCED, "\n$1");
  const starts = (declared ? [declared] : DELIMITERS).map((delimiter) => {
    const rows = rowsOf(text, delimiter, { to: MAX_TITLE_ROWS, skip_records_with_error: true });
    return { delimiter, rows, header: headerIn(rows, columns) };
  });
  // A single column fits any delimiter, so the one that cuts its rows least is taken.
  const cutRows = ({ rows, header }: (typeof starts)[number]): number =>
    rows.filter(({ cells }) => cells.length > (header?.cells.length ?? 0)).length;
  const [{ delimiter = "", header = undefined } = {}] = starts.toSorted(
    (a, b) => width(b.header) - width(a.header) || cutRows(a) - cutRows(b),
  );
  if (!header)
    throw noHeader(
      name,
      columns,
      starts.map(({ rows }) => rows),
    );

  const twice = columns.find((column) => keysNamed(header.cells, column).length > 1);
  if (twice) throw new CoveyError(`${name}:${header.line} has more than one column named ${twice}. Rename one.`);
  const named = columns.flatMap((column) => keysNamed(header.cells, column));
  const skipped: number[] = [];
  const items = allRows(text, delimiter, name).flatMap((row, at, { length }) => {
    if (row.line <= header.line || row.cells.join("\0") === header.cells.join("\0")) return [];
    const item = itemOf(row, header, name);
    const isTotal = at === length - 1 && width(row) < width(header) && TOTAL.test(row.cells.find(Boolean) ?? "");
    if (!isTotal && named.some((column) => item[column])) return [item];
    skipped.push(row.line);
    return [];
  });
  if (skipped.length > 0) {
    const lines = `${skipped.length > 1 ? "lines" : "line"} ${skipped.slice(0, 10).join(", ")}${skipped.length > 10 ? " and more" : ""}`;
    onSkipped?.(`${name}: no child is started for ${lines}: a total, or a row with no ${named.join(" or ")}.`);
  }
  return items;
}

function rowsOf(text: string, delimiter: string, more: { to?: number; skip_records_with_error?: boolean } = {}): Row[] {
  const rows: Row[] = [];
  parse(text, {
    ...more,
    delimiter,
    ltrim: true,
    relax_quotes: true,
    relax_column_count: true,
    on_record(record: string[], { lines }) {
      const cells = record.map((cell) => cell.trim());
      if (cells.some(Boolean)) rows.push({ cells, line: lines });
      return record;
    },
  });
  return rows;
}

function allRows(text: string, delimiter: string, name: string): Row[] {
  try {
    return rowsOf(text, delimiter);
  } catch (error) {
    const last = rowsOf(text, delimiter, { skip_records_with_error: true }).at(-1)?.line ?? 0;
    throw new CoveyError(
      `${name} cannot be read after line ${last} (${messageOf(error)}). Close the quote, or write it as "" inside a quoted cell.`,
    );
  }
}

function width(row: Row | undefined): number {
  return row?.cells.filter(Boolean).length ?? 0;
}

/** A title may be the same word as a column, but stands alone in its row. */
function headerIn(rows: readonly Row[], columns: readonly string[]): Row | undefined {
  const naming = rows.filter(({ cells }) => columns.every((column) => keysNamed(cells, column).length > 0));
  return naming.find((row) => width(row) > 1) ?? naming[0];
}

function itemOf({ cells, line }: Row, header: Row, name: string): Record<string, string> {
  if (cells.slice(header.cells.length).some(Boolean)) {
    throw new CoveyError(
      `${name}:${line} has ${cells.length} cells, and the header has ${header.cells.length}. Put quotes around a cell that holds the delimiter.`,
    );
  }
  return Object.fromEntries(header.cells.flatMap((column, at) => (column ? [[column, cells[at] ?? ""]] : [])));
}

function noHeader(name: string, columns: readonly string[], readings: readonly Row[][]): CoveyError {
  const [likely] = readings.flatMap((rows) => rows.slice(0, 10)).sort((a, b) => width(b) - width(a));
  if (!likely) return new CoveyError(`${name} holds no items. Put one on each line.`);
  const missing = columns.filter((column) => keysNamed(likely.cells, column).length === 0);
  return new CoveyError(
    `The prompt uses ${missing.map((column) => `{item.${column}}`).join(" and ")}, but ${name} has no such column. Its line ${likely.line} has: ${cutToBytes(likely.cells.filter(Boolean).join(", "), 300)}. Name a column of its header, or use {item} for a whole line.`,
  );
}
