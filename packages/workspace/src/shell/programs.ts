import { accessSync, constants, statSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import type { Environment } from "../environment.js";

/** For Covey's own helpers. The system's folders come first, since an agent may be able to write to others on PATH. */
export function helperPath(env: Environment): string {
  return ["/usr/bin", "/bin", ...foldersOf(env.PATH)].join(":");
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
