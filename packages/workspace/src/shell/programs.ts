import { accessSync, constants, statSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import type { Environment } from "../environment.js";

/** Searched first, since an agent may be able to write to other folders on PATH, such as `node_modules/.bin`. */
const SYSTEM_FOLDERS = ["/usr/bin", "/bin"];

/** Where Covey's own helpers, such as `cat` and `awk`, are looked for. */
export function helperPath(env: Environment): string {
  return [...SYSTEM_FOLDERS, ...foldersOf(env.PATH)].join(":");
}

/** The user's PATH, reordered so that the system folders in it come first. */
export function systemFirstPath(env: Environment): string {
  const folders = foldersOf(env.PATH ?? helperPath(env));
  return [...SYSTEM_FOLDERS.filter((folder) => folders.includes(folder)), ...folders].join(":");
}

export function foldersOf(path: string | undefined): string[] {
  return (path ?? "").split(":").filter(isAbsolute);
}

export function findProgram(name: string, path: string | undefined): string | undefined {
  return foldersOf(path)
    .map((folder) => join(folder, name))
    .find(isProgram);
}

function isProgram(path: string): boolean {
  try {
    if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return false;
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** Quotes text as one word for a POSIX shell. */
export function quoted(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}
