// What each watched path held when it was last looked at, and where its content can be had.
import type { BigIntStats } from "node:fs";
import { join } from "node:path";
import { isWithin } from "@covey/internal";
import type { Environment } from "../../environment.js";
import { inodeIn, stampOf, withoutDevice } from "../../files/git-index.js";
import { LIVE } from "../store/layout.js";
import { appendLines, readLines, type Step } from "../store/log.js";
import { Objects } from "../store/objects.js";
import { type Limits, Quota } from "../store/quota.js";
import { isSame, readVersion, type Version, wasRead } from "../versions.js";
import { Copies } from "./copies.js";
import { blobsIn } from "./repository.js";
import { type Age, ageOf } from "./stat-index.js";
import type { Writer } from "./writers.js";

/** The share of the store that one session's copies of unchanged files may take. */
const COPIES_SHARE = 0.25;

interface Seen extends Version {
  stamp: string;
  age: Age;
}

/** What is stored for the process that takes over after a kill. */
export type StateLine =
  | ["path", string, (Version & { stamp: string }) | null]
  | ["passed", string]
  | ["repository", string]
  | ["tree", string]
  | ["writer", number, Writer | null];

export interface Difference extends Step {
  bytes?: Buffer;
  stats?: BigIntStats;
  /** It was changed in place. */
  isSameFile: boolean;
}

export interface Expectation {
  /** If it is not known, it was not there before. Otherwise it is only now being watched. */
  isNew?: boolean;
  /** The blob that a repository has for it. */
  tracked?: string;
  /** If that has the same bytes, no copy is made. */
  borrows?: boolean;
  /** What `verbatimIn` gave for it. */
  verbatim?: string;
  /** It is about to be changed, so it is copied whatever the copies take already. */
  isWanted?: boolean;
}

export class Baseline {
  readonly objects: Objects;
  readonly quota: Quota;
  readonly passedOver = new Set<string>();
  /** The files that no stat index holds. */
  readonly loose = new Set<string>();
  readonly #folder: string;
  readonly #env: Environment;
  readonly #limits: Limits;
  readonly #copies: Copies;
  readonly #seen = new Map<string, Seen>();
  /** Of the files that could be brought back. */
  readonly #inodes = new Set<string>();
  readonly #repositories = new Set<string>();
  /** Contents that records name, and that only a repository has. */
  readonly #owed = new Set<string>();
  #unsaved: StateLine[] = [];
  #compactAt: number;

  constructor(folder: string, env: Environment, limits: Limits, workBegan: () => number) {
    this.#folder = folder;
    this.#env = env;
    this.#limits = limits;
    this.objects = new Objects(folder);
    this.quota = new Quota(folder, this.objects, limits, () => ({ since: workBegan(), ids: this.#presentIds() }));
    this.#copies = new Copies(join(folder, LIVE.copies), this.quota);
    this.#compactAt = limits.maxStoreBytes * COPIES_SHARE;
  }

  /** Takes up what a killed process knew. Gives its open calls, and the folders that it had listed whole. */
  load(): { writers: Writer[]; trees: string[] } {
    const writers = new Map<number, Writer | null>();
    const trees: string[] = [];
    for (const line of readLines(join(this.#folder, LIVE.state)) as (StateLine | undefined)[]) {
      // With a line missing, an old file could pass for a new one.
      if (!line) return { writers: [], trees: [] };
      if (line[0] === "path") this.#restore(line[1], line[2]);
      else if (line[0] === "passed") this.passedOver.add(line[1]);
      else if (line[0] === "repository") this.#repositories.add(line[1]);
      else if (line[0] === "tree") trees.push(line[1]);
      else writers.set(line[1], line[2]);
    }
    return { writers: [...writers.values()].filter((writer) => writer !== null), trees };
  }

  has(name: string): boolean {
    return this.#seen.has(name);
  }

  hasFile(name: string): boolean {
    return (this.#seen.get(name)?.kind ?? "folder") !== "folder";
  }

  names(): string[] {
    return [...this.#seen.keys()];
  }

  isOld(name: string): boolean {
    const seen = this.#seen.get(name);
    return seen?.age === "old" && wasRead(seen);
  }

  /** The files under `root` that a stat index can hold. */
  oldFilesIn(root: string): [string, string, string][] {
    const files: [string, string, string][] = [];
    for (const [name, { stamp, id }] of this.#seen)
      if (this.isOld(name) && isWithin(name, root)) files.push([name, stamp, id]);
    return files;
  }

  addRepository(root: string): void {
    if (!this.#repositories.has(root)) this.note(["repository", root]);
    this.#repositories.add(root);
  }

  /** Brings a path up to date, and gives the change if there is one. The caller then keeps or passes it. */
  check(
    name: string,
    stats: BigIntStats | undefined,
    { isNew, tracked, borrows, verbatim, isWanted }: Expectation,
  ): Difference | undefined {
    const seen = this.#seen.get(name);
    if (!seen && !stats) return undefined;
    const stamp = stats ? stampOf(stats) : "";
    const isUntouched = stats && seen?.stamp === stamp && seen.age !== "fresh";
    if (isUntouched) seen.age = ageOf(stats);
    if (isUntouched && !(isWanted && seen.kind !== "folder" && !this.#holds(seen.id))) return undefined;
    const age = stats ? ageOf(stats) : "fresh";
    const hasRoom = isWanted || this.#copies.size < this.#limits.maxStoreBytes * COPIES_SHARE;
    const isSameStamp = seen?.stamp === stamp;
    const mayRead = hasRoom || tracked !== undefined || (seen ? !isSameStamp || wasRead(seen) : isNew === true);
    const isBlob = !seen && !isNew && borrows === true && verbatim === tracked + withoutDevice(stamp);
    const read = stats && readVersion(name, stats, this.#limits.maxFileBytes, mayRead && !isBlob);
    if (isBlob && tracked && read?.version.id.startsWith("unread:")) {
      read.version.id = tracked;
      this.#inodes.add(inodeIn(stamp));
    }
    const before = seen ? { kind: seen.kind, mode: seen.mode, id: seen.id } : null;
    const after = read?.version ?? null;
    this.#set(name, after && { ...after, stamp, age });
    if (!isSameStamp || !isSame(before, after)) this.note(["path", name, after && { ...after, stamp: btoa(stamp) }]);
    const isChange = seen ? !isSame(before, after) && !(isSameStamp && !wasRead(seen)) : isNew && after !== null;
    const isSameFile = seen !== undefined && inodeIn(seen.stamp) === inodeIn(stamp);
    if (isChange) return { name, before, after, bytes: read?.bytes, stats, isSameFile };
    if (read?.bytes && (isWanted || !seen)) {
      if (read.version.id === tracked) this.#inodes.add(inodeIn(stamp));
      if (hasRoom && !(borrows && read.version.id === tracked)) this.#copy(read.version.id, read.bytes, stamp);
    }
    return undefined;
  }

  /** For a change that is nobody's, and may be the start of an agent's. */
  pass({ after, bytes, stats }: Difference, isWanted = false): void {
    if (!after || !bytes || !stats) return;
    if (this.#copies.size >= this.#compactAt) {
      this.#copies.keepOnly(this.#presentIds());
      this.#compactAt = Math.max(this.#compactAt, this.#copies.size * 1.25);
    }
    if (isWanted || this.#copies.size < this.#compactAt) this.#copy(after.id, bytes, stampOf(stats));
  }

  /** Stores both sides of an agent's change. A file from before `since` that was never seen here has been moved in. */
  keep({ name, before, after, bytes, stats, isSameFile }: Difference, since: number): Step {
    const { objects, quota } = this;
    const inode = stats ? inodeIn(stampOf(stats)) : "";
    const born = Number(stats?.birthtimeMs ?? 0);
    const isOtherFile = bytes !== undefined && before?.id !== after?.id && !isSameFile && !this.#inodes.has(inode);
    const movedIn = isOtherFile && born > 0 && born < since;
    if (before && wasRead(before) && !objects.has(before.id)) {
      const earlier = this.#copies.get(before.id);
      if (earlier) objects.put(before.id, earlier, quota.take);
      else this.#owed.add(before.id);
    }
    if (after && bytes && !objects.has(after.id)) objects.put(after.id, bytes, quota.take);
    if (bytes) this.#inodes.add(inode);
    return { name, before, after, ...(movedIn && { movedIn }) };
  }

  /** Copies what records name from the repositories, which may lose it later. */
  async fetchOwed(): Promise<void> {
    const owed = new Set(this.#owed);
    this.#owed.clear();
    for (const root of this.#repositories) {
      const ids = [...owed].filter((id) => !this.objects.has(id));
      if (ids.length === 0) return;
      try {
        for await (const [id, bytes] of blobsIn(this.#env, root, ids)) this.objects.put(id, bytes, this.quota.take);
      } catch {
        // The repository is gone, or the disk is full. An undo names the files that have no copy.
      }
    }
  }

  note(line: StateLine): void {
    this.#unsaved.push(line);
  }

  /** Gives what stores the state as it is now. That must come after the records of the changes that led to it. */
  snapshot(): () => void {
    const lines = this.#unsaved;
    this.#unsaved = [];
    return () => {
      this.objects.saveSize();
      appendLines(join(this.#folder, LIVE.state), lines);
    };
  }

  close(): void {
    this.#copies.close();
  }

  #restore(name: string, stored: (Version & { stamp: string }) | null): void {
    const seen = stored && { ...stored, stamp: atob(stored.stamp), age: "fresh" as const };
    this.#set(name, seen);
    if (seen && wasRead(seen)) this.#inodes.add(inodeIn(seen.stamp));
  }

  #copy(id: string, bytes: Buffer, stamp: string): void {
    this.#copies.put(id, bytes);
    if (this.#copies.has(id)) this.#inodes.add(inodeIn(stamp));
  }

  #holds(id: string): boolean {
    return this.#copies.has(id) || this.objects.has(id);
  }

  #set(name: string, seen: Seen | null): void {
    if (seen) this.#seen.set(name, seen);
    else this.#seen.delete(name);
    if (seen && seen.kind !== "folder") this.loose.add(name);
    else this.loose.delete(name);
  }

  #presentIds(): Set<string> {
    return new Set(Array.from(this.#seen.values(), ({ id }) => id));
  }
}
