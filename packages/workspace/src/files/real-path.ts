import { lstatSync, readlinkSync, realpathSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import { CoveyError, codeOf } from "@covey/contracts";

const MAX_LINKS = 40;

export function unlessMissing<T>(attempt: () => T): T | undefined {
  try {
    return attempt();
  } catch (error) {
    const code = codeOf(error);
    if (code === "ENOENT" || code === "ENOTDIR") return undefined;
    throw error;
  }
}

/** For files and processes that come and go, and may not be readable. */
export function orNothing<T>(attempt: () => T): T | undefined {
  try {
    return attempt();
  } catch {
    return undefined;
  }
}

/** Where a read or write of `path` would land. It need not exist. */
export function realPath(path: string): string {
  return unlessMissing(() => realpathSync.native(path)) ?? tracePath(path).real;
}

export interface Link {
  path: string;
  target: string;
}

/** Resolves a path name by name, as the kernel does, and reports the symlinks on the way, dangling ones too. */
export function tracePath(path: string): { real: string; links: Link[] } {
  const names = path.split("/");
  const links: Link[] = [];
  let real = "/";
  for (let name = names.shift(); name !== undefined; name = names.shift()) {
    const next = join(real, name);
    // Many paths are missing, and an error costs several times as much as the look-up.
    const found = unlessMissing(() => lstatSync(next, { throwIfNoEntry: false }));
    if (!found?.isSymbolicLink()) {
      // On a file system that ignores case, this gives the name as it is stored. Linux would give it as it was asked.
      real =
        (found && process.platform !== "linux" ? unlessMissing(() => realpathSync.native(next)) : undefined) ?? next;
      continue;
    }
    const target = readlinkSync(next);
    if (links.push({ path: next, target }) > MAX_LINKS) {
      throw new CoveyError(`${path} leads into a loop of symbolic links.`, { code: "ELOOP" });
    }
    real = isAbsolute(target) ? "/" : dirname(next);
    names.unshift(...target.split("/"));
  }
  return { real, links };
}
