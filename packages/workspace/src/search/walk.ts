import { join, relative } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { codeOf, type FileInfo, type Files } from "@covey/contracts";
import { type IgnoreFiles, isIgnored, withIgnoreFilesIn } from "./ignore-files.js";
import { lastMatch, type Pattern } from "./ignore-patterns.js";

export interface Walk {
  files: Files;
  folder: string;
  maxDepth?: number;
  globs: readonly Pattern[];
  /** The ignore files above `folder`. If absent, no ignore file counts. */
  ignoreFiles?: IgnoreFiles;
  signal: AbortSignal;
  onUnreadable(): void;
}

export interface Entry extends FileInfo {
  path: string;
}

/** The files of the port that ripgrep would search, in the order of its `--sort=path`. */
export function walkFiles(walk: Walk): AsyncGenerator<Entry> {
  const { files, globs, signal, maxDepth = Number.POSITIVE_INFINITY } = walk;
  const unreadable = (error: unknown): undefined => {
    if (codeOf(error) !== "ELOOP") walk.onUnreadable();
  };

  /** Undefined for a symlink, which the port shows only by resolving it to another path. */
  async function entryAt(path: string): Promise<Entry | undefined> {
    const info = (await files.realPath(path)) === path ? await files.stat(path) : undefined;
    return info && { ...info, path };
  }

  /** A glob that matches overrules the ignore files. */
  function isWanted({ path, kind }: Entry, ignoreFiles: IgnoreFiles | undefined): boolean {
    const glob = lastMatch(globs, relative(walk.folder, path), kind === "folder");
    if (glob) return !glob.negated;
    if (kind === "file" && globs.some(({ negated }) => !negated)) return false;
    return !ignoreFiles || !isIgnored(ignoreFiles, path, kind === "folder");
  }

  async function* visit(folder: string, depth: number, outer: IgnoreFiles | undefined): AsyncGenerator<Entry> {
    // A port may answer without ever waiting, and a long walk must not hold up other agents.
    await nextTurn();
    const names = (await files.list(folder).catch(unreadable)) ?? [];
    const ignoreFiles = outer && (await withIgnoreFilesIn(files, folder, outer, names));
    for (const name of names.toSorted((a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b)))) {
      signal.throwIfAborted();
      if (name === ".git" || name.includes("\n")) continue;
      const entry = await entryAt(join(folder, name)).catch(unreadable);
      if (!entry || !isWanted(entry, ignoreFiles)) continue;
      if (entry.kind === "file") yield entry;
      else if (entry.kind === "folder" && depth < maxDepth) yield* visit(entry.path, depth + 1, ignoreFiles);
    }
  }

  return visit(walk.folder, 1, walk.ignoreFiles);
}
