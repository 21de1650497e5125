import { existsSync, realpathSync } from "node:fs";
import { resolve, sep } from "node:path";

/** Both are absolute and normal, as `resolve` and `realpath` give them. */
export function isInside(root: string, path: string): boolean {
  return path === root || path.startsWith(root.endsWith(sep) ? root : root + sep);
}

type Located = { path: string; fault?: never } | { path?: never; fault: "outside" | "missing" };

/** The real place of `path` below the real folder `root`, unless it leads out by `..` or by a symlink. */
export function locateInside(root: string, path: string): Located {
  const named = resolve(root, path.replaceAll("\\", "/"));
  if (!isInside(root, named)) return { fault: "outside" };
  if (!existsSync(named)) return { fault: "missing" };
  const real = realpathSync.native(named);
  return isInside(root, real) ? { path: real } : { fault: "outside" };
}
