import {
  CoveyError,
  defineTool,
  type Tool,
  type ToolContext,
  type ToolInput,
  type ToolOutput,
  toolInputs,
} from "@covey/contracts";
import { hasTool } from "@covey/internal";
import { descriptions } from "../descriptions.js";
import { absolutePath, pathToOpen } from "../paths.js";
import type { SearcherFor } from "../search/searchers.js";
import { asCommandsSee } from "../views.js";
import { shownSize } from "../wording.js";
import { readDocument } from "./documents.js";
import { asBuffer, createDecoder, type Encoding, encodingOf } from "./encoding.js";
import { explainingFailure } from "./failures.js";
import { noteSeen, PIECE_BYTES, type Snapshot, takeSnapshot } from "./freshness.js";
import { imageBlock, imageTypeOfFile } from "./images.js";
import { endsLinesWithCr } from "./line-ends.js";
import { LineWindow } from "./line-window.js";
import { didYouMean } from "./near-paths.js";
import { type LineStart, seekLine } from "./seek-line.js";

type Input = ToolInput<"Read">;

const MAX_ENTRIES = 200;

export function readTool(searcherFor: SearcherFor): Tool<Input> {
  return defineTool({
    name: "Read",
    description: descriptions.Read,
    input: toolInputs.Read,
    effect: "read",
    access: (input, caller) => [{ kind: "read", path: absolutePath(input.file_path, caller) }],
    run: (input, context) => explainingFailure("read", input.file_path, () => read(input, context, searcherFor)),
  });
}

async function read(input: Input, context: ToolContext, searcherFor: SearcherFor): Promise<string | ToolOutput> {
  const { files } = context.host.ports;
  const name = input.file_path;
  const real = await pathToOpen(name, context);
  if (context.confinement.canRead?.(real) === false) throw new CoveyError(`A rule forbids reading ${name}.`);
  const path = await newerOf(real, await asCommandsSee(real, context), context);
  const info = await files.stat(path);
  if (!info) {
    const near = await didYouMean(real, context, searcherFor);
    const search = hasTool(context.agent, "Glob") ? ", or look for the file with Glob" : "";
    throw new CoveyError(`${real} does not exist.${near || ` Check the path${search}.`}`);
  }
  if (info.kind === "folder") throw new CoveyError(`${name} is a folder. ${await entriesOf(path, real, context)}`);
  if (info.kind === "other")
    throw new CoveyError(`${name} is a pipe, socket or device. Read takes only regular files.`);

  const snapshot = await takeSnapshot(files, path, info);
  noteSeen(context.agent, real, snapshot.fingerprint);
  const imageType = imageTypeOfFile(snapshot.bytes);
  if (imageType) return { content: [imageBlock(name, imageType, snapshot.bytes, info.size)], isError: false };
  const document = await readDocument(input, { path, size: info.size, snapshot }, context);
  if (document) return document;
  const encoding = await encodingOf(snapshot.bytes);
  if (!encoding) {
    const advice = hasTool(context.agent, "Bash") ? " Inspect it in Bash, with file or xxd." : "";
    throw new CoveyError(`${name} is a binary file of ${shownSize(info.size)}.${advice}`);
  }
  const first = input.offset || 1;
  const from: LineStart = canSeek(snapshot, encoding)
    ? await seekLine(path, first, encoding.markBytes, context)
    : { byte: encoding.markBytes, linesBefore: 0 };
  const window = new LineWindow(first, input.limit || undefined, from.linesBefore);
  for await (const piece of textPieces(path, snapshot, encoding, from.byte, context)) {
    window.add(piece);
    if (window.hasMore) break;
  }
  return window.finish() + (encoding.charset ? `\n\n[The file is in ${encoding.name}, and stays so when edited.]` : "");
}

async function entriesOf(folder: string, real: string, { host, confinement }: ToolContext): Promise<string> {
  const names = (await host.ports.files.list(folder))
    .filter((name) => confinement.canRead?.(`${real}/${name}`) !== false)
    .sort();
  const more = names.length > MAX_ENTRIES ? `\n[And ${names.length - MAX_ENTRIES} more.]` : "";
  return names.length > 0 ? `It holds:\n${names.slice(0, MAX_ENTRIES).join("\n")}${more}` : "It is empty.";
}

/** A file that changed in the workspace after it was copied is read there, or it could never be edited. */
async function newerOf(real: string, copy: string, { host }: ToolContext): Promise<string> {
  if (copy === real) return real;
  const [original, copied] = await Promise.all([real, copy].map((path) => host.ports.files.stat(path)));
  return original && copied && original.modifiedAt > copied.modifiedAt + 1 ? real : copy;
}

/** Whether the file is large, and each LF byte in it ends a line. */
function canSeek({ whole, bytes }: Snapshot, { name }: Encoding): boolean {
  return !whole && !name.startsWith("utf-16") && !endsLinesWithCr(asBuffer(bytes).toString("latin1"));
}

async function* textPieces(
  path: string,
  snapshot: Snapshot,
  encoding: Encoding,
  firstByte: number,
  { host, signal }: ToolContext,
): AsyncGenerator<string> {
  const decode = createDecoder(encoding);
  for (let start = firstByte; ; start += PIECE_BYTES) {
    signal.throwIfAborted();
    const piece = snapshot.whole
      ? snapshot.bytes.subarray(start, start + PIECE_BYTES)
      : await host.ports.files.read(path, { start, length: PIECE_BYTES });
    if (piece.length < PIECE_BYTES) return yield decode(piece) + decode();
    yield decode(piece);
  }
}
