import type { Block } from "@covey/contracts";
import { imageDimensionsFromData } from "image-dimensions";

export type ImageType = Extract<Block, { type: "image" }>["mediaType"];

/** The format that the first bytes announce, if it is one of the four that providers take. */
export function imageTypeOf(bytes: Uint8Array): ImageType | undefined {
  const start = String.fromCharCode(...bytes.subarray(0, 16));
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
