// A tool call and its result, as an editor shows them.
import { relative, resolve } from "node:path";
import { stripVTControlCharacters } from "node:util";
import type { ContentBlock, ToolCall as ShownCall, ToolCallContent, ToolKind } from "@agentclientprotocol/sdk";
import { type Block, type Display, type FileDiff, type ToolCall, type ToolOutput, textOf } from "@covey/contracts";
import { isWithin, oneLine } from "@covey/internal";
import { fenced } from "./markdown.js";

const TITLE_LENGTH = 200;
const SUBJECTS = ["command", "pattern", "url", "query", "description", "skill", "name", "to", "task_id"];
const KINDS: Readonly<Record<string, ToolKind>> = {
  Read: "read",
  Write: "edit",
  Edit: "edit",
  NotebookEdit: "edit",
  Land: "edit",
  Glob: "search",
  Grep: "search",
  Bash: "execute",
  WebFetch: "fetch",
  WebSearch: "fetch",
  Agent: "think",
  TodoWrite: "think",
  ExitPlanMode: "switch_mode",
};

type Call = Pick<ToolCall, "name" | "input">;

/** `cwd` is the folder of the agent that makes the call. */
export function describeCall(call: Call, cwd: string): Omit<ShownCall, "toolCallId"> {
  const { name, input } = call;
  const path = pathOf(call, cwd);
  const line = name === "Read" && Number.isInteger(input.offset) && Number(input.offset) > 0 && Number(input.offset);
  return {
    name,
    title: titleOf(call, cwd),
    kind: Object.hasOwn(KINDS, name) ? KINDS[name] : "other",
    rawInput: input,
    ...(path && { locations: [{ path, ...(line && { line }) }] }),
  };
}

export function titleOf(call: Call, cwd: string): string {
  const { name, input } = call;
  const path = pathOf(call, cwd);
  const subject = path
    ? isWithin(path, cwd)
      ? relative(cwd, path)
      : path
    : SUBJECTS.map((key) => input[key]).find((value) => typeof value === "string");
  // A command is what the person approves, so it is never cut.
  if (name === "Bash" && subject) return subject;
  if (name === "TodoWrite") return "Update the to-do list";
  const server = /^mcp__(.+?)__(.+)$/.exec(name);
  const label = server ? `${server[1]}: ${server[2]}` : name === "Agent" ? (input.subagent_type ?? name) : name;
  return oneLine([label, subject].filter(Boolean).join(name === "Agent" ? ": " : " "), TITLE_LENGTH);
}

function pathOf({ input }: Call, cwd: string): string | undefined {
  const path = input.file_path ?? input.notebook_path;
  return typeof path === "string" && path ? resolve(cwd, path) : undefined;
}

export function resultOf(
  { content, isError, display }: ToolOutput,
  cwd: string,
): Pick<ShownCall, "status" | "content" | "locations"> {
  const status = isError ? "failed" : "completed";
  const { diff, text = textOf(content) } = display ?? {};
  if (diff) {
    const locations = [{ path: resolve(cwd, diff.path), line: firstChangedLine(diff) }];
    return { status, content: displayed(display, cwd), locations };
  }
  const images = content.filter(({ type }) => type === "image");
  const shown = images.map((image) => ({ type: "content" as const, content: blockOf(image) }));
  return { status, content: [...(text.trim() ? [verbatim(text)] : []), ...shown] };
}

/** Each hunk is a diff of its own, since Covey does not store the whole of a file's two versions. */
export function displayed(display: Display | undefined, cwd: string): ToolCallContent[] {
  const { path = "", hunks = [] } = display?.diff ?? {};
  return hunks.map(({ oldStart, lines }) => {
    const side = (sign: string): string =>
      lines.flatMap((line) => (line[0] === sign || line[0] === " " ? `${line.slice(1)}\n` : [])).join("");
    const oldText = side("-");
    const isNew = oldText === "" && oldStart <= 1;
    return { type: "diff", path: resolve(cwd, path), oldText: isNew ? null : oldText, newText: side("+") };
  });
}

function firstChangedLine({ hunks: [first] }: FileDiff): number {
  const context = first?.lines.findIndex((line) => !line.startsWith(" ")) ?? 0;
  return Math.max(1, (first?.newStart ?? 1) + Math.max(0, context));
}

export function prose(text: string): ToolCallContent {
  return { type: "content", content: { type: "text", text } };
}

export function verbatim(text: string): ToolCallContent {
  return prose(fenced(stripVTControlCharacters(text)));
}

export function blockOf(block: Block): ContentBlock {
  return block.type === "text" ? block : { type: "image", mimeType: block.mediaType, data: block.data };
}
