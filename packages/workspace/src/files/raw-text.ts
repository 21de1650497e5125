// A file's content as text that turns back into the very same bytes, so an edit changes only what it touches.
import { isAscii, isUtf8 } from "node:buffer";
import type { Charset } from "@covey/internal/charset";
import { asBuffer, createDecoder, type Encoding, encodingOf, toWindows1252 } from "./encoding.js";

export interface RawText {
  encoding: Encoding;
  /** Without the byte-order mark. */
  text: string;
  /** Undefined if the encoding lacks one of the characters. */
  toBytes(text: string): Uint8Array | undefined;
}

const UTF8_CHARACTERS =
  /((?:[\xc2-\xdf][\x80-\xbf]|(?:\xe0[\xa0-\xbf]|\xed[\x80-\x9f]|[\xe1-\xec\xee\xef][\x80-\xbf])[\x80-\xbf]|(?:\xf0[\x90-\xbf]|\xf4[\x80-\x8f]|[\xf1-\xf3][\x80-\xbf])[\x80-\xbf]{2}))|[\x80-\xff]/g;

/** Undefined for a binary file. */
export async function rawText(bytes: Uint8Array): Promise<RawText | undefined> {
  const encoding = await encodingOf(bytes);
  if (!encoding) return undefined;
  const body = asBuffer(bytes.subarray(encoding.markBytes));
  const { text, toBytes } = encoding.charset ? byLine(body, encoding.charset) : byCharacter(body, encoding);
  return {
    encoding,
    text,
    toBytes(changed) {
      const encoded = toBytes(changed);
      return encoded && Buffer.concat([bytes.subarray(0, encoding.markBytes), encoded]);
    },
  };
}

function byCharacter(body: Buffer, encoding: Encoding): Omit<RawText, "encoding"> {
  if (encoding.name === "windows-1252") return { text: createDecoder(encoding)(body), toBytes: toWindows1252 };
  if (encoding.name === "utf-8")
    return isUtf8(body) ? { text: body.toString(), toBytes: (text) => Buffer.from(text) } : withStrayBytes(body);
  const words = body.subarray(0, body.length - (body.length % 2));
  const ordered = (data: Buffer): Buffer => (encoding.name === "utf-16be" ? Buffer.from(data).swap16() : data);
  return {
    text: ordered(words).toString("utf16le"),
    toBytes: (text) => Buffer.concat([ordered(Buffer.from(text, "utf16le")), body.subarray(words.length)]),
  };
}

/** Each byte that is not valid UTF-8 is held as a lone surrogate, which no text has. */
function withStrayBytes(body: Buffer): Omit<RawText, "encoding"> {
  return {
    text: body
      .toString("latin1")
      .replace(UTF8_CHARACTERS, (found, valid: string | undefined) =>
        valid ? Buffer.from(valid, "latin1").toString() : String.fromCharCode(0xdc00 + found.charCodeAt(0)),
      ),
    toBytes: (text) =>
      Buffer.concat(
        text
          .split(/([\udc80-\udcff])/u)
          .map((part, at) => (at % 2 ? Buffer.of(part.charCodeAt(0)) : Buffer.from(part))),
      ),
  };
}

/** Such an encoding may have two codes for one character, so a line that stays gets its own bytes back. */
function byLine(body: Buffer, charset: Charset): Omit<RawText, "encoding"> {
  const linesIn = (text: string): string[] => text.split(/(?<=[\r\n])/);
  const originals = new Map<string, Buffer[]>();
  const lines = linesIn(body.toString("latin1")).map((units) => {
    const bytes = Buffer.from(units, "latin1");
    if (isAscii(bytes)) return units;
    const line = charset.decode(bytes);
    if (!originals.get(line)?.push(bytes)) originals.set(line, [bytes]);
    return line;
  });
  return {
    text: lines.join(""),
    toBytes(text) {
      const used = new Map<string, number>();
      const encoded = linesIn(text).map((line) => {
        if (!/\P{ASCII}/u.test(line)) return Buffer.from(line);
        const times = used.get(line) ?? 0;
        used.set(line, times + 1);
        return originals.get(line)?.[times] ?? charset.encode(line);
      });
      return encoded.every((bytes) => bytes !== undefined) ? Buffer.concat(encoded) : undefined;
    },
  };
}
