// Changes many paths as one. The plan is stored first, and it counts only once its record is in the log. Until then a
// failure or a kill takes it back, so the same command given again does the same thing.
import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { CoveyError, codeOf, messageOf } from "@covey/contracts";
import { z } from "zod";
import { unlessMissing } from "../../files/real-path.js";
import { readJson, writeJson } from "../../landing/ledger.js";
import { fullName, onDisk, pathOf } from "../names.js";
import { announce } from "../record/recorder.js";
import { PENDING } from "../store/layout.js";
import { appendRecords, type Operation, operationSchema, readRecords, type Step } from "../store/log.js";
import { isSame, statOf, type Version } from "../versions.js";
import { present } from "./plan.js";
import { CONFLICT, type Contents, revert } from "./revert.js";

const pendingSchema = z.object({ operation: operationSchema, draft: z.string() });
const OWNER = 0o700;

export class Transaction {
  readonly #folder: string;
  readonly #root: string;
  readonly #contents: Contents;

  constructor(folder: string, root: string, contents: Contents) {
    this.#folder = folder;
    this.#root = root;
    this.#contents = contents;
  }

  /** Gives the name that someone changed meanwhile, if that kept it from happening. Otherwise call `end` afterwards. */
  async commit(operation: Operation): Promise<string | undefined> {
    const draft = `.covey-${randomUUID()}.tmp`;
    const moves = this.#movesOf(operation);
    this.#contents.store(operation.steps.flatMap(({ before, after }) => [before, after]));
    fs.writeFileSync(this.#path("progress"), "");
    await writeJson(this.#path(PENDING), { operation, draft });
    // Nothing is awaited from here on, so no agent of this process sees a part of it.
    const done = announce(moves.map(({ name }) => name));
    let current = "";
    try {
      for (const move of moves) {
        current = move.name;
        if (!isSame(present(move.name, move.before)?.version ?? null, move.before)) {
          this.#takeBack(moves, draft);
          return move.name;
        }
        this.#put(move, draft);
        fs.appendFileSync(this.#path("progress"), ".");
      }
      current = this.#folder;
      appendRecords(this.#folder, [operation]);
      return undefined;
    } catch (cause) {
      this.#takeBack(moves, draft);
      const message = `Nothing was changed, since ${pathOf(current)} could not be written: ${messageOf(cause)}`;
      throw new CoveyError(message, { cause });
    } finally {
      done();
    }
  }

  /** Takes back what a killed process began. If that had come to count, gives it, and `end` must follow. */
  recover(): Operation | undefined {
    const pending = readJson(this.#path(PENDING), pendingSchema);
    if (!pending) return undefined;
    const { operation, draft } = pending;
    if (readRecords(this.#folder).records.some(({ id }) => id === operation.id)) return operation;
    this.#takeBack(this.#movesOf(operation), draft);
    return undefined;
  }

  end(): void {
    for (const name of [PENDING, "progress"]) fs.rmSync(this.#path(name), { force: true });
  }

  #takeBack(moves: readonly Step[], draft: string): void {
    const written = unlessMissing(() => fs.statSync(this.#path("progress")).size) ?? 0;
    const unfinished = moves[written];
    if (unfinished) unlessMissing(() => fs.unlinkSync(onDisk(join(dirname(unfinished.name), draft))));
    for (const [index, move] of [...moves.slice(0, written + 1).entries()].reverse()) {
      const { name } = move;
      const { version: now = null, bytes } = present(name, move.after) ?? {};
      if (now && bytes) this.#contents.add(now.id, bytes);
      // The last move may not have happened. An edit on top of an earlier one is kept.
      const isUnsure = index === written && !isSame(now, move.after) && now?.kind !== "folder";
      const target = isUnsure ? now : revert(now, move, this.#contents);
      if (target === CONFLICT || isSame(now, target) || (target && !present(dirname(name), null))) continue;
      try {
        unlessMissing(() => fs.unlinkSync(onDisk(join(dirname(name), draft))));
        this.#put({ name, before: now, after: target }, draft);
      } catch (cause) {
        if (codeOf(cause) === "ENOTEMPTY" || codeOf(cause) === "ENOTDIR") continue;
        const advice = "Mend that, and the next undo, redo or resume puts the rest back.";
        throw new CoveyError(`${pathOf(name)} could not be put back (${messageOf(cause)}). ${advice}`, { cause });
      }
    }
    this.end();
  }

  #put({ name, before, after }: Step, draft: string): void {
    const path = onDisk(name);
    if (!after) (before?.kind === "folder" ? fs.rmdirSync : fs.unlinkSync)(path);
    else if (after.kind === "folder" || (before?.kind === after.kind && before.id === after.id)) {
      if (!before) fs.mkdirSync(path);
      fs.chmodSync(path, after.mode);
    } else this.#write(name, after, draft);
  }

  #write(name: string, after: Version, draft: string): void {
    const bytes = this.#contents.get(after);
    if (!bytes) throw new CoveyError("Its copy is gone.");
    const copy = onDisk(join(dirname(name), draft));
    if (after.kind === "link") fs.symlinkSync(bytes, copy);
    else writeDraft(copy, bytes, after.mode, statOf(name));
    fs.renameSync(copy, onDisk(name));
  }

  /** The steps as single acts, in an order in which each can be done. A read-only folder is open while it is filled. */
  #movesOf({ steps: stored }: Operation): Step[] {
    const steps = stored.map((step) => ({ ...step, name: fullName(step.name, this.#root) }));
    const isFolder = (version: Version | null): boolean => version?.kind === "folder";
    const open = (version: Version | null): Version | null =>
      version && isFolder(version) ? { ...version, mode: version.mode | OWNER } : version;
    const between = ({ before, after }: Step): Version | null =>
      before && after && isFolder(before) === isFolder(after) ? open(before) : null;
    return [
      ...steps.map(({ name, before }) => ({ name, before, after: open(before) })),
      ...steps.toReversed().map((step) => ({ name: step.name, before: open(step.before), after: between(step) })),
      ...steps.map((step) => ({ name: step.name, before: between(step), after: open(step.after) })),
      ...steps.toReversed().map(({ name, after }) => ({ name, before: open(after), after })),
    ].filter(({ before, after }) => !isSame(before, after));
  }

  #path(name: string): string {
    return join(this.#folder, name);
  }
}

function writeDraft(path: string | Buffer, bytes: Buffer, mode: number, replaced: fs.BigIntStats | undefined): void {
  const file = fs.openSync(path, "wx", 0o600);
  try {
    fs.writeFileSync(file, bytes);
    if (replaced) {
      fs.fdatasyncSync(file);
      // Only root may change an owner.
      if (process.getuid?.() === 0) fs.fchownSync(file, Number(replaced.uid), Number(replaced.gid));
    }
    fs.fchmodSync(file, mode);
  } finally {
    fs.closeSync(file);
  }
}
