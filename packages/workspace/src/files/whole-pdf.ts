import { CoveyError } from "@covey/contracts";

/** With more images in a request, providers take only small ones. */
const MAX_SCANS = 20;
const MAX_LENGTH = 4_000_000;

/** Every page of a PDF, or an error: a model that is given a part would answer as if it had the whole. */
export async function readWholePdf(
  bytes: Uint8Array,
  signal: AbortSignal,
): Promise<{ text: string; scans: Uint8Array[] }> {
  const { readPdf } = await import("./pdf.js");
  const texts: string[] = [];
  const scans: Uint8Array[] = [];
  let length = 0;
  for (let first: number | undefined = 1; first; ) {
    const pages = await readPdf("it", bytes, { first, limit: Number.POSITIVE_INFINITY }, signal);
    first = pages.next;
    // The last line of a part says how to read on.
    texts.push(first ? pages.text.slice(0, pages.text.lastIndexOf("\n")).trimEnd() : pages.text);
    scans.push(...pages.scans);
    length += pages.text.length;
    if (scans.length > MAX_SCANS) throw new CoveyError(`it has over ${MAX_SCANS} scanned pages.`);
    if (length > MAX_LENGTH) throw new CoveyError("its text is over four million characters.");
  }
  return { text: texts.join("\n\n"), scans };
}
