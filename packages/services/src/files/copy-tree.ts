import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CoveyError } from "@covey/contracts";
import { type WalkOptions, walk } from "./walk.js";

export const MAX_BYTES = 500 * 1024 * 1024;
const MAX_ENTRIES = 50_000;

/** Returns a function to call with each entry's size, which throws once they add up to more than a plugin can be. */
export function sizeGuard(what: string): (bytes: number) => void {
  let [entries, total] = [0, 0];
  return (bytes) => {
    entries += 1;
    total += bytes;
    if (total <= MAX_BYTES && entries <= MAX_ENTRIES) return;
    throw new CoveyError(`${what} holds more than 500 MB or 50,000 files. Name the plugin's own folder.`);
  };
}

/** Copies with links replaced by what they lead to, so that the copy stands alone. Returns a digest of the content. */
export function copyTree(from: string, to: string, options: WalkOptions): string {
  const count = sizeGuard(from);
  const entries = Array.from(walk(from, options), (entry) => {
    count(entry.stats.size);
    return entry;
  });
  const digest = createHash("sha256");
  mkdirSync(to, { recursive: true });
  for (const { relativePath, realPath, stats } of entries) {
    if (stats.isDirectory()) {
      mkdirSync(join(to, relativePath), { recursive: true });
      continue;
    }
    const content = readFileSync(realPath);
    const mode = stats.mode & 0o100 ? 0o755 : 0o644;
    writeFileSync(join(to, relativePath), content, { mode });
    digest.update(`${relativePath}\0${mode}\0${content.length}\0`).update(content);
  }
  return `sha256:${digest.digest("hex")}`;
}
