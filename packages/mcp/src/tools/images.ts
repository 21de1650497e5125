import type { Block } from "@covey/contracts";
import { measureImage } from "@covey/internal/images";

type Image = Extract<Block, { type: "image" }>;

/** Providers count the base64 text. */
const MAX_ENCODED_BYTES = 5 * 1024 * 1024;
const MAX_SIDE_PIXELS = 8000;

/**
 * The image as providers accept it, or why they would not: a refused image fails every later request of its agent.
 * The bytes decide its type, since servers mislabel them.
 */
export function imageBlock(bytes: Buffer): Image | { refusal: string } {
  const image = measureImage(bytes);
  if (!image) return { refusal: "it is not a PNG, JPEG, GIF or WebP image" };
  const { mediaType, width, height } = image;
  if (Math.max(width, height) > MAX_SIDE_PIXELS) return { refusal: `it is over ${MAX_SIDE_PIXELS} pixels on a side` };
  if (Math.ceil(bytes.length / 3) * 4 > MAX_ENCODED_BYTES) return { refusal: "it is over 5 MB when encoded" };
  return { type: "image", mediaType, data: bytes.toString("base64") };
}
