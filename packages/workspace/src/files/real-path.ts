import { readlink, realpath } from "node:fs/promises";
import { dirname, isAbsolute, join } from "node:path";
import { CoveyError, codeOf } from "@covey/contracts";

const MAX_LINKS = 40;

export function isMissing(error: unknown): boolean {
  const code = codeOf(error);
  return code === "ENOENT" || code === "ENOTDIR";
}

/** Where a read or write of `path` would land. It need not exist. */
export async function realPath(path: string): Promise<string> {
  try {
    return await realpath(path);
  } catch (error) {
    if (!isMissing(error)) throw error;
    return (await tracePath(path)).real;
  }
}

export interface Link {
  path: string;
  target: string;
}

/** Resolves a path name by name, as the kernel does, and reports the symlinks on the way, dangling ones too. */
export async function tracePath(path: string): Promise<{ real: string; links: Link[] }> {
  const names = path.split("/");
  const links: Link[] = [];
  let real = "/";
  for (let name = names.shift(); name !== undefined; name = names.shift()) {
    const next = join(real, name);
    const target = await linkTarget(next);
    if (target === undefined) {
      // On a file system that ignores case, this gives the name as it is stored.
      real = await realpath(next).catch(() => next);
      continue;
    }
    if (links.push({ path: next, target }) > MAX_LINKS) {
      throw new CoveyError(`${path} leads into a loop of symbolic links.`, { code: "ELOOP" });
    }
    real = isAbsolute(target) ? "/" : dirname(next);
    names.unshift(...target.split("/"));
  }
  return { real, links };
}

async function linkTarget(path: string): Promise<string | undefined> {
  try {
    return await readlink(path);
  } catch (error) {
    if (isMissing(error) || codeOf(error) === "EINVAL") return undefined;
    throw error;
  }
}
