// Finds the paths that come into a folder. Only folders whose times have changed are listed again.
import { type BigIntStats, type Dirent, readdirSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { CoveyError, type Files } from "@covey/contracts";
import { isWithin } from "@covey/internal";
import { isDraft } from "@covey/internal/temporary";
import type { Environment } from "../../environment.js";
import {
  type IgnoreFiles,
  ignoreFilesAbove,
  isIgnored,
  type UserFolders,
  withIgnoreFilesIn,
} from "../../search/ignore-files.js";
import { ancestorsOf, nameOf, onDisk, pathOf } from "../names.js";
import { statOf } from "../versions.js";
import { trackedIn } from "./repository.js";
import { ageOf } from "./stat-index.js";

const MAX_PATHS = 1_000_000;
/** A workspace that holds the home folder is watched only if it is small, as in a container. */
const MAX_PATHS_WITH_HOME = 20_000;
const FOLDERS_PER_TURN = 200;
/** With no repository to say what is ignored, these are. */
const DEPENDENCIES = new Set(["node_modules", ".venv", "__pycache__"]);

export interface Surroundings {
  env: Environment;
  files: Files;
  user: UserFolders;
  /** Covey's home, which may lie in the workspace. */
  skipped: string;
  isKnown(name: string): boolean;
  /** Paths that were there and are not watched. One that is let in later is not new. */
  passedOver: Set<string>;
  onPassOver(name: string): void;
}

export interface Finding {
  name: string;
  /** It was not there at the last look. */
  isNew: boolean;
  /** The blob that a repository has for it. */
  tracked?: string;
}

export interface Findings {
  found: Finding[];
  /** Folders that are gone, with all below them. */
  gone: Set<string>;
  /** Repositories whose `.git` is gone. */
  lostRepositories: string[];
  /** Those that were asked for their tracked files. */
  repositories: string[];
}

interface Folder {
  stamp?: string;
  /** The stamp of its `.gitignore`. Null if it has none. */
  ignoreStamp?: string | null;
  outer: IgnoreFiles;
  rules: IgnoreFiles;
  /** It is ignored, and watched only for the files in it that git tracks. */
  isIgnored: boolean;
  isRepository?: boolean;
}

export class Tree {
  readonly root: string;
  readonly #around: Surroundings;
  readonly #folders = new Map<string, Folder>();
  /** Whether a path that is not known is new. */
  #isComplete: boolean;
  #paths = 0;

  constructor(root: string, around: Surroundings, isComplete = false) {
    this.root = root;
    this.#around = around;
    this.#isComplete = isComplete;
  }

  async look(): Promise<Findings> {
    const look = new Look();
    this.#paths = 0;
    if (this.root === "/") throw new CoveyError("The workspace is the whole file system.");
    if (this.#folders.size === 0) {
      const above = await ignoreFilesAbove(this.#around.files, pathOf(this.root), this.#around.user);
      const outer = above.inRepository ? above : { ...above, gitignore: [] };
      await this.#enter(this.root, { outer, rules: outer, isIgnored: false }, this.#isComplete, look);
      this.#isComplete = true;
      return look;
    }
    // A folder comes after the one that holds it.
    for (const [name, folder] of [...this.#folders]) {
      if (look.listed.has(name)) continue;
      const stats = look.gone.has(name.slice(0, name.lastIndexOf("/"))) ? undefined : readable(name);
      if (stats === null) continue;
      if (!stats?.isDirectory()) {
        this.#folders.delete(name);
        look.gone.add(name);
        if (folder.isRepository) look.lostRepositories.push(name);
      } else if (!isUnchanged(folder, name, stats)) await this.#list(name, folder, stats, true, look);
    }
    return look;
  }

  async #enter(name: string, folder: Folder, isNew: boolean, look: Look): Promise<void> {
    const stats = readable(name);
    if (!stats?.isDirectory()) return;
    this.#folders.set(name, folder);
    await this.#list(name, folder, stats, isNew, look);
  }

  async #list(name: string, folder: Folder, stats: BigIntStats, areNew: boolean, look: Look): Promise<void> {
    const around = this.#around;
    if (look.listed.add(name).size % FOLDERS_PER_TURN === 0) await setImmediate();
    look.found.push({ name, isNew: areNew });
    const stamp = settledStamp(stats);
    const entries = entriesOf(name);
    if (!entries) {
      if (folder.ignoreStamp === undefined) this.#passOver(name);
      return;
    }
    const isNew = areNew && !around.passedOver.delete(name);
    folder.stamp = stamp;
    this.#paths += entries.length;
    const home = nameOf(around.user.home);
    const most = isWithin(home, this.root) ? MAX_PATHS_WITH_HOME : MAX_PATHS;
    if (this.#paths > most)
      throw new CoveyError(`${pathOf(this.root)} has over ${most.toLocaleString("en-US")} files.`);
    const hasNewRules = await this.#readRules(name, folder, entries, look);
    if (folder.isRepository && !isNew && !look.repositories.includes(name))
      look.add(name, await trackedIn(around.env, name));

    for (const entry of entries) {
      const child = `${name}/${entry.name}`;
      const isFolder = entry.isDirectory();
      const inner = isFolder ? this.#folders.get(child) : undefined;
      if (inner && hasNewRules) {
        Object.assign(inner, { outer: folder.rules, ignoreStamp: "" });
        inner.isIgnored &&= folder.isIgnored || ignores(folder.rules, child, entry);
        await this.#enter(child, inner, true, look);
      }
      if (inner || (!isFolder && around.isKnown(child)) || isCoveysOrGits(entry.name) || child === around.skipped)
        continue;
      // Programs write to these all the time, and none of that is a command's work.
      if (name === home && isFolder && (entry.name.startsWith(".") || entry.name === "Library")) continue;
      const wasThere = around.passedOver.has(child);
      if (wasThere && !hasNewRules && isNew) continue;
      const tracked = look.tracked.get(child);
      const isOut = tracked === undefined && (folder.isIgnored || ignores(folder.rules, child, entry));
      if (isOut && !(isFolder && look.holdsTracked(child))) {
        this.#passOver(child);
        continue;
      }
      around.passedOver.delete(child);
      if (!isFolder) look.found.push({ name: child, isNew: isNew && !wasThere, tracked });
      else
        await this.#enter(
          child,
          { outer: folder.rules, rules: folder.rules, isIgnored: isOut },
          isNew && !wasThere,
          look,
        );
    }
  }

  /** Says whether they may have changed. */
  async #readRules(name: string, folder: Folder, entries: readonly Dirent[], look: Look): Promise<boolean> {
    const own = entries.flatMap((entry) => (entry.name === ".git" || entry.name === ".gitignore" ? entry.name : []));
    const stamp = own.includes(".gitignore") ? ignoreStamp(name) : null;
    const isRepository = own.includes(".git");
    if (folder.isRepository && !isRepository) look.lostRepositories.push(name);
    if (stamp !== "" && stamp === folder.ignoreStamp && isRepository === folder.isRepository) return false;
    const { outer } = folder;
    const rules = own.length > 0 ? await withIgnoreFilesIn(this.#around.files, pathOf(name), outer, own) : outer;
    Object.assign(folder, { rules, isRepository, ignoreStamp: stamp });
    return true;
  }

  #passOver(name: string): void {
    if (!this.#around.passedOver.has(name)) this.#around.onPassOver(name);
    this.#around.passedOver.add(name);
  }
}

class Look implements Findings {
  readonly found: Finding[] = [];
  readonly gone = new Set<string>();
  readonly lostRepositories: string[] = [];
  readonly repositories: string[] = [];
  readonly listed = new Set<string>();
  tracked = new Map<string, string>();
  #trackedFolders: Set<string> | undefined;

  add(repository: string, tracked: Map<string, string>): void {
    this.repositories.push(repository);
    this.#trackedFolders = undefined;
    if (this.tracked.size === 0) this.tracked = tracked;
    else for (const [name, id] of tracked) this.tracked.set(name, id);
  }

  holdsTracked(folder: string): boolean {
    const parents = (): Set<string> => new Set(Array.from(this.tracked.keys(), (name) => name.replace(/[^/]*$/, "")));
    this.#trackedFolders ??= new Set([...parents()].flatMap(ancestorsOf));
    return this.#trackedFolders.has(folder);
  }
}

function ignores(rules: IgnoreFiles, name: string, entry: Dirent): boolean {
  if (!rules.inRepository && DEPENDENCIES.has(entry.name)) return true;
  // `.ignore` files hide from a search what git may well track.
  return isIgnored({ ...rules, rgignore: [], ignore: [], inRepository: true }, pathOf(name), entry.isDirectory());
}

function isCoveysOrGits(name: string): boolean {
  return name === ".git" || (name.startsWith(".covey-") && (name.startsWith(".covey-hold-") || isDraft(name)));
}

function isUnchanged({ stamp, ignoreStamp: known }: Folder, name: string, stats: BigIntStats): boolean {
  return stamp === plainStamp(stats) && (known === null || (known !== "" && known === ignoreStamp(name)));
}

function ignoreStamp(folder: string): string {
  const stats = readable(`${folder}/.gitignore`);
  return stats ? settledStamp(stats) : "";
}

/** Empty for what may change again and keep its times. */
function settledStamp(stats: BigIntStats): string {
  return ageOf(stats) === "fresh" ? "" : plainStamp(stats);
}

function plainStamp({ ino, ctimeNs, mtimeNs }: BigIntStats): string {
  return `${ino}:${ctimeNs}:${mtimeNs}`;
}

/** Null if that cannot be told, as in a folder that may not be entered. */
export function readable(name: string): BigIntStats | undefined | null {
  try {
    return statOf(name);
  } catch {
    return null;
  }
}

function entriesOf(name: string): Dirent[] | undefined {
  try {
    const folder = onDisk(name);
    return readdirSync(folder, { withFileTypes: true, encoding: "latin1" });
  } catch {
    return undefined;
  }
}
