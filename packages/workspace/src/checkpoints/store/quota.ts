// Keeps the checkpoints of all sessions within their limits.
import { randomUUID } from "node:crypto";
import { readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import type { CheckpointSettings, Settings } from "@covey/contracts";
import { isOfEndedProcess, machineName } from "@covey/internal/temporary";
import { unlessMissing } from "../../files/real-path.js";
import { wasRead } from "../versions.js";
import { LIVE, LOG, PENDING } from "./layout.js";
import { appendRecords, readRecords } from "./log.js";
import { type Objects, objectsSize } from "./objects.js";

export type Limits = Required<CheckpointSettings>;

const DAY_MS = 86_400_000;
/** Other processes add to the store too. */
const RECOUNT_MS = 30_000;
/** Pruning frees this share of the store more than it must, so that the next file does not prune again. */
const HEADROOM = 0.1;

export function limitsOf({ checkpoints }: Pick<Settings, "checkpoints">): Limits {
  const {
    maxFileBytes = 16 * 1024 ** 2,
    maxStoreBytes = 1024 ** 3,
    maxAgeDays = 30,
  } = typeof checkpoints === "object" ? checkpoints : {};
  return { maxFileBytes, maxStoreBytes, maxAgeDays };
}

/** What a session cannot give up: the records since a time, and the contents that files have now. */
export type InUse = () => { since: number; ids: ReadonlySet<string> };

export class Quota {
  readonly #folder: string;
  readonly #objects: Objects;
  readonly #limits: Limits;
  readonly #inUse: InUse | undefined;
  #used = 0;
  #countedAt = 0;
  /** Pruning has freed all that it can, for the work that began at this time. */
  #spentFor: number | undefined;

  constructor(folder: string, objects: Objects, limits: Limits, inUse?: InUse) {
    this.#folder = folder;
    this.#objects = objects;
    this.#limits = limits;
    this.#inUse = inUse;
  }

  /** Lets pruning be tried again. */
  renew(since: number): void {
    if (since !== this.#spentFor) this.#spentFor = undefined;
  }

  /** Makes room if need be: other sessions' checkpoints go first, the oldest first, and then this one's earliest. */
  take = (bytes: number): boolean => {
    const { maxStoreBytes } = this.#limits;
    if (bytes > maxStoreBytes) return false;
    const fits = (): boolean => this.#used + bytes <= maxStoreBytes;
    if (Date.now() - this.#countedAt > RECOUNT_MS) this.#count(Number.POSITIVE_INFINITY);
    if (!fits() && this.#spentFor === undefined) {
      const goal = Math.max(0, maxStoreBytes * (1 - HEADROOM) - bytes);
      this.#count(goal);
      if (!fits()) this.#pruneOwn(goal);
    }
    if (!fits()) return false;
    this.#used += bytes;
    return true;
  };

  give(bytes: number): void {
    this.#used -= bytes;
  }

  /** Adds up the store, and removes the sessions that are too old or keep it above `goal`. */
  #count(goal: number): void {
    const parent = dirname(this.#folder);
    const others = (unlessMissing(() => readdirSync(parent)) ?? [])
      .map((name) => join(parent, name))
      .filter((folder) => folder !== this.#folder)
      .map((folder) => ({ folder, size: objectsSize(folder) + filesSize(folder), at: usedAt(folder) }))
      .sort((a, b) => a.at - b.at);
    this.#used = others.reduce((sum, { size }) => sum + size, this.#objects.size + filesSize(this.#folder));
    this.#countedAt = Date.now();
    for (const { folder, size, at } of others) {
      if (this.#used <= goal && Date.now() - at < this.#limits.maxAgeDays * DAY_MS) break;
      if (isBusy(folder)) continue;
      try {
        // Without its records first, a removal that is cut short leaves nothing that seems whole.
        for (const path of [join(folder, LOG), folder]) rmSync(path, { recursive: true, force: true });
        this.#used -= size;
      } catch {
        // Another process is removing it, or it is not a session's. It still counts.
      }
    }
  }

  #pruneOwn(goal: number): void {
    const { since = 0, ids } = this.#inUse?.() ?? {};
    const { records } = readRecords(this.#folder);
    const lastUse = new Map<string, number>();
    const idsOf = records.map((record) =>
      ("steps" in record ? record.steps : [])
        .flatMap(({ before, after }) => [before, after])
        .flatMap((version) => (version && wasRead(version) && !ids?.has(version.id) ? version.id : [])),
    );
    for (const [index, used] of idsOf.entries()) for (const id of used) lastUse.set(id, index);
    let count = 0;
    for (const [index, record] of records.entries()) {
      if (this.#used <= goal || ("at" in record && record.at >= since)) break;
      const before = this.#used;
      for (const id of idsOf[index] ?? []) if (lastUse.get(id) === index) this.#used -= this.#objects.remove(id);
      if (this.#used < before) count = index + 1;
    }
    if (count > 0) appendRecords(this.#folder, [{ type: "pruned", id: randomUUID(), count }]);
    if (this.#used > goal) this.#spentFor = since;
  }
}

function filesSize(folder: string): number {
  return [LOG, LIVE.copies, LIVE.state].reduce((sum, name) => sum + (statIn(folder, name)?.size ?? 0), 0);
}

function usedAt(folder: string): number {
  return (statIn(folder, LOG) ?? statIn(folder, "."))?.mtimeMs ?? 0;
}

/** A live process records there, or an undo has yet to be finished or taken back. */
function isBusy(folder: string): boolean {
  const owner = unlessMissing(() => readFileSync(join(folder, LIVE.owner), "utf8"));
  return (
    (owner !== undefined && !isOfEndedProcess(owner, `${machineName()}-`)) || statIn(folder, PENDING) !== undefined
  );
}

function statIn(folder: string, name: string) {
  return unlessMissing(() => statSync(join(folder, name), { throwIfNoEntry: false }));
}
