import { createWriteStream, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { promisify } from "node:util";
import { CoveyError, messageOf } from "@covey/contracts";
import type { Entry, ZipFile } from "yauzl";
import { sizeGuard } from "../../files/copy-tree.js";

export interface ArchiveLink {
  path: string;
  type: string;
  linkpath?: string;
}

const FILE_KIND = 0o170000;
const SYMLINK = 0o120000;
const MAX_LINK_BYTES = 4096;

/** Writes the files and folders of a zip archive, and gives its links. The library refuses a path that leads outside. */
export async function extractZip(file: string, into: string): Promise<ArchiveLink[]> {
  const { default: yauzl } = await import("yauzl");
  let zip: ZipFile | undefined;
  try {
    zip = await new Promise<ZipFile>((resolve, reject) =>
      yauzl.open(file, { autoClose: false }, (error, opened) => (error ? reject(error) : resolve(opened))),
    );
    const open = promisify<Entry, NodeJS.ReadableStream>(zip.openReadStream.bind(zip));
    const links: ArchiveLink[] = [];
    for (const entry of await entriesOf(zip)) {
      const [path, mode] = [join(into, entry.fileName), entry.externalFileAttributes >>> 16];
      const isFolder = entry.fileName.endsWith("/");
      mkdirSync(isFolder ? path : dirname(path), { recursive: true });
      if (isFolder) continue;
      if ((mode & FILE_KIND) === SYMLINK && entry.uncompressedSize <= MAX_LINK_BYTES)
        links.push({ path: entry.fileName, type: "SymbolicLink", linkpath: await text(await open(entry)) });
      else await pipeline(await open(entry), createWriteStream(path, { mode: mode & 0o100 ? 0o755 : 0o644 }));
    }
    return links;
  } catch (error) {
    if (error instanceof CoveyError) throw error;
    const [, outside] = /^(?:invalid relative|absolute) path: (.*)/s.exec(messageOf(error)) ?? [];
    if (outside) throw new CoveyError(`its entry ${outside} leads outside the archive.`);
    throw new CoveyError(`it is not a whole .zip archive (${messageOf(error)}).`, { cause: error });
  } finally {
    zip?.close();
  }
}

/** All are listed first, so that nothing is written from an archive that will be refused. */
async function entriesOf(zip: ZipFile): Promise<Entry[]> {
  const entries: Entry[] = [];
  await new Promise((resolve, reject) => {
    zip.on("entry", (entry: Entry) => entries.push(entry));
    zip.on("end", resolve).on("error", reject);
  });
  const count = sizeGuard("it");
  for (const { uncompressedSize } of entries) count(uncompressedSize);
  // The Finder adds this folder beside what it was asked to compress.
  return entries.filter(({ fileName }) => !fileName.startsWith("__MACOSX/"));
}
