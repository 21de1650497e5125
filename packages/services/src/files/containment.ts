import { existsSync, realpathSync } from "node:fs";
import { resolve } from "node:path";
import { isWithin } from "@covey/internal";

type Located = { path: string; fault?: never } | { path?: never; fault: "outside" | "missing" };

/** The real place of `path` below the real folder `root`, unless it leads out by `..` or by a symlink. */
export function locateInside(root: string, path: string): Located {
  const named = resolve(root, path.replaceAll("\\", "/"));
  if (!isWithin(named, root)) return { fault: "outside" };
  if (!existsSync(named)) return { fault: "missing" };
  const real = realpathSync.native(named);
  return isWithin(real, root) ? { path: real } : { fault: "outside" };
}
