import { closeSync, existsSync, fstatSync, openSync, readdirSync, readSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { type Block, CoveyError, messageOf } from "@covey/contracts";
import { imageBlock, imageTypeOf, MAX_IMAGE_BYTES } from "@covey/internal/images";

const IMAGE_NAME = /\.(png|jpe?g|gif|webp)$/i;
const MAX_PASTE_LENGTH = 20_000;
/** A word as a shell reads it, which is how terminals write the paths of dropped files. */
const WORD = /(?:'[^']*'|"[^"]*"|\\.|[^ \n'"\\])+/gs;

export interface Folders {
  cwd: string;
  userHome: string;
}

/** The image files that a paste names, if it names nothing else. They are on this machine, wherever the session is. */
export function pastedImagePaths(pasted: string, folders: Folders): string[] {
  const text = pasted.trim();
  if (text.length > MAX_PASTE_LENGTH || !/\.(png|jpe?g|gif|webp)['"]?$/i.test(text)) return [];
  const words = (text.match(WORD) ?? []).map((word) => word.replace(/'([^']*)'|"([^"]*)"|\\(.)/gs, "$1$2$3"));
  const readings = [text.split("\n"), words].map((names) => names.map((name) => imagePath(name, folders)));
  return readings.find((paths): paths is string[] => paths.length > 0 && !paths.includes(undefined)) ?? [];
}

/** A bare file name is more likely spoken of than meant to be sent. */
function imagePath(name: string, { cwd, userHome }: Folders): string | undefined {
  if (!name.includes("/") || !IMAGE_NAME.test(name)) return undefined;
  try {
    const named = name.startsWith("file://")
      ? fileURLToPath(name)
      : resolve(
          cwd,
          name.replace(/^~(?=\/)/, () => userHome),
        );
    const path = existsSync(named) ? named : lookalike(named);
    return path && statSync(path).isFile() ? path : undefined;
  } catch {
    return undefined;
  }
}

/** macOS names screenshots with a narrow space and decomposed accents, which some terminals make plain. */
function lookalike(path: string): string | undefined {
  const wanted = basename(path).normalize("NFKC");
  const name = readdirSync(dirname(path)).find((each) => each.normalize("NFKC") === wanted);
  return name && join(dirname(path), name);
}

/** Read at once, since a screenshot that is dragged from its preview is soon deleted. Throws if a model could not take it. */
export function readImage(path: string): Block {
  const { bytes, size } = readStart(path);
  const type = imageTypeOf(bytes);
  if (!type) throw new CoveyError(`${path} is not a PNG, JPEG, GIF or WebP image.`);
  return imageBlock(path, type, bytes, size, "Paste a smaller copy.");
}

function readStart(path: string): { bytes: Uint8Array; size: number } {
  let file: number | undefined;
  try {
    file = openSync(path, "r");
    const { size } = fstatSync(file);
    const bytes = Buffer.alloc(Math.min(size, MAX_IMAGE_BYTES));
    return { bytes: bytes.subarray(0, readSync(file, bytes)), size };
  } catch (error) {
    throw new CoveyError(`${path} cannot be read: ${messageOf(error)}`);
  } finally {
    if (file !== undefined) closeSync(file);
  }
}
