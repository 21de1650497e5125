// What has become of each worktree's changes. It is kept beside the worktrees, where no child can write.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { CoveyError } from "@covey/contracts";
import { z } from "zod";
import { createFiles } from "../files/files.js";
import { unlessMissing } from "../files/real-path.js";

const files = createFiles();

/** The child's files as they were when they landed. They count only while the worktree has that `base`. */
export const receiptSchema = z.object({
  id: z.string(),
  destination: z.string(),
  base: z.string(),
  tree: z.string(),
  leftOut: z.array(z.string()),
  commit: z.string().optional(),
});
export type Receipt = z.infer<typeof receiptSchema>;

/** It lapses when the child's files are no longer `tree`. */
const verdictSchema = z.object({
  state: z.enum(["working", "ready", "landed", "conflict", "failed_check"]),
  reason: z.string(),
  tree: z.string().optional(),
});

const entrySchema = z.object({
  landed: z.array(receiptSchema).default([]),
  left: verdictSchema.optional(),
  held: verdictSchema.optional(),
  /** The last time that a destination was merged into the worktree. */
  update: z
    .object({
      commit: z.string(),
      base: z.string(),
      before: z.string(),
      marked: z.array(z.string()),
      unmarked: z.array(z.string()),
      /** When each of `unmarked` was written. Absent until the worktree has its new files. */
      writtenAt: z.array(z.number().nullable()).optional(),
    })
    .optional(),
});
export type Entry = z.infer<typeof entrySchema>;

export class Ledger {
  readonly folder: string;

  constructor(folder: string) {
    this.folder = folder;
  }

  read(id: string): Entry {
    return readJson(this.#pathOf(id), entrySchema) ?? { landed: [] };
  }

  change(id: string, changes: Partial<Entry>): Promise<void> {
    return writeJson(this.#pathOf(id), { ...this.read(id), ...changes });
  }

  async record(receipts: readonly Receipt[]): Promise<void> {
    for (const receipt of receipts) {
      const elsewhere = this.read(receipt.id).landed.filter(({ destination }) => destination !== receipt.destination);
      await this.change(receipt.id, { landed: [...elsewhere, receipt], left: undefined, update: undefined });
    }
  }

  /** For an undo or a redo: `receipt` is what now stands at the destination of `landing`, which it `knows`. */
  async restore(landing: Receipt, receipt: Receipt | undefined): Promise<void> {
    const { id } = landing;
    const elsewhere = this.read(id).landed.filter(({ destination }) => destination !== landing.destination);
    await this.change(id, { landed: receipt ? [...elsewhere, receipt] : elsewhere });
  }

  knows(id: string): boolean {
    return existsSync(this.#pathOf(id));
  }

  remove(id: string): Promise<void> {
    return files.remove(this.#pathOf(id));
  }

  #pathOf(id: string): string {
    return join(this.folder, `${id}.json`);
  }
}

export function readJson<Value>(path: string, schema: z.ZodType<Value>): Value | undefined {
  const text = unlessMissing(() => readFileSync(path, "utf8"));
  try {
    return text === undefined ? undefined : schema.parse(JSON.parse(text));
  } catch (cause) {
    throw new CoveyError(`${path} is damaged. Remove that file; the children's work stays as it is.`, { cause });
  }
}

export function writeJson(path: string, value: unknown): Promise<void> {
  return files.write(path, `${JSON.stringify(value, null, 2)}\n`);
}
