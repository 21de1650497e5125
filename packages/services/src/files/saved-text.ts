import { decodeText } from "@covey/contracts";

/** A file's lines, with what is needed to save changed ones the way the rest was saved. */
export interface SavedText {
  /** As a reader sees it, with `\n` line ends. */
  text: string;
  /** The ending that each line of `text` had. */
  endings: string[];
  /** UTF-16 and a BOM are kept. A file in a Windows code page becomes UTF-8, which can hold any new text. */
  encode(text: string): Uint8Array;
}

export function readSavedText(bytes: Uint8Array): SavedText {
  const [a, b, c, d] = bytes;
  const isLittleEndian = Boolean((a === 0xff && b === 0xfe) || (a && b === 0 && !d));
  const isBigEndian = Boolean((a === 0xfe && b === 0xff) || (a === 0 && b && !c));
  const encoding = isLittleEndian ? "utf-16le" : isBigEndian ? "utf-16be" : "utf-8";
  const raw = new TextDecoder(encoding, { ignoreBOM: true }).decode(bytes);
  const mark = raw.startsWith("\uFEFF") ? "\uFEFF" : "";
  return {
    text: decodeText(bytes),
    endings: (raw.match(/\r+\n?|\n/g) ?? []).flatMap((ends) => (ends.endsWith("\n") ? [ends] : [...ends])),
    encode(text) {
      const encoded = Buffer.from(mark + text, encoding === "utf-8" ? "utf8" : "utf16le");
      return isBigEndian ? encoded.swap16() : encoded;
    },
  };
}
