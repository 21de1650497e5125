import { type Block, CoveyError } from "@covey/contracts";
import { imageDimensionsFromData } from "image-dimensions";

export type ImageType = Extract<Block, { type: "image" }>["mediaType"];

/** Providers allow 5 MB of base64. */
export const MAX_IMAGE_BYTES = 3.75 * 1024 * 1024;
const MAX_SIDE = 8000;

/** The format that the first bytes announce, if it is one of the four that providers take. */
export function imageTypeOf(bytes: Uint8Array): ImageType | undefined {
  const start = Buffer.from(bytes.buffer, bytes.byteOffset, Math.min(16, bytes.length)).toString("latin1");
  if (start.startsWith("\x89PNG\r\n\x1a\n")) return "image/png";
  if (start.startsWith("\xff\xd8\xff")) return "image/jpeg";
  if (/^GIF8[79]a/.test(start)) return "image/gif";
  return start.startsWith("RIFF") && start.startsWith("WEBPVP8", 8) ? "image/webp" : undefined;
}

/** Reads the header of an image, or of the start of one. Undefined if it is damaged, or in another format. */
export function measureImage(bytes: Uint8Array): { mediaType: ImageType; width: number; height: number } | undefined {
  // Checked first, so that untrusted bytes never reach the library's parsers for other formats.
  const mediaType = imageTypeOf(bytes);
  if (!mediaType) return undefined;
  try {
    const size = imageDimensionsFromData(bytes);
    return size?.width && size.height ? { mediaType, width: size.width, height: size.height } : undefined;
  } catch {
    return undefined;
  }
}

/** Refuses what a provider would, since a refused image in the conversation would fail every later request. */
export function imageBlock(
  name: string,
  mediaType: ImageType,
  bytes: Uint8Array,
  size: number,
  advice = "Make a smaller copy and read that.",
): Block {
  if (size > MAX_IMAGE_BYTES) {
    throw new CoveyError(
      `${name} is an image of ${megabytes(size)}; the limit is ${megabytes(MAX_IMAGE_BYTES)}. ${advice}`,
    );
  }
  const data = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const sides = isComplete(mediaType, data) ? measureImage(data) : undefined;
  if (!sides) throw new CoveyError(`${name} is a damaged or incomplete image.`);
  if (Math.max(sides.width, sides.height) > MAX_SIDE) {
    throw new CoveyError(
      `${name} is ${sides.width}×${sides.height} pixels; the limit is ${MAX_SIDE} a side. ${advice}`,
    );
  }
  return { type: "image", mediaType, data: data.toString("base64") };
}

function isComplete(mediaType: ImageType, data: Buffer): boolean {
  switch (mediaType) {
    case "image/png":
      return data.includes("IEND");
    case "image/jpeg":
      return data.includes("ffd9", 0, "hex");
    case "image/gif":
      return data.includes("003b", 0, "hex");
    case "image/webp":
      return data.readUInt32LE(4) + 8 <= data.length;
  }
}

function megabytes(bytes: number): string {
  return `${Number((bytes / 2 ** 20).toFixed(2))} MB`;
}
