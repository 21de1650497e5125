import type { Block } from "@covey/contracts";
import { imageMeta } from "image-meta";

type Image = Extract<Block, { type: "image" }>;

/** Providers count the base64 text. */
const MAX_ENCODED_BYTES = 5 * 1024 * 1024;
const MAX_SIDE_PIXELS = 8000;
const MEDIA_TYPES: Record<string, Image["mediaType"]> = {
  png: "image/png",
  jpg: "image/jpeg",
  gif: "image/gif",
  webp: "image/webp",
};

/**
 * The image as providers accept it, or why they would not: a refused image fails every later request of its agent.
 * The bytes decide its type, since servers mislabel them.
 */
export function imageBlock(bytes: Buffer): Image | { refusal: string } {
  const { type = "", width = 0, height = 0 } = measure(bytes);
  const mediaType = MEDIA_TYPES[type];
  if (!mediaType || !width || !height) return { refusal: "it is not a PNG, JPEG, GIF or WebP image" };
  if (Math.max(width, height) > MAX_SIDE_PIXELS) return { refusal: `it is over ${MAX_SIDE_PIXELS} pixels on a side` };
  if (Math.ceil(bytes.length / 3) * 4 > MAX_ENCODED_BYTES) return { refusal: "it is over 5 MB when encoded" };
  return { type: "image", mediaType, data: bytes.toString("base64") };
}

function measure(bytes: Buffer): { type?: string; width?: number; height?: number } {
  // Only the four formats reach the library, whose other parsers have no need to see a server's bytes.
  if (!/^(\x89PNG|\xff\xd8\xff|GIF8|RIFF[\s\S]{4}WEBP)/.test(bytes.toString("latin1", 0, 12))) return {};
  try {
    return imageMeta(bytes);
  } catch {
    return {};
  }
}
