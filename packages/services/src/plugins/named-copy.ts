// An installed plugin's folder has the plugin's name, since scripts import themselves by it.
import { existsSync, mkdirSync, renameSync, symlinkSync } from "node:fs";
import { dirname, join, relative } from "node:path";

const SUFFIX = ".d";

/** `copy` is `copies/<name>/<id>`. */
export function namedCopy(copy: string, name: string): string {
  return join(copy + SUFFIX, name);
}

/** The `copies/<name>/<id>` that a path in `copies` belongs to. */
export function copyOf(path: string, copies: string): string {
  const [entry = ""] = relative(copies, path).split(/[\\/]/);
  return join(copies, entry.endsWith(SUFFIX) ? entry.slice(0, -SUFFIX.length) : entry);
}

/**
 * Version 0.1 kept the files in `copy` itself. They move with one rename, and a link stays for the sessions that know
 * the old path. Where they cannot move, as in a read-only home, they are used where they lie.
 */
export function folderOfCopy(copy: string, name: string): string {
  const named = namedCopy(copy, name);
  if (existsSync(named) || !existsSync(copy)) return named;
  try {
    mkdirSync(dirname(named), { recursive: true });
    renameSync(copy, named);
    symlinkSync(relative(dirname(copy), named), copy);
  } catch {
    // Another process may have moved it first.
  }
  return existsSync(named) ? named : copy;
}
