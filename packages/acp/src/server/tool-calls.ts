// A tool call and its result, as an editor shows them.
import { resolve } from "node:path";
import type { ContentBlock, ToolCall as ShownCall, ToolCallContent, ToolKind } from "@agentclientprotocol/sdk";
import { type Block, type FileDiff, type ToolCall, type ToolOutput, textOf } from "@covey/contracts";
import { oneLine } from "@covey/internal";
import { asPrinted, type CallBody, type CallContext, callView } from "@covey/services";
import { fenced } from "./markdown.js";

const TITLE_LENGTH = 200;

type Call = Pick<ToolCall, "name" | "input">;

export function describeCall(call: Call, context: CallContext): Omit<ShownCall, "toolCallId"> {
  const { name, input } = call;
  const { kind, title, subject } = callView({ call }, context);
  const file = input.file_path ?? input.notebook_path;
  const line = name === "Read" && Number.isInteger(input.offset) && Number(input.offset) > 0 && Number(input.offset);
  const isThinking = kind === "agent" || kind === "plan";
  const shownKind: ToolKind = name.endsWith("PlanMode") ? "switch_mode" : isThinking ? "think" : kind;
  return {
    name,
    // A command is what the person approves, so it is shown as it is.
    title: name === "Bash" ? String(input.command) : oneLine(`${title} ${subject}`, TITLE_LENGTH),
    kind: shownKind,
    rawInput: input,
    ...(typeof file === "string" && { locations: [{ path: resolve(context.cwd, file), ...(line && { line }) }] }),
  };
}

export function resultOf(
  call: Call,
  output: ToolOutput,
  context: CallContext,
): Pick<ShownCall, "status" | "content" | "locations"> {
  const { body, summary } = callView({ call, output }, context);
  const images = output.content.flatMap((block): ToolCallContent[] =>
    block.type === "image" ? [{ type: "content", content: blockOf(block) }] : [],
  );
  const words = body ? contentOf(body, context.cwd) : summary ? [verbatim(summary)] : [];
  return {
    status: output.isError ? "failed" : "completed",
    content: [...words, ...images],
    ...(body?.type === "diff" && {
      locations: [{ path: resolve(context.cwd, body.diff.path), line: firstChangedLine(body.diff) }],
    }),
  };
}

export function contentOf(body: CallBody, cwd: string): ToolCallContent[] {
  switch (body.type) {
    case "diff":
      return hunksOf(body.diff, cwd);
    case "change":
      return [
        {
          type: "diff",
          path: resolve(cwd, body.path),
          oldText: body.isWhole ? null : body.before,
          newText: body.after,
        },
      ];
    case "markdown":
      return [prose(body.text)];
    // They are shown as the plan.
    case "todos":
      return [];
    default:
      return [verbatim(body.text)];
  }
}

/** Each hunk is a diff of its own, since Covey does not store the whole of a file's two versions. */
function hunksOf({ path, hunks }: FileDiff, cwd: string): ToolCallContent[] {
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
  return prose(fenced(asPrinted(text)));
}

export function blockOf(block: Block): ContentBlock {
  return block.type === "image"
    ? { type: "image", mimeType: block.mediaType, data: block.data }
    : { type: "text", text: textOf([block]) };
}
