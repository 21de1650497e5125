// How Read shows PDFs and notebooks.
import { type Block, CoveyError, type ToolContext, type ToolInput, type ToolOutput } from "@covey/contracts";
import { shownSize } from "../wording.js";
import { asBuffer } from "./encoding.js";
import type { Snapshot } from "./freshness.js";
import { imageBlock, imageTypeOfFile } from "./images.js";
import { LineWindow } from "./line-window.js";
import { isNotebookPath, type Notebook, parseNotebook, showNotebook } from "./notebook.js";

type Input = ToolInput<"Read">;

const MAX_DOCUMENT_BYTES = 100 * 1024 * 1024;
const MAX_PICTURES = 4;

/** Undefined for any other file, and for a notebook that cannot be parsed, which is then shown as text. */
export async function readDocument(
  input: Input,
  { path, size, snapshot }: { path: string; size: number; snapshot: Snapshot },
  { host, signal }: ToolContext,
): Promise<ToolOutput | undefined> {
  const name = input.file_path;
  // Some servers and mail programs put a few bytes before the signature.
  const signature = asBuffer(snapshot.bytes).subarray(0, 1024).indexOf("%PDF-");
  const isPdf = signature === 0 || (signature > 0 && /\.pdf$/i.test(path));
  if (isPdf && size > MAX_DOCUMENT_BYTES)
    throw new CoveyError(`${name} is a PDF of ${shownSize(size)}; the limit is ${shownSize(MAX_DOCUMENT_BYTES)}.`);
  if (!isPdf && (!isNotebookPath(path) || size > MAX_DOCUMENT_BYTES)) return undefined;
  const bytes = snapshot.whole ? snapshot.bytes : await host.ports.files.read(path);
  if (!isPdf) {
    const notebook = parseNotebook(bytes);
    return notebook && cellsOf(notebook, input);
  }
  const { readPdf } = await import("./pdf.js");
  const { text, scans } = await readPdf(
    name,
    bytes,
    { first: input.offset || 1, limit: input.limit || undefined },
    signal,
  );
  return { content: [{ type: "text", text }, ...scans.flatMap(pictureOf)], isError: false };
}

function cellsOf(notebook: Notebook, { offset, limit }: Input): ToolOutput {
  const { tag, cells } = notebook;
  const { text, images } = showNotebook(notebook);
  const first = offset || 1;
  const window = new LineWindow(first, limit || undefined);
  window.add(text);
  const shown = cells.length > 0 ? window.finish() : "";
  const pictures = images
    .filter(({ line }) => line >= first && line < first + window.lines.length)
    .flatMap(({ line, base64 }) => pictureOf(Buffer.from(base64, "base64")).map((block) => ({ line, block })));
  const sent = pictures.slice(0, MAX_PICTURES);
  const remarks = [
    `A notebook of ${cells.length} cells. Edits apply to this text, not to its JSON: a new line <${tag} code> or <${tag} markdown> starts a new cell, and removing a cell's heading and source deletes it.`,
    sent.length > 0 && `The pictures of lines ${sent.map(({ line }) => line).join(", ")} follow.`,
    pictures.length > sent.length && "To see another, read its line with offset and limit.",
  ];
  const whole = `${shown}\n\n[${remarks.filter(Boolean).join(" ")}]`.trimStart();
  return { content: [{ type: "text", text: whole }, ...sent.map(({ block }) => block)], isError: false };
}

/** None if a provider would refuse it. */
function pictureOf(bytes: Uint8Array): Block[] {
  const type = imageTypeOfFile(bytes);
  try {
    return type ? [imageBlock("", type, bytes, bytes.length)] : [];
  } catch {
    return [];
  }
}
