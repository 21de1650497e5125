import { existsSync, realpathSync } from "node:fs";
import { isAbsolute, relative, resolve, sep } from "node:path";

export function isInside(root: string, path: string): boolean {
  const way = relative(root, path);
  return way !== ".." && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

export type Located = { path: string; fault?: never } | { path?: never; fault: "outside" | "missing" };

/** The real place of `path` below the real folder `root`, unless it leads out by `..` or by a symlink. */
export function locateInside(root: string, path: string): Located {
  const named = resolve(root, path.replaceAll("\\", "/"));
  if (!isInside(root, named)) return { fault: "outside" };
  if (!existsSync(named)) return { fault: "missing" };
  const real = realpathSync.native(named);
  return isInside(root, real) ? { path: real } : { fault: "outside" };
}
