import type { Block, Message, ResultPart } from "@covey/contracts";
import { measureImage } from "@covey/internal/images";
import { hasImages } from "./results.js";
import { STAND_INS } from "./stand-ins.js";

export type Image = Extract<Block, { type: "image" }>;

/** Sizes are of base64 text, which is what providers measure. */
export interface ImageLimits {
  maxBytes: number;
  maxSide: number;
  maxCount: number;
  maxTotalBytes: number;
  /** The longest side allowed once a request holds more than `CROWD` images. */
  maxCrowdedSide: number;
  /** Images that the provider has failed to decode. */
  unreadable?: WeakSet<Image>;
}

const MIB = 1024 * 1024;
const CROWD = 20;
/** Enough base64 to get past the metadata that comes before a JPEG's size. */
const HEADER_CHARACTERS = MIB / 2;

export const ANTHROPIC_IMAGES: ImageLimits = {
  maxBytes: 5 * MIB,
  maxSide: 8000,
  maxCount: 100,
  maxTotalBytes: 24 * MIB,
  maxCrowdedSide: 2000,
};
export const OPENAI_IMAGES: ImageLimits = {
  maxBytes: 20 * MIB,
  maxSide: Infinity,
  maxCount: 500,
  maxTotalBytes: 40 * MIB,
  maxCrowdedSide: Infinity,
};

/** One place where an image occurs, and what is sent there. */
interface Occurrence {
  image: Image;
  side: number;
  sent: Block;
}

export function dataUrl(image: Image): string {
  return `data:${image.mediaType};base64,${image.data}`;
}

export function imagesIn(message: Message): Image[] {
  if (message.role !== "user") return [];
  return message.parts
    .flatMap((part) => (part.type === "result" ? part.content : [part]))
    .filter((block) => block.type === "image");
}

/** Puts a note in place of each image that would get the whole request refused, and corrects wrong media types. */
export function fitImages(messages: Message[], limits: ImageLimits): Message[] {
  if (!messages.some(hasImage)) return messages;
  const occurrences = messages.flatMap(imagesIn).map((image) => inspect(image, limits));
  retireOldest(occurrences, limits);
  let next = 0;
  const fit = (block: Block): Block => (block.type === "image" ? (occurrences[next++]?.sent ?? block) : block);
  return messages.map((message) => {
    if (message.role !== "user" || !hasImage(message)) return message;
    const first = next;
    const parts = message.parts.map((part): Block | ResultPart =>
      part.type === "result" ? { ...part, content: part.content.map(fit) } : fit(part),
    );
    return occurrences.slice(first, next).every(({ image, sent }) => sent === image)
      ? message
      : { role: "user", parts };
  });
}

export function hasImage({ parts }: Message): boolean {
  return parts.some((part) => part.type === "image" || (part.type === "result" && hasImages(part)));
}

function inspect(image: Image, limits: ImageLimits): Occurrence {
  const leftOut = (text: string): Occurrence => ({ image, side: 0, sent: { type: "text", text } });
  if (limits.maxCount === 0) return leftOut(STAND_INS.imageUnsupported);
  if (!image.data || limits.unreadable?.has(image)) return leftOut(STAND_INS.imageUnreadable);
  const found = readHeader(image, 1024) ?? readHeader(image, HEADER_CHARACTERS);
  const side = found ? Math.max(found.width, found.height) : 0;
  if (image.data.length > limits.maxBytes || side > limits.maxSide) return leftOut(STAND_INS.imageTooLarge);
  const mediaType = found?.mediaType ?? image.mediaType;
  return { image, side, sent: mediaType === image.mediaType ? image : { ...image, mediaType } };
}

function readHeader(image: Image, characters: number): ReturnType<typeof measureImage> {
  return measureImage(Buffer.from(image.data.slice(0, characters), "base64"));
}

/** Drops the older half of the images whenever a limit is passed. Dropping one at a time would break the prompt cache at every step. */
function retireOldest(occurrences: Occurrence[], limits: ImageLimits): void {
  const kept: Occurrence[] = [];
  for (const occurrence of occurrences) {
    if (occurrence.sent.type !== "image") continue;
    kept.push(occurrence);
    while (kept.length > 1 && !withinLimits(kept, limits)) {
      for (const old of kept.splice(0, kept.length >> 1)) old.sent = { type: "text", text: STAND_INS.imageTooOld };
    }
  }
}

function withinLimits(kept: readonly Occurrence[], limits: ImageLimits): boolean {
  return (
    kept.length <= limits.maxCount &&
    kept.reduce((bytes, { image }) => bytes + image.data.length, 0) <= limits.maxTotalBytes &&
    (kept.length <= CROWD || kept.every(({ side }) => side <= limits.maxCrowdedSide))
  );
}
