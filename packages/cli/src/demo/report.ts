import { plural } from "@covey/internal";
import { hasTerminal } from "../interactive/with-ui.js";
import { formatTable } from "../table.js";
import type { Exchange } from "./exchanges.js";

const WIDTH = 110;

interface Finding {
  part: string;
  files: number;
  lines: number;
  todos: number;
  kinds: string;
  largest: { lines: number; path: string };
  about: string;
}

/** The survey, from nothing but the children's answers. */
export function report(answers: readonly Exchange[]): string {
  const failed = answers
    .filter(({ isError }) => isError)
    .map(({ input, text }) => `${input.description}: ${text.split("\n")[0]}`);
  const findings = answers
    .filter(({ isError }) => !isError)
    .map(findingOf)
    .filter(({ files, about }) => files > 0 || about);
  const total = (key: "files" | "lines" | "todos"): number => findings.reduce((sum, finding) => sum + finding[key], 0);
  const [largest] = findings.map((finding) => finding.largest).sort((a, b) => b.lines - a.lines);
  if (!largest) return ["There are no text files here to survey.", ...failed].join("\n");

  const rows = findings
    .toSorted((a, b) => b.lines - a.lines)
    .map(({ part, files, lines, todos, kinds, about }) => [
      part,
      ...[files, lines, todos].map((n) => n.toLocaleString("en-US")),
      kinds,
      about,
    ]);
  const table = [["part", "files", "lines", "to-dos", "mostly", "says of itself"], ...rows];
  const width = Math.min(WIDTH, process.stdout.columns || WIDTH);
  return [
    `${plural(total("files"), "text file")} and ${plural(total("lines"), "line")} in ${plural(findings.length, "part")}, with ${plural(total("todos"), "open to-do")}.`,
    `The longest file is ${largest.path}, at ${plural(largest.lines, "line")}.`,
    "",
    hasTerminal(process) ? markdownTable(table) : formatTable(table, width),
    ...failed.map((line) => `Not surveyed: ${line}`),
  ].join("\n");
}

/** For the terminal UI, where the sidebar takes some of the width. */
function markdownTable(table: readonly string[][]): string {
  const columns = process.stdout.columns < 130 ? 3 : 6;
  const line = (cells: readonly string[]): string => `| ${cells.slice(0, columns).join(" | ")} |`;
  const [header = [], ...rows] = table.map((cells) => cells.map((cell) => cell.replace(/[\\|*_`[<]/g, "\\$&")));
  return `${[header, ["-", "-:", "-:", "-:", "-", "-"], ...rows].map(line).join("\n")}\n`;
}

function findingOf({ input, text }: Exchange): Finding {
  const field = (name: string): string => new RegExp(`^${name}: (.*)$`, "m").exec(text)?.[1] ?? "";
  const [lines, ...path] = field("largest").split(" ");
  return {
    part: String(input.description),
    files: Number(field("files")),
    lines: Number(field("lines")),
    todos: Number(field("todos")),
    kinds: field("kinds"),
    largest: { lines: Number(lines), path: path.join(" ") },
    about: field("about"),
  };
}
