import { crc32, deflateSync } from "node:zlib";

/** As PDF.js gives a picture. `kind` 1 is a bit for each pixel, with rows padded to bytes; 2 is RGB, and 3 RGBA. */
export interface Pixels {
  width: number;
  height: number;
  kind: number;
  data: Uint8Array | Uint8ClampedArray;
}

/** In grey, this always fits the size that providers allow. */
const MAX_SIDE = 1800;

/** A grey PNG, made smaller by a whole factor if need be. */
export function pngOf(pixels: Pixels): Uint8Array {
  const factor = Math.ceil(Math.max(pixels.width, pixels.height) / MAX_SIDE);
  const [width, height] = [Math.ceil(pixels.width / factor), Math.ceil(pixels.height / factor)];
  // Each row starts with a zero, for no filter.
  const rows = Buffer.alloc((width + 1) * height);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      let sum = 0;
      for (let part = 0; part < factor * factor; part++)
        sum += greyAt(pixels, x * factor + (part % factor), y * factor + Math.floor(part / factor));
      rows[y * (width + 1) + x + 1] = sum / (factor * factor);
    }
  }
  const header = Buffer.concat([uint32(width), uint32(height), Buffer.from([8, 0, 0, 0, 0])]);
  return Buffer.concat([
    Buffer.from("89504e470d0a1a0a", "hex"),
    chunk("IHDR", header),
    chunk("IDAT", deflateSync(rows)),
    chunk("IEND", Buffer.alloc(0)),
  ]);
}

function greyAt({ width, height, kind, data }: Pixels, x: number, y: number): number {
  if (x >= width || y >= height) return 255;
  if (kind === 1) return ((data[y * Math.ceil(width / 8) + (x >> 3)] ?? 0) >> (7 - (x & 7))) & 1 ? 255 : 0;
  const at = (y * width + x) * (kind + 1);
  const grey = 0.3 * (data[at] ?? 0) + 0.59 * (data[at + 1] ?? 0) + 0.11 * (data[at + 2] ?? 0);
  return kind === 3 ? 255 - ((255 - grey) * (data[at + 3] ?? 0)) / 255 : grey;
}

function chunk(type: string, data: Buffer): Buffer {
  const body = Buffer.concat([Buffer.from(type), data]);
  return Buffer.concat([uint32(data.length), body, uint32(crc32(body))]);
}

function uint32(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}
