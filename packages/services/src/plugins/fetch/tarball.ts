import { createReadStream, existsSync, mkdirSync, readdirSync, realpathSync, symlinkSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { text } from "node:stream/consumers";
import { CoveyError, messageOf } from "@covey/contracts";
import type { ReadEntry } from "tar";
import { sizeGuard } from "../../files/copy-tree.js";
import { type ArchiveLink, extractZip } from "./zip.js";

const PLAIN_TYPES = new Set(["File", "OldFile", "ContiguousFile", "Directory"]);
const PLUGIN_FOLDERS = /^(?:agents|skills|commands|hooks|\.\w+-plugin)$/;

/** Unpacks into the new folder `into`, and gives the folder that holds the content: most archives wrap it in one. */
export async function unpack(file: string, into: string): Promise<string> {
  mkdirSync(into);
  const isZip = /^PK[^ -~]{2}$/.test(await text(createReadStream(file, { end: 3 })));
  const links = await (isZip ? extractZip : extractTar)(file, into);
  restoreLinks(links, realpathSync(into));
  return contentOf(realpathSync(into));
}

async function extractTar(file: string, into: string): Promise<ArchiveLink[]> {
  const tar = await import("tar");
  const count = sizeGuard("it");
  const links: ReadEntry[] = [];
  try {
    // A first pass, so that nothing is written from an archive that will be refused.
    tar.list({
      file,
      sync: true,
      strict: true,
      onReadEntry(entry) {
        count(entry.size);
        if (/^[/\\]|^[a-z]:|(?:^|[/\\])\.\.(?:$|[/\\])/i.test(entry.path)) {
          throw new CoveyError(`its entry ${entry.path} leads outside the archive.`);
        }
        if (entry.linkpath) links.push(entry);
      },
    });
    const filter = (_path: string, entry: object): boolean => "type" in entry && PLAIN_TYPES.has(String(entry.type));
    tar.extract({ file, cwd: into, sync: true, strict: true, preserveOwner: false, filter });
  } catch (error) {
    if (error instanceof CoveyError) throw error;
    throw new CoveyError(`it is not a whole .tgz, .tar or .zip archive (${messageOf(error)}).`, { cause: error });
  }
  return links;
}

/**
 * Creates links after all files and folders, so that nothing is written through one. `copyTree` checks their targets
 * later.
 */
function restoreLinks(links: readonly ArchiveLink[], root: string): void {
  for (const { path } of links) mkdirSync(dirname(join(root, path)), { recursive: true });
  for (const { path, type, linkpath = "" } of links) {
    const place = join(root, posix.normalize(path).replace(/\/$/, ""));
    if (!existsSync(place)) symlinkSync(type === "Link" ? join(root, linkpath) : linkpath, place);
  }
}

function contentOf(root: string): string {
  const [only, ...others] = readdirSync(root, { withFileTypes: true }).filter(({ name }) => !name.startsWith("._"));
  if (!only?.isDirectory() || others.length > 0 || PLUGIN_FOLDERS.test(only.name)) return root;
  return join(root, only.name);
}
