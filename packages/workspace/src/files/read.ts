import { basename, dirname, parse } from "node:path";
import {
  CoveyError,
  defineTool,
  type Tool,
  type ToolContext,
  type ToolInput,
  type ToolOutput,
  toolInputs,
} from "@covey/contracts";
import { descriptions } from "../descriptions.js";
import { absolutePath, pathToOpen } from "../paths.js";
import { asCommandsSee } from "../views.js";
import { counted, shownSize } from "../wording.js";
import { asBuffer, createDecoder, detectEncoding, type Encoding } from "./encoding.js";
import { explainingFailure } from "./failures.js";
import { noteSeen, PIECE_BYTES, type Snapshot, takeSnapshot } from "./freshness.js";
import { imageBlock, imageTypeOfFile } from "./images.js";
import { endsLinesWithCr } from "./line-ends.js";
import { LineWindow } from "./line-window.js";
import { type LineStart, seekLine } from "./seek-line.js";

type Input = ToolInput<"Read">;

const DEFAULT_LINES = 2000;

export function readTool(): Tool<Input> {
  return defineTool({
    name: "Read",
    description: descriptions.Read,
    input: toolInputs.Read,
    effect: "read",
    access: (input, caller) => [{ kind: "read", path: absolutePath(input.file_path, caller) }],
    run: (input, context) => explainingFailure("read", input.file_path, () => read(input, context)),
  });
}

async function read(input: Input, context: ToolContext): Promise<string | ToolOutput> {
  const { files } = context.host.ports;
  const name = input.file_path;
  const real = await pathToOpen(name, context);
  if (context.confinement.canRead?.(real) === false) throw new CoveyError(`A rule forbids reading ${name}.`);
  const path = await newerOf(real, await asCommandsSee(real, context), context);
  const info = await files.stat(path);
  if (!info) throw new CoveyError(`${path} does not exist. ${await adviceOnMissing(path, context)}`);
  if (info.kind === "folder")
    throw new CoveyError(`${name} is a folder. List its files with Glob, or with ls in Bash.`);
  if (info.kind === "other")
    throw new CoveyError(`${name} is a pipe, socket or device. Read takes only regular files.`);

  const snapshot = await takeSnapshot(files, path, info);
  noteSeen(context.agent, real, snapshot.fingerprint);
  const imageType = imageTypeOfFile(snapshot.bytes);
  if (imageType) return { content: [imageBlock(name, imageType, snapshot.bytes, info.size)], isError: false };
  if (asBuffer(snapshot.bytes).toString("latin1", 0, 5) === "%PDF-") {
    throw new CoveyError(`${name} is a PDF, which Read cannot show. Convert it in Bash, with pdftotext for example.`);
  }
  const encoding = detectEncoding(snapshot.bytes);
  if (!encoding) {
    throw new CoveyError(`${name} is a binary file of ${shownSize(info.size)}. Inspect it in Bash, with file or xxd.`);
  }
  const first = input.offset || 1;
  const from: LineStart = canSeek(snapshot, encoding)
    ? await seekLine(path, first, encoding.markBytes, context)
    : { byte: encoding.markBytes, linesBefore: 0 };
  const window = new LineWindow(first, input.limit || DEFAULT_LINES, from.linesBefore);
  return numberedLines(textPieces(path, snapshot, encoding, from.byte, context), window);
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

async function numberedLines(pieces: AsyncIterable<string>, window: LineWindow): Promise<string> {
  for await (const piece of pieces) {
    window.add(piece);
    if (window.hasMore) return `${window.lines.join("\n")}\n\n[The file goes on. Read from offset ${window.seen + 1}.]`;
  }
  window.finish();
  if (window.seen === 0) return "[The file is empty.]";
  if (window.lines.length === 0)
    return `[The file has only ${counted(window.seen, "line")}; the offset is past its end.]`;
  return window.lines.join("\n");
}

async function adviceOnMissing(path: string, { host, confinement }: ToolContext): Promise<string> {
  const stem = (name: string): string => parse(name).name.toLowerCase();
  const folder = dirname(path);
  const names = await host.ports.files.list(folder).catch(() => []);
  const similar = names.find(
    (name) => stem(name) === stem(basename(path)) && confinement.canRead?.(`${folder}/${name}`) !== false,
  );
  return similar ? `Did you mean ${similar}?` : "Check the path, or look for the file with Glob.";
}
