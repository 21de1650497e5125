import { type ToolCall, type ToolOutput, textOf, toolInputs } from "@covey/contracts";
import { formatCall, plural } from "@covey/internal";
import { diff } from "../text/diff.js";
import { BOLD, DIM, type Line, oneLineSpan, prefixLines, type Span, type Style, span, truncate } from "../text/line.js";
import { markdown } from "../text/markdown.js";
import { wrap } from "../text/wrap.js";

const FOLDED = { output: 4, diff: 16 };
const TODO_STYLES: Record<string, [string, Style]> = {
  pending: ["[ ] ", {}],
  in_progress: ["[>] ", { color: "cyan", bold: true }],
  completed: ["[x] ", DIM],
};

export interface RenderOptions {
  width: number;
  /** Whether long things are shown whole. */
  expanded: boolean;
  /** Paths inside this folder are shown relative to it. */
  cwd: string;
}

export function callLines(call: ToolCall, output: ToolOutput | undefined, look: RenderOptions): Line[] {
  const mark = !output ? span("○ ", DIM) : markOf(call, output);
  const named =
    call.input.command ?? call.input.skill ?? call.input.task_id ?? formatCall(call).slice(call.name.length);
  const subject = (named || call.name.startsWith("mcp__") ? String(named || JSON.stringify(call.input)) : "").trim();
  const title = [oneLineSpan(call.name, BOLD), span(" ")];
  const shown = subject.replaceAll(`${look.cwd}/`, "");
  const head = look.expanded
    ? wrap([...title, span(shown)], look.width - 2)
    : [truncate([...title, oneLineSpan(shown)], look.width - 2)];
  const body = output ? resultLines(call, output, { ...look, width: look.width - 4 }) : [];
  return [...prefixLines(mark, head), ...prefixLines(span("  └ ", DIM), body)];
}

function markOf({ name }: ToolCall, { isError, content }: ToolOutput): Span {
  if (isError) return span("✗ ", { color: "red" });
  // A landing that left some children out is no error, and no success either.
  if (name === "Land" && /^Left \d/m.test(textOf(content))) return span("◐ ", { color: "yellow" });
  return span("● ", { color: "green" });
}

function resultLines({ name, input }: ToolCall, output: ToolOutput, look: RenderOptions): Line[] {
  const text = textOf(output.content).trimEnd();
  if (name === "Land") return foldedText(text, FOLDED.diff, look, output.isError ? { color: "red" } : {});
  if (output.isError) return foldedText(text, FOLDED.output, look, { color: "red" });
  const change = changeOf(name, input);
  if (change) return fold(diff(change.before, change.after, look.width), FOLDED.diff, look);
  if (name === "TodoWrite") return todoLines(input.todos, look.width);
  if (name === "ExitPlanMode") return markdown(String(input.plan), look.width);
  if (!text) return [[span(output.content.some(({ type }) => type === "image") ? "an image" : "no output", DIM)]];
  if (name === "Read" && !look.expanded) return [[span(plural(text.split("\n").length, "line"), DIM)]];
  return foldedText(text, FOLDED.output, look, DIM);
}

/** The old and the new text of an Edit or a Write. */
export function changeOf(tool: string, input: unknown): { path: string; before: string; after: string } | undefined {
  const edit = tool === "Edit" ? toolInputs.Edit.safeParse(input).data : undefined;
  if (edit) return { path: edit.file_path, before: edit.old_string, after: edit.new_string };
  const write = tool === "Write" ? toolInputs.Write.safeParse(input).data : undefined;
  return write && { path: write.file_path, before: "", after: write.content };
}

export function todoLines(todos: unknown, width: number): Line[] {
  return (toolInputs.TodoWrite.safeParse({ todos }).data?.todos ?? []).map(({ content, status }) => {
    const [mark = "", style] = TODO_STYLES[status] ?? [];
    return truncate([span(mark, style), oneLineSpan(content, style)], width);
  });
}

/** Only what will be shown is wrapped, however long the text is. */
export function foldedText(text: string, most: number, look: RenderOptions, style?: Style): Line[] {
  const start = look.expanded ? text : text.slice(0, (most + 2) * look.width * 2);
  const unwrapped = start.length < text.length ? text.slice(start.length).split("\n").length - 1 : 0;
  return fold(wrap([span(start, style)], look.width), most, look, unwrapped);
}

function fold(lines: Line[], most: number, { expanded, width }: RenderOptions, more = 0): Line[] {
  if (expanded || lines.length + more <= most + 1) return lines;
  const rest = plural(lines.length + more - most, "more line");
  return [...lines.slice(0, most), truncate([span(`… ${rest} (ctrl+o)`, DIM)], width)];
}
