// A PDF's text, page by page. The library is large, so import this module on use.
import { CoveyError, messageOf } from "@covey/contracts";
import { getDocumentProxy, getResolvedPDFJS } from "unpdf";
import { type Pixels, pngOf } from "./png.js";

type Document = Awaited<ReturnType<typeof getDocumentProxy>>;
type Page = Awaited<ReturnType<Document["getPage"]>>;

const DEFAULT_PAGES = 20;
const MAX_LENGTH = 100_000;
const MAX_SCANS = 4;
const MAX_PIXELS = 80_000_000;
/** A scan may have a page number or a stamp as text. */
const LITTLE_TEXT = 40;

export interface PdfPages {
  text: string;
  /** As PNG. */
  scans: Uint8Array[];
  /** The first page that was not read, if there is one. */
  next?: number;
}

/** `first` counts from 1. */
export async function readPdf(
  name: string,
  bytes: Uint8Array,
  { first, limit = DEFAULT_PAGES }: { first: number; limit?: number },
  signal: AbortSignal,
): Promise<PdfPages> {
  const document = await open(name, bytes);
  try {
    const total = document.numPages;
    if (first > total) return { text: `[The PDF has only ${total} pages; offset counts pages here.]`, scans: [] };
    const scans: Uint8Array[] = [];
    let text = "";
    let number = first;
    for (
      ;
      number <= total && number < first + limit && text.length < MAX_LENGTH && scans.length < MAX_SCANS;
      number++
    ) {
      // The library never yields to timers by itself, and other agents share this thread.
      await new Promise(setImmediate);
      signal.throwIfAborted();
      const page = await readPage(document, number).catch((error: unknown) => ({
        text: `[It cannot be read: ${messageOf(error)}]`,
        scan: undefined,
      }));
      text += `[Page ${number} of ${total}]\n${page.text.slice(0, MAX_LENGTH).toWellFormed()}\n\n`;
      if (page.scan) scans.push(page.scan);
    }
    const more =
      number <= total ? `[The PDF goes on. Read from offset ${number}; offset and limit count pages here.]` : "";
    return { text: (text + more).trimEnd(), scans, ...(more && { next: number }) };
  } finally {
    await document.loadingTask.destroy();
  }
}

async function open(name: string, bytes: Uint8Array): Promise<Document> {
  try {
    // It takes the buffer for its own, and would print warnings to standard output.
    return await getDocumentProxy(new Uint8Array(bytes), {
      verbosity: 0,
      isEvalSupported: false,
      maxImageSize: MAX_PIXELS,
    });
  } catch (error) {
    const isLocked = error instanceof Error && error.name === "PasswordException";
    throw new CoveyError(
      isLocked
        ? `${name} is a PDF with a password. Only a copy without one can be read.`
        : `${name} is a damaged or incomplete PDF: ${messageOf(error)}`,
    );
  }
}

async function readPage(document: Document, number: number): Promise<{ text: string; scan: Uint8Array | undefined }> {
  const page = await document.getPage(number);
  const { items } = await page.getTextContent();
  const words = items.map((item) => ("str" in item ? item.str + (item.hasEOL ? "\n" : "") : "")).join("");
  const text = [words.replaceAll("\0", "").trim(), ...(await annotationsOn(page))].filter(Boolean).join("\n");
  const pixels = text.length < LITTLE_TEXT ? await largestPicture(page) : undefined;
  page.cleanup();
  if (pixels) return { text: `${text}\n[Its picture follows.]`.trim(), scan: pngOf(pixels) };
  return { text: text || "[It has no text or picture that can be shown.]", scan: undefined };
}

/** What was filled into a form, and reviewers' comments. Neither is part of the page's text. */
async function annotationsOn(page: Page): Promise<string[]> {
  const found: { subtype?: string; fieldName?: string; fieldValue?: unknown; contentsObj?: { str?: string } }[] =
    await page.getAnnotations();
  return found.flatMap(({ subtype, fieldName, fieldValue, contentsObj }) => {
    if (fieldName) return fieldValue ? `[Field ${fieldName}: ${String(fieldValue)}]` : [];
    return contentsObj?.str && subtype !== "Popup" ? `[Comment: ${contentsObj.str}]` : [];
  });
}

async function largestPicture(page: Page): Promise<Pixels | undefined> {
  const [{ OPS }, { fnArray, argsArray }] = await Promise.all([getResolvedPDFJS(), page.getOperatorList()]);
  const painted = fnArray.flatMap((operation, at) => {
    const [id, width, height]: [string, number, number] = argsArray[at] ?? [];
    return operation === OPS.paintImageXObject ? { id, size: width * height } : [];
  });
  const [largest] = painted.sort((a, b) => b.size - a.size);
  if (!largest) return undefined;
  const store = largest.id.startsWith("g_") ? page.commonObjs : page.objs;
  const pixels = await new Promise<Pixels | null>((resolve) => store.get(largest.id, resolve));
  return pixels?.data ? pixels : undefined;
}
