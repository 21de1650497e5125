import { structuredPatch } from "diff";
import { DIM, type Line, prefixLines, type Style, span } from "./line.js";
import { wrap } from "./wrap.js";

const CONTEXT = 3;
/** A bound on the search. Texts that differ by more are shown as one removal and one addition. */
const MAX_EDITS = 1000;
const STYLES: Record<string, Style> = { "+": { color: "green" }, "-": { color: "red" } };

/** Each row starts with its sign, so that it reads without colour. */
export function diff(before: string, after: string, width: number): Line[] {
  const ended = (text: string): string =>
    (text === "" || text.endsWith("\n") ? text : `${text}\n`).replaceAll("\r\n", "\n");
  const signed = (sign: string, text: string): string[] =>
    ended(text)
      .split("\n")
      .slice(0, -1)
      .map((line) => sign + line);
  const options = { context: CONTEXT, maxEditLength: MAX_EDITS };
  const patch = structuredPatch("", "", ended(before), ended(after), "", "", options);
  const hunks = patch?.hunks.map(({ lines }) => lines) ?? [[...signed("-", before), ...signed("+", after)]];
  return hunks.flatMap((lines, index) => [
    ...(index > 0 ? [[span("⋮", DIM)]] : []),
    ...lines.flatMap((line) => signedLines(line, width)),
  ]);
}

/** One line of a hunk. */
export function signedLines(line: string, width: number): Line[] {
  const sign = line.charAt(0);
  const style = STYLES[sign] ?? DIM;
  return prefixLines(span(`${sign} `, style), wrap([span(line.slice(1), style)], width - 2, { exact: true }));
}
