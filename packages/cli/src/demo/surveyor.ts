// A child's rules: count lines with Grep, read what the part says about itself, and answer in a few lines.
import { basename, extname } from "node:path";
import type { Call, Exchange, Move } from "./exchanges.js";
import { type Area, areasIn } from "./parts.js";

const EVERY_LINE = "^";
const OPEN_TODO = String.raw`\b(TODO|FIXME)\b`;
const SELF_DESCRIPTIONS = /^(package\.json|Cargo\.toml|pyproject\.toml|readme(\.md|\.txt)?)$/i;

export function surveyPart(brief: string, exchanges: readonly Exchange[]): Move {
  const areas = areasIn(brief);
  if (exchanges.length === 0) return areas.flatMap((area) => [count(area, EVERY_LINE), count(area, OPEN_TODO)]);
  const nextPages = exchanges.flatMap((exchange) => nextPage(exchange, exchanges));
  if (nextPages.length > 0) return nextPages;

  const files = countsOf(exchanges, EVERY_LINE);
  const read = exchanges.find(({ name }) => name === "Read");
  const [source] = areas.length > 1 ? [] : files.filter(([path]) => describes(path, areas[0])).reverse();
  if (source && !read) return [{ name: "Read", input: { file_path: source[0], limit: 60 } }];

  const [largest] = files.toSorted((a, b) => b[1] - a[1]);
  const failed = exchanges.find(({ name, isError }) => name === "Grep" && isError);
  return [
    `files: ${files.length}`,
    `lines: ${sum(files)}`,
    `kinds: ${mainKinds(files)}`,
    `largest: ${largest ? `${largest[1]} ${largest[0]}` : ""}`,
    `todos: ${sum(countsOf(exchanges, OPEN_TODO))}`,
    `about: ${failed ? `not fully searched: ${failed.text.split("\n")[0]}` : read && !read.isError ? about(read.text) : ""}`,
  ].join("\n");
}

function count({ path, shallow }: Area, pattern: string): Call {
  const glob = shallow ? "./*" : "!node_modules";
  return { name: "Grep", input: { pattern, path: `./${path}`, glob, output_mode: "count", head_limit: 0 } };
}

function nextPage({ name, input, text }: Exchange, all: readonly Exchange[]): Call[] {
  const offset = Number(/use offset (\d+)\.\]/.exec(text)?.[1]);
  const next = { ...input, offset };
  const isAsked = all.some((other) => JSON.stringify(other.input) === JSON.stringify(next));
  return name === "Grep" && offset && !isAsked ? [{ name, input: next }] : [];
}

/** Each file in which `pattern` was found, with the number of lines that hold it. */
function countsOf(exchanges: readonly Exchange[], pattern: string): [string, number][] {
  return exchanges
    .filter(({ input, isError }) => input.pattern === pattern && !isError)
    .flatMap(({ text }) => [...text.matchAll(/^(.+):(\d+)$/gm)])
    .map(([, path = "", lines]) => [path, Number(lines)]);
}

function describes(file: string, area: Area | undefined): boolean {
  const name = basename(file);
  return SELF_DESCRIPTIONS.test(name) && (file === `${area?.path}/${name}` || file === name);
}

function sum(counts: readonly [string, number][]): number {
  return counts.reduce((total, [, lines]) => total + lines, 0);
}

function mainKinds(files: readonly [string, number][]): string {
  const lines = new Map<string, number>();
  for (const [path, count] of files) lines.set(extname(path), (lines.get(extname(path)) ?? 0) + count);
  const ranked = [...lines].filter(([kind]) => kind).sort((a, b) => b[1] - a[1]);
  return ranked
    .slice(0, 2)
    .map(([kind]) => kind)
    .join(" ");
}

/** A manifest's description, or a README's first line of prose. */
function about(numbered: string): string {
  const lines = numbered.split("\n").flatMap((line) => /^\s*\d+\t(.*)/.exec(line)?.[1] ?? []);
  const declared = /^\s*"?description"?\s*[:=]\s*"(.*)"/m.exec(lines.join("\n"))?.[1];
  return (declared ?? lines.find((line) => /^\p{L}[^=]*\s\p{L}[^=]*$/u.test(line)) ?? "").slice(0, 120).toWellFormed();
}
