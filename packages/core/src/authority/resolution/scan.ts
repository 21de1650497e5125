import { basename } from "node:path";
import { codeOf, type Files, messageOf } from "@covey/contracts";
import { inFolder, isWithin } from "@covey/internal";
import { matchesPath, type PathPattern } from "../rules/path-pattern.js";

export interface Scan {
  /** Files and folders that match, and folders that cannot be listed. What lies in those is not listed. */
  found: string[];
  /** Why the search did not finish, if it did not. */
  unfinished?: string;
}

/** What one folder holds, for one set of patterns. */
interface Listing {
  modifiedAt: number;
  size: number;
  found: string[];
  folders: string[];
}

/** How many names a folder has, those that may match, and its folders. */
interface Entries {
  size: number;
  names: string[];
  folders: string[];
}

const MAX_ENTRIES = 2_000_000;
/** Up to here every search looks afresh. Past it, a folder is listed again only if it has changed. */
const FRESH_ENTRIES = 10_000;
/** A folder that changed this lately may change again and keep its time. */
const SETTLING_MS = 2000;
/** Each worktree has patterns of its own, and a batch makes thousands of worktrees. */
const MAX_REMEMBERED = 64;
const MAX_VERSIONS = 50_000;

/** Finds what rules cover, and remembers the folders of large trees from one command to the next. */
export class Scanner {
  readonly #files: Files;
  readonly #mayMatch: ((name: string) => boolean) | undefined;
  readonly #listings = new Map<string, Map<string, Listing>>();
  readonly #byVersion = new Map<string, Entries>();

  /**
   * `mayMatch` rules out most entries by their last names, and is for searches that never come again. Those go by a folder's
   * version, not by its path and time: the worktrees of a batch are the same few folders under new names.
   */
  constructor(files: Files, mayMatch?: (name: string) => boolean) {
    this.#files = files;
    this.#mayMatch = mayMatch;
  }

  /** What exists in these real folders and matches a pattern. */
  async scan(patterns: readonly PathPattern[], folders: readonly string[], notEntered = [".git"]): Promise<Scan> {
    const matches = (path: string): boolean => patterns.some((pattern) => matchesPath(pattern, path));
    const key = JSON.stringify(patterns.map(({ roots, text }) => [roots, text]));
    const known = this.#listings.get(key) ?? new Map<string, Listing>();
    // The one that was used longest ago comes first.
    this.#listings.delete(key);
    this.#listings.set(key, known);
    const [oldest = key] = this.#listings.keys();
    if (this.#listings.size > MAX_REMEMBERED) this.#listings.delete(oldest);
    const roots = patterns.flatMap((pattern) => pattern.roots);
    const starts = [...new Set(roots.flatMap((root) => folders.flatMap((folder) => overlap(root, folder))))];
    const found = new Set<string>();
    let entries = 0;
    let pause = FRESH_ENTRIES;
    try {
      const first = await this.#sort(starts, matches);
      for (const path of first.found) found.add(path);
      // A set visits what is added to it on the way.
      const queue = new Set(first.folders);
      for (const folder of queue) {
        const isFresh = entries < FRESH_ENTRIES || this.#mayMatch !== undefined;
        const listing = await this.#list(folder, matches, isFresh ? undefined : known);
        for (const path of listing.found) found.add(path);
        for (const path of listing.folders) if (!notEntered.includes(basename(path))) queue.add(path);
        entries += listing.size;
        if (entries > MAX_ENTRIES) throw new Error(`there are over ${MAX_ENTRIES.toLocaleString("en")} entries`);
        if (entries < pause) continue;
        // The files port may never yield, and other agents must go on meanwhile.
        await new Promise((resume) => setTimeout(resume));
        pause = entries + FRESH_ENTRIES;
      }
      return { found: [...found].sort() };
    } catch (error) {
      return { found: [...found].sort(), unfinished: messageOf(error) };
    }
  }

  async #list(folder: string, matches: (path: string) => boolean, known?: Map<string, Listing>): Promise<Listing> {
    try {
      // A folder can be listed and yet not be entered. By this name, that fails.
      const inside = `${folder}/.`;
      const modifiedAt = (known && (await this.#files.stat(inside))?.modifiedAt) ?? Number.NaN;
      const before = known?.get(folder);
      if (before?.modifiedAt === modifiedAt) return before;
      const isSettled = modifiedAt > 0 && modifiedAt < Date.now() - SETTLING_MS;
      const entries = await this.#entries(inside);
      if (!entries && !known) await this.#files.stat(inside);
      const names = entries?.names ?? (await this.#files.list(folder));
      // Most names are plain files or folders that no rule covers, and need no closer look.
      const isCovered = (name: string): boolean => this.#mayMatch?.(name) !== false && matches(inFolder(folder, name));
      const unsure = (entries ? names.filter(isCovered) : names).map((name) => inFolder(folder, name));
      const { found, folders } = await this.#sort(unsure, matches);
      const plain = entries?.folders.filter((name) => !isCovered(name)).map((name) => inFolder(folder, name)) ?? [];
      const listing = { modifiedAt, size: entries?.size ?? names.length, found, folders: [...folders, ...plain] };
      if (isSettled) known?.set(folder, listing);
      return listing;
    } catch (error) {
      unlessOutOfReach(error);
      // A command could still open a file in it by name, or unlock it first.
      return { modifiedAt: Number.NaN, size: 0, found: codeOf(error) === "EACCES" ? [folder] : [], folders: [] };
    }
  }

  async #entries(folder: string): Promise<Entries | undefined> {
    const mayMatch = this.#mayMatch;
    const version = mayMatch && (await this.#files.version?.(folder));
    const known = version && this.#byVersion.get(version);
    if (known) return known;
    const all = await this.#files.entries?.(folder);
    if (!all) return undefined;
    const entries = {
      size: all.names.length,
      names: mayMatch ? all.names.filter(mayMatch) : all.names,
      folders: all.folders,
    };
    if (this.#byVersion.size >= MAX_VERSIONS) this.#byVersion.clear();
    if (version) this.#byVersion.set(version, entries);
    return entries;
  }

  async #sort(paths: string[], matches: (path: string) => boolean): Promise<Pick<Listing, "found" | "folders">> {
    const sorted = { found: [] as string[], folders: [] as string[] };
    for (const path of paths) {
      const info = await this.#files.stat(path).catch(unlessOutOfReach);
      if (info && matches(path)) sorted.found.push(path);
      else if (info?.kind === "folder" && (await this.#files.realPath(path)) === path) sorted.folders.push(path);
    }
    return sorted;
  }
}

/** Any other failure leaves it open what is there. */
function unlessOutOfReach(error: unknown): undefined {
  if (!["ENOENT", "ENOTDIR", "ELOOP", "EACCES", "EPERM"].includes(codeOf(error) ?? "")) throw error;
}

function overlap(one: string, other: string): string[] {
  if (isWithin(one, other)) return [one];
  return isWithin(other, one) ? [other] : [];
}
