import { type ImageType, imageTypeOf } from "@covey/internal/images";

export { imageBlock } from "@covey/internal/images";

/** GIF's signature is plain letters, with which a text file may start too. A real GIF also holds a NUL. */
export function imageTypeOfFile(bytes: Uint8Array): ImageType | undefined {
  const type = imageTypeOf(bytes);
  return type === "image/gif" && !bytes.includes(0) ? undefined : type;
}
