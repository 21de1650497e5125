import { createHash } from "node:crypto";
import type { FileContent, ReceiptFile } from "@covey/contracts";

export type Counts = Pick<ReceiptFile, "added" | "removed" | "uncounted">;

const MAX_KEPT_BYTES = 32 * 1024 * 1024;
/** Git looks this far for a NUL too. */
const SNIFFED_BYTES = 8000;
/** Past this many changed lines, an exact diff would hold up the whole tree. */
const MAX_EDITS = 1000;
const NOTHING = new Uint8Array();

/**
 * Names each version of a file, and keeps the latest ones. With them, many changes to a file are counted as one;
 * without, as after a crash, the changes' own counts are added up.
 */
export class Contents {
  readonly #kept = new Map<string, FileContent>();
  #size = 0;

  /** Null stands for no file. */
  keep(content: FileContent | undefined): string | null {
    if (content === undefined) return null;
    const id = createHash("sha256").update(content).digest("base64url").slice(0, 16);
    if (!this.#kept.has(id)) this.#size += content.length;
    this.#kept.set(id, content);
    for (const [oldest, { length }] of this.#kept) {
      if (this.#size <= MAX_KEPT_BYTES) break;
      this.#kept.delete(oldest);
      this.#size -= length;
    }
    return id;
  }

  /** Undefined unless both versions are still kept. */
  async count(before: string | null, after: string | null): Promise<Counts | undefined> {
    const [from, to] = [before, after].map((id) => (id === null ? NOTHING : this.#kept.get(id)));
    return from === undefined || to === undefined ? undefined : countLines(from, to);
  }
}

export async function countLines(before: FileContent = NOTHING, after: FileContent = NOTHING): Promise<Counts> {
  if (typeof before === "string" || typeof after === "string") return { added: 0, removed: 0, uncounted: "large" };
  if ([before, after].some((bytes) => bytes.subarray(0, SNIFFED_BYTES).includes(0)))
    return { added: 0, removed: 0, uncounted: "binary" };
  const [from, to] = [linesOf(before), linesOf(after)];
  const common = await commonLines(from, to);
  return { added: to.length - common, removed: from.length - common };
}

function linesOf({ buffer, byteOffset, length }: Uint8Array): string[] {
  return (
    Buffer.from(buffer, byteOffset, length)
      .toString("latin1")
      .match(/[^\n]*\n|[^\n]+/g) ?? []
  );
}

async function commonLines(from: readonly string[], to: readonly string[]): Promise<number> {
  // A line that only one side has cannot be common, and without those even a rewrite is a small diff.
  const [inFrom, inTo] = [new Set(from), new Set(to)];
  const [left, right] = [from.filter((line) => inTo.has(line)), to.filter((line) => inFrom.has(line))];
  if (left.length === 0) return 0;
  const { diffArrays } = await import("diff");
  const parts = diffArrays(left, right, { maxEditLength: MAX_EDITS });
  if (parts) return parts.reduce((sum, { added, removed, count }) => (added || removed ? sum : sum + count), 0);
  return left.filter((line, index) => line === right[index]).length;
}
