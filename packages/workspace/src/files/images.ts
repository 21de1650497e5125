import { type Block, CoveyError } from "@covey/contracts";
import { shownSize } from "../wording.js";
import { asBuffer } from "./encoding.js";

type MediaType = Extract<Block, { type: "image" }>["mediaType"];

/** Providers allow 5 MB of base64. */
const MAX_IMAGE_BYTES = 3.75 * 1024 * 1024;
const MAX_SIDE = 8000;

export function imageTypeOf(bytes: Uint8Array): MediaType | undefined {
  const start = asBuffer(bytes).toString("latin1", 0, 16);
  if (start.startsWith("\x89PNG\r\n\x1a\n")) return "image/png";
  if (start.startsWith("\xff\xd8\xff")) return "image/jpeg";
  if (/^GIF8[79]a/.test(start) && bytes.includes(0)) return "image/gif";
  return start.startsWith("RIFF") && start.startsWith("WEBPVP8", 8) ? "image/webp" : undefined;
}

/** Refuses what a provider would, since a refused image in the conversation would fail every later request. */
export async function imageBlock(name: string, mediaType: MediaType, bytes: Uint8Array, size: number): Promise<Block> {
  const advice = "Make a smaller copy and read that.";
  if (size > MAX_IMAGE_BYTES) {
    throw new CoveyError(
      `${name} is an image of ${shownSize(size)}; the limit is ${shownSize(MAX_IMAGE_BYTES)}. ${advice}`,
    );
  }
  const data = asBuffer(bytes);
  const sides = isComplete(mediaType, data) ? await measure(data) : undefined;
  if (!sides?.width || !sides.height) throw new CoveyError(`${name} is a damaged or incomplete image.`);
  if (Math.max(sides.width, sides.height) > MAX_SIDE) {
    throw new CoveyError(
      `${name} is ${sides.width}×${sides.height} pixels; the limit is ${MAX_SIDE} a side. ${advice}`,
    );
  }
  return { type: "image", mediaType, data: data.toString("base64") };
}

function isComplete(mediaType: MediaType, data: Buffer): boolean {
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

async function measure(data: Buffer): Promise<{ width: number; height: number } | undefined> {
  const { imageSize } = await import("image-size");
  try {
    return imageSize(data);
  } catch {
    return undefined;
  }
}
