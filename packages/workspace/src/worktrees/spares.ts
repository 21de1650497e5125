// Checked-out folders, folders of package links and packs that belong to no worktree.
// They hold nobody's work, so any of them can be deleted at any time.
import { randomUUID } from "node:crypto";
import { mkdirSync, readdirSync, renameSync, rmdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isOfEndedProcess, machineName } from "@covey/internal/temporary";
import { orNothing, unlessMissing } from "../files/real-path.js";
import { removeApart } from "./remove-folder.js";

const IDLE_MS = 120_000;
/** Some disks take many times as long to delete a file as to write it, and nobody should wait for that. */
const CLOSE_MS = 500;
const LARGE_INDEX_BYTES = 80_000;
const FILES = "files";

/** What a folder's files were written for. Only a worktree with the same `pool` and `key` gets them. */
export interface Stock {
  pool: string;
  /** Stands for the checkout, and for all of its settings that decide what git writes. */
  key: string;
  commit: string;
}

export interface Spare extends Stock {
  /** Holds the other two. */
  folder: string;
  root: string;
  index: string;
  /** The files of `commit` that it lacks. Without this, only git can tell how it differs. */
  missing?: readonly string[];
}

/** Whether an index has more than about a thousand files. */
export function isLarge(index: string): boolean {
  return (orNothing(() => statSync(index).size) ?? 0) >= LARGE_INDEX_BYTES;
}

export class Spares {
  readonly #folder: string;
  readonly #idle = new Map<Spare, NodeJS.Timeout>();
  readonly #removals = new Set<Promise<void>>();

  constructor(folder: string) {
    this.#folder = folder;
  }

  /** An empty one, for the caller to fill and then to `add` or `discard`. */
  open({ pool, key, commit }: Stock): Spare {
    const folder = join(this.#folder, `${machineName()}-${process.pid}-${randomUUID().slice(0, 8)}`);
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    return { pool, key, commit, folder, root: join(folder, FILES), index: join(folder, "index") };
  }

  add(spare: Spare): void {
    this.#idle.set(spare, setTimeout(() => this.discard(spare), IDLE_MS).unref());
  }

  take({ pool, key }: Stock): Spare | undefined {
    const spare = [...this.#idle.keys()].findLast((each) => each.pool === pool && each.key === key);
    if (spare) this.#forget(spare);
    return spare;
  }

  /** Puts off its deletion, and says whether it is still there. */
  renew(spare: Spare): boolean {
    return this.#idle.get(spare)?.refresh() !== undefined;
  }

  /** Deletes it in the background. */
  discard(spare: Spare): void {
    this.#forget(spare);
    this.#remove(spare.folder);
  }

  /** Deletes the pool's, and those that killed processes left. A large one may still be going when this resolves. */
  async close(pool?: string): Promise<void> {
    for (const spare of this.#idle.keys()) if (spare.pool === pool) this.discard(spare);
    for (const name of unlessMissing(() => readdirSync(this.#folder)) ?? [])
      if (isOfEndedProcess(name, `${machineName()}-`)) this.#remove(join(this.#folder, name));
    const waiting = new AbortController();
    await Promise.race([Promise.all(this.#removals), sleep(CLOSE_MS, undefined, { signal: waiting.signal })]);
    waiting.abort();
    orNothing(() => rmdirSync(this.#folder));
  }

  #forget(spare: Spare): void {
    clearTimeout(this.#idle.get(spare));
    this.#idle.delete(spare);
  }

  /** What cannot be deleted now is tried again by a later process. */
  #remove(folder: string): void {
    // A process in another container may look ended. It must not take a folder that is half deleted.
    const going = folder.replace(/(-going)?$/, "-going");
    orNothing(() => renameSync(folder, going));
    const isWorthWaiting = !isLarge(join(going, "index"));
    const removal = removeApart(join(going, FILES), going).then(() => void this.#removals.delete(removal));
    if (isWorthWaiting) this.#removals.add(removal);
  }
}
