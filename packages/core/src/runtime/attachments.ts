import { type Attachment, type Block, CoveyError, decodeText, messageOf } from "@covey/contracts";
// biome-ignore lint/style/noRestrictedImports: it is pure, and has its own entry point only to load on use
import { imageTypeOf, measureImage } from "@covey/internal/images";
import type { Environment } from "./environment.js";

/** In base64 this is the 5 MB that providers take. */
const MAX_IMAGE_BYTES = 3.75 * 1024 * 1024;
const MAX_SIDE = 8000;
const MAX_DOCUMENT_BYTES = 32 * 1024 * 1024;

/** Images stay images. A document becomes its text, which every model can read. */
export async function attachmentBlocks(
  attachments: readonly Attachment[],
  environment: Environment,
  signal: AbortSignal,
): Promise<Block[]> {
  const blocks: Block[] = [];
  for (const [at, attachment] of attachments.entries()) {
    const name = attachment?.name ?? `attachment ${at + 1}`;
    try {
      blocks.push(...(await blocksOf(name, attachment?.data, environment, signal)));
    } catch (cause) {
      signal.throwIfAborted();
      throw new CoveyError(`${name} cannot be attached: ${messageOf(cause)}`, { code: "usage", cause });
    }
  }
  return blocks;
}

async function blocksOf(
  name: string,
  data: Attachment["data"],
  environment: Environment,
  signal: AbortSignal,
): Promise<Block[]> {
  if (typeof data !== "string" && !(data instanceof Uint8Array))
    throw new Error("its data must be a Uint8Array, a Buffer or a string.");
  if (data.length > MAX_DOCUMENT_BYTES) throw new Error("it is over 32 MB.");
  const label = JSON.stringify(name.replace(/[<>]/g, "'"));
  if (typeof data !== "string" && imageTypeOf(data)) return [{ type: "text", text: `Image ${label}:` }, image(data)];
  const { text, scans } = typeof data === "string" ? { text: data, scans: [] } : await read(data, environment, signal);
  if (!text.trim()) throw new Error("it holds no text.");
  return [
    { type: "text", text: `<document name=${label}>\n${text.replace(/<(?=\s*\/?document\b)/gi, "&lt;")}\n</document>` },
    ...scans.map(image),
  ];
}

function image(bytes: Uint8Array): Block {
  if (bytes.length > MAX_IMAGE_BYTES) throw new Error("an image may take 3.75 MB at most.");
  const measured = measureImage(bytes);
  if (!measured) throw new Error("the image is damaged.");
  if (Math.max(measured.width, measured.height) > MAX_SIDE)
    throw new Error(`an image may have ${MAX_SIDE} pixels a side at most.`);
  return { type: "image", mediaType: measured.mediaType, data: Buffer.from(bytes).toString("base64") };
}

async function read(
  bytes: Uint8Array,
  { readPdf }: Environment,
  signal: AbortSignal,
): Promise<{ text: string; scans: Uint8Array[] }> {
  if (Buffer.from(bytes.subarray(0, 5)).toString("latin1") !== "%PDF-") return { text: textIn(bytes), scans: [] };
  if (!readPdf) throw new Error("this Covey cannot read PDFs. One from createCovey can.");
  return readPdf(bytes, signal);
}

function textIn(bytes: Uint8Array): string {
  const text = decodeText(bytes);
  // biome-ignore lint/suspicious/noControlCharactersInRegex: text has none of these
  if (/[\0-\x06]/.test(text.slice(0, 8000)))
    throw new Error("it is not text, a PDF, or a PNG, JPEG, GIF or WebP image.");
  return text;
}
