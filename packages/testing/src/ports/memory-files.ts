import { posix } from "node:path";
import type { Clock, Files } from "@covey/contracts";
import { isWithin } from "@covey/internal";

export interface MemoryFiles extends Files {
  /** A file's text, for assertions. */
  text(path: string): string | undefined;
  /** The paths of all files below a folder, sorted. */
  below(folder: string): string[];
}

/** Files in memory, with POSIX paths and no symlinks. `initial` maps absolute paths to contents. */
export function memoryFiles(
  initial: Readonly<Record<string, string | Uint8Array>> = {},
  clock: Pick<Clock, "now"> = Date,
): MemoryFiles {
  const files = new Map<string, { data: Buffer; modifiedAt: number }>();
  const folders = new Set(["/"]);
  const resolve = (path: string): string => posix.resolve("/", path);

  function put(path: string, data: Buffer): void {
    if (folders.has(path)) throw systemError("EISDIR", path);
    const above = ancestorsOf(path);
    if (above.some((folder) => files.has(folder))) throw systemError("ENOTDIR", path);
    for (const folder of above) folders.add(folder);
    // Each write is later than the one before, even while the clock stands still.
    const modifiedAt = Math.max(clock.now(), (files.get(path)?.modifiedAt ?? 0) + 1);
    files.set(path, { data, modifiedAt });
  }

  for (const [path, data] of Object.entries(initial)) put(resolve(path), Buffer.from(data));
  return {
    async stat(path) {
      const file = files.get(resolve(path));
      if (file) return { kind: "file", size: file.data.length, modifiedAt: file.modifiedAt };
      return folders.has(resolve(path)) ? { kind: "folder", size: 0, modifiedAt: 0 } : undefined;
    },
    realPath: async (path) => resolve(path),
    async read(path, range) {
      const file = files.get(resolve(path));
      if (!file) throw systemError(folders.has(resolve(path)) ? "EISDIR" : "ENOENT", path);
      return Uint8Array.from(range ? file.data.subarray(range.start, range.start + range.length) : file.data);
    },
    write: async (path, data) => put(resolve(path), Buffer.from(data)),
    async append(path, text) {
      const before = files.get(resolve(path))?.data ?? Buffer.alloc(0);
      put(resolve(path), Buffer.concat([before, Buffer.from(text)]));
    },
    async list(path) {
      const inside = [...folders, ...files.keys()].filter(
        (name) => name !== "/" && posix.dirname(name) === resolve(path),
      );
      return inside.map((name) => posix.basename(name)).sort();
    },
    async remove(path) {
      for (const names of [files, folders]) {
        for (const name of names.keys()) if (isWithin(name, resolve(path))) names.delete(name);
      }
    },
    text: (path) => files.get(resolve(path))?.data.toString(),
    below: (folder) => [...files.keys()].filter((name) => isWithin(name, resolve(folder))).sort(),
  };
}

function ancestorsOf(path: string): string[] {
  const parent = posix.dirname(path);
  return parent === path ? [] : [parent, ...ancestorsOf(parent)];
}

function systemError(code: string, path: string): Error {
  return Object.assign(new Error(`${code}: ${path}`), { code, path });
}
