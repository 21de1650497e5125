import { basename } from "node:path";
import type { Files } from "@covey/contracts";
import { inFolder, isWithin } from "@covey/internal";
import { matchesPath, type PathPattern } from "../rules/path-pattern.js";

interface Scan {
  /** Files and folders that match. What lies in a matching folder is not listed. */
  found: string[];
  complete: boolean;
}

const MAX_ENTRIES = 50_000;
/** Large, and not where people keep what a wildcard rule is meant for. */
const NOT_ENTERED = new Set([".git", "node_modules"]);

/** What exists in these real folders and matches a pattern. */
export async function scan(patterns: readonly PathPattern[], folders: readonly string[], files: Files): Promise<Scan> {
  const roots = patterns.flatMap((pattern) => pattern.roots);
  const seen = new Set(roots.flatMap((root) => folders.flatMap((folder) => overlap(root, folder))));
  const found: string[] = [];

  const enter = async (path: string): Promise<string[]> => {
    if (patterns.some((pattern) => matchesPath(pattern, path))) {
      if (await files.stat(path)) found.push(path);
      return [];
    }
    if (NOT_ENTERED.has(basename(path)) || (await files.stat(path))?.kind !== "folder") return [];
    return (await files.realPath(path)) === path ? (await files.list(path)).map((name) => inFolder(path, name)) : [];
  };

  let level = [...seen];
  while (level.length > 0 && seen.size <= MAX_ENTRIES) {
    // What Covey cannot enter, a command cannot either.
    const entries = await Promise.all(level.map((path) => enter(path).catch(() => [])));
    level = entries.flat().filter((path) => !seen.has(path));
    for (const path of level) seen.add(path);
  }
  return { found: found.sort(), complete: level.length === 0 };
}

function overlap(one: string, other: string): string[] {
  if (isWithin(one, other)) return [one];
  return isWithin(other, one) ? [other] : [];
}
