import { existsSync, readdirSync, realpathSync, type Stats, statSync } from "node:fs";
import { join } from "node:path";
import { isWithin } from "@covey/internal";

export interface WalkOptions {
  /** A symlink is followed only to a place inside this real folder. */
  boundary: string;
  skip?(relativePath: string, realPath: string): boolean;
  /** Hears of each link that leads outside, nowhere, or round in a loop. */
  onBadLink?(relativePath: string): void;
}

export interface Walked {
  /** From the start of the walk, with `/`. */
  relativePath: string;
  realPath: string;
  stats: Stats;
}

/** The plain files and folders below `folder`, in a fixed order, each folder before what it holds. */
export function walk(folder: string, options: WalkOptions): Generator<Walked> {
  function* below(real: string, prefix: string, above: readonly string[]): Generator<Walked> {
    for (const name of readdirSync(real).sort()) {
      const [relativePath, path] = [prefix + name, join(real, name)];
      const realPath = existsSync(path) ? realpathSync.native(path) : undefined;
      if (name === ".git" || options.skip?.(relativePath, realPath ?? path)) continue;
      if (!realPath || !isWithin(realPath, options.boundary) || above.includes(realPath) || inGit(realPath)) {
        options.onBadLink?.(relativePath);
        continue;
      }
      const stats = statSync(realPath);
      if (stats.isFile() || stats.isDirectory()) yield { relativePath, realPath, stats };
      if (stats.isDirectory()) yield* below(realPath, `${relativePath}/`, [...above, realPath]);
    }
  }
  // A repository's config can hold a credential.
  const inGit = (path: string): boolean => isWithin(path, join(options.boundary, ".git"));
  const start = realpathSync.native(folder);
  return below(start, "", [start, options.boundary]);
}
