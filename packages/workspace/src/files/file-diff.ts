import type { FileDiff } from "@covey/contracts";
import { createDecoder, encodingOf } from "./encoding.js";

const CONTEXT = 3;
/** Bounds on the search, and on what is stored with a result. Past them, a front end shows the call's own text. */
const MAX_EDITS = 1000;
const MAX_CHARACTERS = 100_000;

/** The lines that differ between two versions of a text file, with some around them. */
export async function fileDiff(path: string, old: Uint8Array, fresh: Uint8Array): Promise<FileDiff | undefined> {
  const [before, after] = [await linesOf(old), await linesOf(fresh)];
  if (!before || !after) return undefined;
  // Most edits touch a few lines of a long file, so only those are compared.
  let start = 0;
  let end = 0;
  const shorter = Math.min(before.length, after.length);
  while (start < shorter && before[start] === after[start]) start++;
  while (end < shorter - start && before.at(-1 - end) === after.at(-1 - end)) end++;
  const skipped = Math.max(0, start - CONTEXT);
  const middle = (lines: string[]): string =>
    lines
      .slice(skipped, lines.length - Math.max(0, end - CONTEXT))
      .map((line) => `${line}\n`)
      .join("");

  const { structuredPatch } = await import("diff");
  const options = { context: CONTEXT, maxEditLength: MAX_EDITS };
  const hunks = structuredPatch("", "", middle(before), middle(after), "", "", options)?.hunks.map(
    ({ oldStart, newStart, lines }) => ({ oldStart: oldStart + skipped, newStart: newStart + skipped, lines }),
  );
  const size = hunks?.flatMap(({ lines }) => lines).reduce((sum, line) => sum + line.length, 0) ?? 0;
  return hunks?.length && size <= MAX_CHARACTERS ? { path, hunks } : undefined;
}

async function linesOf(bytes: Uint8Array): Promise<string[] | undefined> {
  const encoding = await encodingOf(bytes);
  if (!encoding) return undefined;
  const decode = createDecoder(encoding);
  const lines = (decode(bytes.subarray(encoding.markBytes)) + decode()).split(/\r?\n/);
  return lines.at(-1) === "" ? lines.slice(0, -1) : lines;
}
