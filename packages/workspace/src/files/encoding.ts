import { isUtf8 } from "node:buffer";
import { StringDecoder } from "node:string_decoder";

export interface Encoding {
  name: "utf-8" | "utf-16le" | "utf-16be" | "windows-1252";
  /** The length of its byte-order mark; 0 if it has none. */
  markBytes: number;
}

const SNIFFED_BYTES = 8192;
/** What Windows-1252 has at 0x80 to 0x9f. Some versions of Node decode it as Latin-1, so the table is here. */
const WINDOWS_EXTRAS = "€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ";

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
  return { name: isUtf8(bytes) || isMostlyUtf8(bytes) ? "utf-8" : "windows-1252", markBytes: 0 };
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

/** Whether this is UTF-8 with a few invalid bytes, and not another encoding. */
function isMostlyUtf8(bytes: Uint8Array): boolean {
  const beyondAscii = asBuffer(bytes)
    .toString()
    .replace(/\p{ASCII}+/gu, "");
  return beyondAscii.replaceAll("\uFFFD", "").length * 2 >= beyondAscii.length;
}

/** Decodes successive pieces of a file, after its byte-order mark, for display. Call it with nothing at the end. */
export function createDecoder({ name }: Encoding): (piece?: Uint8Array) => string {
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

/**
 * A file's content as a string of its own code units: bytes, or 16-bit words. Nothing is decoded, so whatever an edit
 * does not touch is written back exactly, valid or not.
 */
export interface RawText {
  encoding: Encoding;
  units: string;
  /** Undefined if the encoding lacks one of the characters. */
  toUnits(text: string): string | undefined;
  toBytes(units: string): Uint8Array;
}

export function rawText(bytes: Uint8Array): RawText | undefined {
  const encoding = detectEncoding(bytes);
  if (!encoding) return undefined;
  const mark = bytes.subarray(0, encoding.markBytes);
  const body = asBuffer(bytes.subarray(encoding.markBytes));
  if (encoding.name === "utf-8" || encoding.name === "windows-1252") {
    return {
      encoding,
      units: body.toString("latin1"),
      toUnits: encoding.name === "utf-8" ? (text) => Buffer.from(text).toString("latin1") : toWindows1252,
      toBytes: (units) => Buffer.concat([mark, Buffer.from(units, "latin1")]),
    };
  }
  const words = body.subarray(0, body.length - (body.length % 2));
  const ordered = (data: Buffer): Buffer => (encoding.name === "utf-16be" ? Buffer.from(data).swap16() : data);
  return {
    encoding,
    units: ordered(words).toString("utf16le"),
    toUnits: (text) => text,
    toBytes: (units) => Buffer.concat([mark, ordered(Buffer.from(units, "utf16le")), body.subarray(words.length)]),
  };
}

function toWindows1252(text: string): string | undefined {
  const units = text.replace(/[\u0100-\uffff]/g, (character) => {
    const index = WINDOWS_EXTRAS.indexOf(character);
    return index < 0 ? character : String.fromCharCode(0x80 + index);
  });
  return /[\u0100-\uffff]/.test(units) ? undefined : units;
}
