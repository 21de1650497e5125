import type { FileDiff, ShellRun } from "@covey/contracts";
import { plural } from "@covey/internal";
import { asPrinted, type CallBody, type CallView } from "@covey/services";
import { diffLines, hunksOf } from "../text/diff.js";
import { BOLD, DIM, type Line, oneLineSpan, prefixLines, type Style, span, truncate } from "../text/line.js";
import { markdown } from "../text/markdown.js";
import { paragraph, wrap } from "../text/wrap.js";

const FOLDED = { text: 4, report: 16, diff: 30, newFile: 10, output: 6, ownOutput: 30 };
const RED: Style = { color: "red" };
export const SHELL_STYLE: Style = { color: "magenta", bold: true };
const MARKS: Record<CallView["status"], [string, Style]> = {
  running: ["○ ", DIM],
  done: ["● ", { color: "green" }],
  partial: ["◐ ", { color: "yellow" }],
  declined: ["■ ", { color: "yellow" }],
  failed: ["✗ ", RED],
};
const TODO_STYLES: Record<string, [string, Style]> = {
  pending: ["☐ ", {}],
  in_progress: ["▸ ", { color: "cyan", bold: true }],
  completed: ["☑ ", { dimColor: true, strikethrough: true }],
};

export interface RenderOptions {
  width: number;
  /** Whether long things are shown whole. */
  expanded: boolean;
}

/** `printed` is what a running command has written so far. */
export function callLines(view: CallView, look: RenderOptions, printed = ""): Line[] {
  const { title, subject, status, body } = view;
  const diff = body && diffOf(body);
  const counts = diff ? countsOf(diff) : [];
  const head = look.expanded
    ? wrap([oneLineSpan(title, BOLD), span(` ${subject}`), ...counts], look.width - 2)
    : [truncate([oneLineSpan(title, BOLD), span(" "), oneLineSpan(subject), ...counts], look.width - 2)];
  const inner = { ...look, width: look.width - 4 };
  const rest = status === "running" ? latestLines(printed, FOLDED.output, inner) : resultLines(view, diff, inner);
  const notes = (view.notes ?? []).flatMap((note) =>
    prefixLines(span("  · ", DIM), foldedText(note, FOLDED.text, inner, DIM)),
  );
  return [
    ...prefixLines(span(...MARKS[status]), head),
    ...prefixLines(span(diff ? "    " : "  └ ", DIM), rest),
    ...notes,
  ];
}

/** The person's own command. It has no exit code while it runs. */
export function shellLines(
  { command, output, exitCode }: Omit<ShellRun, "exitCode"> & Partial<ShellRun>,
  look: RenderOptions,
): Line[] {
  const inner = { ...look, width: look.width - 4 };
  const text = asPrinted(output);
  const lines =
    exitCode === undefined ? latestLines(text, FOLDED.ownOutput, inner) : outputLines(text, FOLDED.ownOutput, inner);
  if (exitCode !== undefined && exitCode !== 0)
    lines.push([span(exitCode === null ? "stopped" : `exit code ${exitCode}`, RED)]);
  else if (exitCode === 0 && !text) lines.push([span("no output", DIM)]);
  return [
    ...prefixLines(span("❯ ", SHELL_STYLE), paragraph(`!${command}`, look.width - 2, BOLD)),
    ...prefixLines(span("  └ ", DIM), lines),
  ];
}

export function diffOf(body: CallBody): (FileDiff & { isNumbered: boolean }) | undefined {
  if (body.type === "diff") return { ...body.diff, isNumbered: true };
  if (body.type !== "change") return undefined;
  return { path: body.path, hunks: hunksOf(body.before, body.after), isNumbered: body.isWhole };
}

export function countsOf({ hunks }: FileDiff): Line {
  const signs = hunks.flatMap(({ lines }) => lines.map((line) => line.charAt(0)));
  const count = (sign: string, style: Style): Line => {
    const { length } = signs.filter((each) => each === sign);
    return length > 0 ? [span(` ${sign}${length}`, style)] : [];
  };
  return [...count("+", { color: "green" }), ...count("-", RED)];
}

function resultLines(
  { kind, status, summary, body }: CallView,
  diff: ReturnType<typeof diffOf>,
  look: RenderOptions,
): Line[] {
  const style = status === "failed" ? RED : DIM;
  if (summary !== undefined && !(look.expanded && body)) return foldedText(summary, FOLDED.text, look, style);
  if (diff) return foldedDiff(diff, body?.type === "change" && body.isWhole ? FOLDED.newFile : FOLDED.diff, look);
  switch (body?.type) {
    case "todos":
      return todoLines(body.todos, look.width);
    case "markdown":
      // A plan is there to be read whole.
      return fold(markdown(body.text, look.width), kind === "plan" ? Number.POSITIVE_INFINITY : FOLDED.report, look);
    case "output":
      return outputLines(body.text, FOLDED.output, look, DIM);
    case "text":
      return foldedText(body.text, kind === "edit" ? FOLDED.report : FOLDED.text, look, style);
    default:
      return [];
  }
}

/** Only what will be shown is coloured, however long the file is. */
function foldedDiff(diff: FileDiff & { isNumbered: boolean }, most: number, look: RenderOptions): Line[] {
  const sizeOf = (hunks: FileDiff["hunks"]): number => hunks.reduce((sum, { lines }) => sum + lines.length, 0);
  const [first] = diff.hunks;
  const total = sizeOf(diff.hunks);
  if (look.expanded || !first) return diffLines(diff, look.width, diff);
  // Half a hunk may show a line's removal without what replaces it.
  const fitting = diff.hunks.slice(0, most).filter((_, index) => sizeOf(diff.hunks.slice(0, index + 1)) <= most + 1);
  const hunks = fitting.length > 0 ? fitting : [{ ...first, lines: first.lines.slice(0, most) }];
  const rows = diffLines({ ...diff, hunks }, look.width, diff);
  const more = total - sizeOf(hunks) + Math.max(0, rows.length - 2 * most);
  return more > 0 ? [...rows.slice(0, 2 * most), moreLine(more, look.width)] : rows;
}

export function todoLines(todos: readonly { content: string; status: string }[], width: number): Line[] {
  return todos.map(({ content, status }) => {
    const [mark = "", style] = TODO_STYLES[status] ?? [];
    return truncate([span(mark, { ...style, strikethrough: false }), oneLineSpan(content, style)], width);
  });
}

function latestLines(text: string, most: number, { width }: RenderOptions): Line[] {
  return text
    ? text
        .split("\n")
        .slice(-most)
        .map((line) => truncate([span(line.slice(0, 4 * width), DIM)], width))
    : [];
}

/** Tests and builds sum up at their end, so a long output is folded in its middle. */
function outputLines(output: string, most: number, look: RenderOptions, style?: Style): Line[] {
  // As npm's does, it may start with empty lines, which would take the few rows that there are.
  const text = output.replace(/^\n+/, "");
  const lines = text.split("\n");
  if (text === "") return [];
  if (look.expanded || lines.length <= most + 1) return foldedText(text, 2 * most, look, style);
  const rows = (some: string[]): Line[] =>
    some.map((line) => truncate([span(line.slice(0, 4 * look.width), style)], look.width));
  const first = Math.floor(most / 3);
  return [
    ...rows(lines.slice(0, first)),
    moreLine(lines.length - most, look.width),
    ...rows(lines.slice(first - most)),
  ];
}

/** Only what will be shown is wrapped, however long the text is. */
export function foldedText(text: string, most: number, look: RenderOptions, style?: Style): Line[] {
  const start = look.expanded ? text : text.slice(0, (most + 2) * look.width * 2);
  const unwrapped = start.length < text.length ? text.slice(start.length).split("\n").length - 1 : 0;
  return fold(wrap([span(start, style)], look.width), most, look, unwrapped);
}

function fold(lines: Line[], most: number, { expanded, width }: RenderOptions, more = 0): Line[] {
  if (expanded || lines.length + more <= most + 1) return lines;
  return [...lines.slice(0, most), moreLine(lines.length + more - most, width)];
}

function moreLine(count: number, width: number): Line {
  return truncate([span(`… ${plural(count, "more line")} (ctrl+o)`, DIM)], width);
}
