import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { CoveyError, type Paths } from "@covey/contracts";
import type { Environment } from "./options.js";

export function findPaths(folder: string, env: Environment): Paths {
  const cwd = realPath(resolve(folder));
  const userHome = realPath(resolve(cwd, env.HOME || env.USERPROFILE || homedir()));
  const coveyHome = realPath(expandPath(env.COVEY_HOME || "~/.covey", cwd, userHome));
  return pathsIn(cwd, { userHome, coveyHome });
}

/** The paths of a working folder, given the homes. */
export function pathsIn(folder: string, { userHome, coveyHome }: Pick<Paths, "userHome" | "coveyHome">): Paths {
  const cwd = realPath(folder);
  if (!isFolder(cwd)) throw new CoveyError(`The working folder ${cwd} does not exist.`);
  return { cwd, projectRoot: findRepository(cwd, userHome) ?? cwd, userHome, coveyHome };
}

/** A home folder kept in git does not make one project of all that lies in it. */
function findRepository(cwd: string, userHome: string): string | undefined {
  for (let folder = cwd; folder !== userHome; folder = dirname(folder)) {
    const git = join(folder, ".git");
    if (existsSync(git) && (!isFolder(git) || existsSync(join(git, "HEAD")))) return folder;
    if (folder === dirname(folder)) break;
  }
  return undefined;
}

/** From the project's root down to the working folder. */
export function projectFolders({ cwd, projectRoot }: Paths): string[] {
  const folders = [cwd];
  for (let folder = cwd; folder !== projectRoot; folders.unshift(folder)) folder = dirname(folder);
  return folders;
}

export function expandPath(path: string, base: string, userHome: string): string {
  return /^~([\\/]|$)/.test(path) ? join(userHome, path.slice(1)) : resolve(base, path);
}

/** Resolves symlinks in as much of the path as exists. */
export function realPath(path: string): string {
  if (existsSync(path)) return realpathSync.native(path);
  return path === dirname(path) ? path : join(realPath(dirname(path)), basename(path));
}

export function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

/** While a sandboxed command runs, folders like this stand in for protected files that do not exist. */
export function isPlaceholder(folder: string): boolean {
  return readdirSync(folder).every((name) => name.startsWith(".covey-hold-"));
}
