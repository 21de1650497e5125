// Reads a git folder that a child could write, without running git in it. Only regular files count.
import { lstatSync, readdirSync, readFileSync, type Stats } from "node:fs";
import { join } from "node:path";

export const OBJECT_ID = /^[\da-f]{40}(?:[\da-f]{24})?$/;

/** The id that each ref and `HEAD` claims. It is well formed, and nothing more is known of it. */
export function readRefs(folder: string): Map<string, string> {
  const refs = packedRefs(join(folder, "packed-refs"));
  for (const name of ["HEAD", ...filesIn(folder, "refs")]) refs.set(name, textOf(join(folder, name)).trim());
  const follow = (value: string): string => (value.startsWith("ref: ") ? refs.get(value.slice(5)) : value) ?? "";
  return new Map([...refs].flatMap(([name, value]) => (OBJECT_ID.test(follow(value)) ? [[name, follow(value)]] : [])));
}

export function packedRefs(path: string): Map<string, string> {
  return new Map(Array.from(textOf(path).matchAll(/^([\da-f]+) (\S+)$/gm), ([, id = "", name = ""]) => [name, id]));
}

/** The commits that a reflog's entries moved to. */
export function commitsIn(reflog: string): string[] {
  return (reflog.match(/(?<=^[\da-f]+ )[\da-f]+/gm) ?? []).filter((id) => OBJECT_ID.test(id) && !/^0+$/.test(id));
}

/** The regular files under `root/name`, as paths from `root`. No symlink from `name` down is followed. */
export function filesIn(root: string, name: string): string[] {
  const found = statOf(join(root, name));
  if (found?.isDirectory()) return readdirSync(join(root, name)).flatMap((inner) => filesIn(root, `${name}/${inner}`));
  return found?.isFile() ? [name] : [];
}

/** Empty unless it is a regular file: a pipe would never end, and a symlink could lead anywhere. */
export function textOf(path: string): string {
  return statOf(path)?.isFile() ? readFileSync(path, "utf8") : "";
}

function statOf(path: string): Stats | undefined {
  try {
    return lstatSync(path);
  } catch {
    return undefined;
  }
}
