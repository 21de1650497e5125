import { type Block, CoveyError } from "@covey/contracts";
import { type ImageType, imageTypeOf, measureImage } from "@covey/internal/images";
import { shownSize } from "../wording.js";
import { asBuffer } from "./encoding.js";

/** Providers allow 5 MB of base64. */
const MAX_IMAGE_BYTES = 3.75 * 1024 * 1024;
const MAX_SIDE = 8000;

/** GIF's signature is plain letters, with which a text file may start too. A real GIF also holds a NUL. */
export function imageTypeOfFile(bytes: Uint8Array): ImageType | undefined {
  const type = imageTypeOf(bytes);
  return type === "image/gif" && !bytes.includes(0) ? undefined : type;
}

/** Refuses what a provider would, since a refused image in the conversation would fail every later request. */
export function imageBlock(name: string, mediaType: ImageType, bytes: Uint8Array, size: number): Block {
  const advice = "Make a smaller copy and read that.";
  if (size > MAX_IMAGE_BYTES) {
    throw new CoveyError(
      `${name} is an image of ${shownSize(size)}; the limit is ${shownSize(MAX_IMAGE_BYTES)}. ${advice}`,
    );
  }
  const data = asBuffer(bytes);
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
