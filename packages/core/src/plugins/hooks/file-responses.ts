// The objects that Claude Code gives hooks for its file tools.
import { join } from "node:path";
import { decodeText, type HookedCall, type ToolOutput, textOf } from "@covey/contracts";
import { isWithin } from "@covey/internal";
import { absolutePath } from "./tool-input.js";

const MAX_FILE_BYTES = 4_000_000;
const MAX_DIFF_MS = 1000;

type Input = Record<string, unknown>;

/** The text of the call's file. Null if there is none, and undefined if it cannot be told. */
export async function fileText(call: HookedCall): Promise<string | null | undefined> {
  const { ports, configuration } = call.host;
  // Its files are on another machine.
  if (call.agent.state.spec.extras.remote) return undefined;
  try {
    const path = await ports.files.realPath(await absolutePath(String((call.input as Input).file_path), call));
    // Closing the store's file would drop the locks that this process holds on it.
    if (isWithin(path, await ports.files.realPath(join(configuration.paths.coveyHome, "store")))) return undefined;
    const info = await ports.files.stat(path);
    if (!info) return null;
    if (info.kind !== "file" || info.size > MAX_FILE_BYTES) return undefined;
    return call.host.redact(decodeText(await ports.files.read(path)));
  } catch {
    return undefined;
  }
}

export async function readResponse(call: HookedCall, input: Input, { content }: ToolOutput): Promise<object> {
  const image = content.find((block) => block.type === "image");
  if (image) {
    const originalSize = Buffer.byteLength(image.data, "base64");
    return { type: "image", file: { base64: image.data, type: image.mediaType, originalSize } };
  }
  const text = textOf(content);
  const numbered = text.split("\n").filter((line) => /^\d+\t/.test(line));
  const lines = numbered.length > 0 || /^\[[^\n]*\]$/.test(text) ? numbered : text.split("\n");
  const startLine = Number(input.offset) || 1;
  const whole = text.endsWith("]") ? await fileText(call) : undefined;
  const totalLines = whole ? whole.replace(/\n$/, "").split("\n").length : startLine - 1 + lines.length;
  const shown = lines.map((line) => line.replace(/^\d+\t/, "")).join("\n");
  return {
    type: "text",
    file: { filePath: input.file_path, content: shown, numLines: lines.length, startLine, totalLines },
  };
}

export async function writeResponse(input: Input, text: string, before: string | null | undefined): Promise<object> {
  const isNew = before === undefined ? !text.startsWith("Replaced") : before === null;
  return {
    type: isNew ? "create" : "update",
    filePath: input.file_path,
    content: input.content,
    structuredPatch: typeof before === "string" ? await patch(before, String(input.content)) : [],
    originalFile: before ?? null,
  };
}

export async function editResponse(call: HookedCall, input: Input, before: string | null | undefined): Promise<object> {
  const after = before === undefined ? undefined : await fileText(call);
  const [from, to] = typeof after === "string" ? [before ?? "", after] : [input.old_string, input.new_string];
  return {
    filePath: input.file_path,
    oldString: input.old_string,
    newString: input.new_string,
    originalFile: before ?? null,
    structuredPatch: await patch(String(from), String(to)),
    userModified: false,
    replaceAll: input.replace_all === true,
  };
}

async function patch(before: string, after: string): Promise<object[]> {
  const { structuredPatch } = await import("diff");
  return structuredPatch("", "", before, after, "", "", { context: 3, timeout: MAX_DIFF_MS })?.hunks ?? [];
}
