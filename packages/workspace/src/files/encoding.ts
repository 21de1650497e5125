import { isAscii, isUtf8 } from "node:buffer";
import { StringDecoder } from "node:string_decoder";
import type { Charset } from "@covey/internal/charset";

export interface Encoding {
  name: string;
  /** Absent for UTF-8, UTF-16 and Windows-1252, which need no tables. */
  charset?: Charset;
  /** The length of its byte-order mark; 0 if it has none. */
  markBytes: number;
}

const SNIFFED_BYTES = 8192;
/** What Windows-1252 has at 0x80 to 0x9f. Some versions of Node decode it as Latin-1, so the table is here. */
const WINDOWS_EXTRAS = "€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ";
/** How Python, Ruby, XML, HTML and CSS name their encoding. */
const DECLARED =
  /^(?:(?:#.*\n)?#.*?coding[:=][ \t]*|<\?xml[^>]*encoding=["']|\s*<[\s\S]*?<meta[^>]*charset=["']?|@charset ")([\w-]+)/i;

export function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

/** Guesses the encoding from a file's content, or from the start of it. Undefined means that it is not text. */
export function detectEncoding(bytes: Uint8Array): Encoding | undefined {
  const [a, b, c, d] = bytes;
  if (a === 0xff && b === 0xfe) return c === 0 && d === 0 ? undefined : { name: "utf-16le", markBytes: 2 };
  if (a === 0xfe && b === 0xff) return { name: "utf-16be", markBytes: 2 };
  const start = bytes.subarray(0, SNIFFED_BYTES);
  if (start.includes(0) && !hasOnlyStrayNuls(start)) return unmarkedUtf16(start);
  if (a === 0xef && b === 0xbb && c === 0xbf) return { name: "utf-8", markBytes: 3 };
  return { name: isUtf8(bytes) || invalidShare(bytes) <= 0.5 ? "utf-8" : "windows-1252", markBytes: 0 };
}

/** As `detectEncoding`, which takes every encoding older than Unicode for Windows-1252. */
export async function encodingOf(bytes: Uint8Array): Promise<Encoding | undefined> {
  const detected = detectEncoding(bytes);
  if (!detected || detected.markBytes > 0 || detected.name.startsWith("utf-16")) return detected;
  const label = DECLARED.exec(asBuffer(bytes).toString("latin1", 0, 1024))?.[1];
  const declared = label && !/^(utf|ucs|(us-)?ascii)/i.test(label) ? label : undefined;
  // Where all is ASCII, the declaration says how to write what is added. Otherwise valid UTF-8 outweighs it.
  const isUtf8Enough = isAscii(bytes) ? !declared : isUtf8(bytes) || invalidShare(bytes) < 0.2;
  if (isUtf8Enough) return detected;
  if (declared && /^(iso-?8859-1|latin-?1|(windows-|cp)1252)$/i.test(declared))
    return { name: "windows-1252", markBytes: 0 };
  const { charsetNamed, guessCharset } = await import("@covey/internal/charset");
  const charset = (declared && charsetNamed(declared)) || guessCharset(bytes);
  return charset ? { name: charset.name, markBytes: 0, charset } : detected;
}

/** Source code and logs sometimes hold a NUL, and are text all the same. */
function hasOnlyStrayNuls(start: Uint8Array): boolean {
  const text = asBuffer(start).toString();
  const oddities = text.match(/[^\P{Cc}\s]|\uFFFD/gu)?.length ?? 0;
  return text.length >= 16 && oddities <= Math.ceil(text.length / 500);
}

function unmarkedUtf16(start: Uint8Array): Encoding | undefined {
  for (const name of ["utf-16le", "utf-16be"] as const) {
    const text = new TextDecoder(name).decode(start);
    const plain = text.replace(/[^\t\n\r -~]/g, "");
    if (plain.length > text.length * 0.7 && !/[^\P{Cc}\s]/u.test(text)) return { name, markBytes: 0 };
  }
  return undefined;
}

/** How much of what is not ASCII is not UTF-8 either. A little means stray bytes, and not another encoding. */
function invalidShare(bytes: Uint8Array): number {
  const beyondAscii = asBuffer(bytes)
    .toString()
    .replace(/\p{ASCII}+/gu, "");
  return 1 - beyondAscii.replaceAll("\uFFFD", "").length / beyondAscii.length;
}

/** Decodes successive pieces of a file, after its byte-order mark, for display. Call it with nothing at the end. */
export function createDecoder({ name, charset }: Encoding): (piece?: Uint8Array) => string {
  if (charset) return charset.decoder();
  if (name === "windows-1252") {
    return (piece = new Uint8Array()) =>
      asBuffer(piece)
        .toString("latin1")
        .replace(/[\x80-\x9f]/g, (extra) => WINDOWS_EXTRAS.charAt(extra.charCodeAt(0) - 0x80));
  }
  if (name === "utf-8") {
    // Far cheaper to make than a TextDecoder.
    const decoder = new StringDecoder();
    return (piece) => (piece ? decoder.write(piece) : decoder.end());
  }
  const decoder = new TextDecoder(name);
  return (piece) => decoder.decode(piece, { stream: piece !== undefined });
}

export function toWindows1252(text: string): Uint8Array | undefined {
  const units = text.replace(/[\u0100-\uffff]/g, (character) => {
    const index = WINDOWS_EXTRAS.indexOf(character);
    return index < 0 ? character : String.fromCharCode(0x80 + index);
  });
  return /[\u0100-\uffff]/.test(units) ? undefined : Buffer.from(units, "latin1");
}
