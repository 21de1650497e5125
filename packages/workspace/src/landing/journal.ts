// Changes many files as one. Each file's old and new content is put aside first, so that the change can be finished or
// taken back after a kill. A file is replaced only while it is still as it was.
import { randomUUID } from "node:crypto";
import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { CoveyError, messageOf } from "@covey/contracts";
import { z } from "zod";
import { appendRecords, changeSchema } from "../checkpoints/store/log.js";
import { unlessMissing } from "../files/real-path.js";
import { beside, Folder } from "./folder.js";
import { type Ledger, type Receipt, readJson, receiptSchema, writeJson } from "./ledger.js";

const fileSchema = z.object({ name: z.string(), before: z.string().nullable(), after: z.string().nullable() });
const planSchema = z.object({
  files: z.array(fileSchema),
  receipts: z.array(receiptSchema),
  draft: z.string(),
  checkpoints: z.array(z.object({ folder: z.string(), change: changeSchema })).optional(),
});
type PlannedFile = z.infer<typeof fileSchema>;
type Plan = z.infer<typeof planSchema>;
type Side = "before" | "after";

export class Journal {
  /** Where the caller puts the new files, under their own names. */
  readonly stage: string;
  readonly #folder: string;
  readonly #checkout: Folder;
  readonly #cwd: string;
  readonly #ledger: Ledger;

  /** `cwd` is a folder's name in the checkout, which stays even if it is left empty. */
  constructor(folder: string, checkout: Folder, cwd: string, ledger: Ledger) {
    this.stage = join(folder, "after");
    this.#folder = folder;
    this.#checkout = checkout;
    this.#cwd = cwd;
    this.#ledger = ledger;
  }

  /** Puts aside the present files, and gives the folder of those copies. */
  begin(names: readonly string[]): Folder {
    for (const side of ["before", "after"]) mkdirSync(join(this.#folder, side), { recursive: true, mode: 0o700 });
    const before = this.#side("before");
    for (const name of names) {
      const stats = this.#checkout.stat(name);
      if (stats?.isFile() || stats?.isSymbolicLink()) before.copyFrom(this.#checkout, name);
    }
    return before;
  }

  /** Gives each name its staged file, or deletes it if it has none. False if one has changed since `begin`. */
  async commit(names: readonly string[], receipts: Receipt[], checkpoints?: Plan["checkpoints"]): Promise<boolean> {
    const [before, after] = [this.#side("before"), this.#side("after")];
    const files = names.map((name) => ({ name, before: before.fingerprint(name), after: after.fingerprint(name) }));
    const plan: Plan = { files, receipts, checkpoints, draft: `.covey-${randomUUID()}.tmp` };
    await writeJson(this.#path("plan.json"), plan);
    return this.#carryOut(plan);
  }

  /** Finishes what a killed process began. If its files have been changed since, takes it back instead. */
  async recover(): Promise<void> {
    const plan = readJson(this.#path("plan.json"), planSchema);
    if (!plan) return this.discard();
    this.#removeDrafts(plan);
    if (existsSync(this.#path("undoing"))) await this.#takeBack(plan);
    else await this.#carryOut(plan);
  }

  /** Drops what was staged, unless files may have been written from it. */
  discard(): void {
    if (!existsSync(this.#path("plan.json"))) rmSync(this.#folder, { recursive: true, force: true });
  }

  async #carryOut(plan: Plan): Promise<boolean> {
    const isWhole = await this.#forward(plan).catch(async (cause) => {
      await this.#takeBack(plan);
      throw new CoveyError(`Nothing was landed, since a file could not be written: ${messageOf(cause)}`, { cause });
    });
    await (isWhole ? this.#record(plan) : this.#takeBack(plan));
    return isWhole;
  }

  async #record({ receipts, checkpoints = [] }: Plan): Promise<void> {
    await this.#ledger.record(receipts);
    for (const { folder, change } of checkpoints) appendRecords(folder, [change]);
    this.#end();
  }

  async #forward(plan: Plan): Promise<boolean> {
    const written = unlessMissing(() => readFileSync(this.#path("written")).length) ?? 0;
    for (const [index, file] of inOrder(plan, "after").entries()) {
      await nextTurn();
      const now = this.#checkout.fingerprint(file.name);
      if (index < written) {
        // An edit on top of what was written keeps the change. Putting the old file back does not.
        if (now === file.before && now !== file.after) return false;
        continue;
      }
      if (now !== file.after && (now !== file.before || !this.#put(file, "after", plan))) return false;
      appendFileSync(this.#path("written"), ".");
    }
    return true;
  }

  async #takeBack(plan: Plan): Promise<void> {
    writeFileSync(this.#path("undoing"), "");
    this.#removeDrafts(plan);
    for (const file of inOrder(plan, "before")) {
      await nextTurn();
      if (this.#checkout.fingerprint(file.name) === file.after) this.#put(file, "before", plan);
    }
    this.#end();
  }

  /** False if something else stands in the way, or the copy did not survive a loss of power. */
  #put(file: PlannedFile, side: Side, { draft }: Plan): boolean {
    const { name } = file;
    const checkout = this.#checkout;
    if (file[side] === null) {
      checkout.remove(name, this.#cwd);
      return true;
    }
    const isFree = checkout.blocker(name) === undefined && checkout.contents(name).every((each) => each === name);
    if (!isFree || this.#side(side).fingerprint(name) !== file[side]) return false;
    checkout.copyFrom(this.#side(side), name, draft);
    return true;
  }

  #removeDrafts({ files, draft }: Plan): void {
    for (const name of new Set(files.map((file) => beside(file.name, draft))))
      if (this.#checkout.stat(name)) this.#checkout.remove(name, this.#cwd);
  }

  #end(): void {
    rmSync(this.#path("plan.json"));
    this.discard();
  }

  #side(side: Side): Folder {
    return new Folder(this.#path(side));
  }

  #path(name: string): string {
    return join(this.#folder, name);
  }
}

/** Deletions go first, so that a file can take a folder's place, and a folder a file's. */
function inOrder({ files }: Plan, side: Side): PlannedFile[] {
  return files.toSorted((a, b) => Number(a[side] !== null) - Number(b[side] !== null));
}
