import { relative, sep } from "node:path";
import type { Files } from "@covey/contracts";
import { isWithin } from "@covey/internal";

/** Files whose writes are kept in memory and can be read back, so that a preview changes nothing. */
export function unsavedFiles(files: Files): Files {
  const written = new Map<string, Uint8Array>();
  const nothing = async (): Promise<void> => {};
  return {
    realPath: (path) => files.realPath(path),
    async stat(path) {
      const bytes = written.get(path);
      return bytes ? { kind: "file", size: bytes.length, modifiedAt: 0 } : files.stat(path);
    },
    async read(path, range) {
      const start = range?.start ?? 0;
      return written.get(path)?.subarray(start, range && start + range.length) ?? files.read(path, range);
    },
    async list(folder) {
      const below = [...written.keys()].filter((path) => path !== folder && isWithin(path, folder));
      const names = below.flatMap((path) => relative(folder, path).split(sep, 1));
      return [...new Set([...(await files.list(folder)), ...names])].sort();
    },
    async write(path, data) {
      written.set(path, typeof data === "string" ? new TextEncoder().encode(data) : data);
    },
    append: nothing,
    remove: nothing,
  };
}
