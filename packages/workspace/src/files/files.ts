import { randomUUID } from "node:crypto";
import { constants, type Stats } from "node:fs";
import { access, appendFile, type FileHandle, mkdir, open, readdir, rename, rm, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { CoveyError, codeOf, type FileInfo, type Files } from "@covey/contracts";
import { isMissing, realPath } from "./real-path.js";

const READ_STEP = 1024 * 1024;

/** The machine's own file system. */
export function createFiles(): Files {
  return {
    stat: describe,
    realPath,
    read,
    write,
    append: (path, text) => makingFolders(path, () => appendFile(path, text)),
    list: async (path) => ((await unlessMissing(readdir(path))) ?? []).sort(),
    remove: (path) => unlessMissing(rm(path, { recursive: true, force: true })),
  };
}

async function unlessMissing<T>(attempt: Promise<T>): Promise<T | undefined> {
  try {
    return await attempt;
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error;
  }
}

async function describe(path: string): Promise<FileInfo | undefined> {
  const stats = await unlessMissing(stat(path));
  if (!stats) return undefined;
  const kind = stats.isFile() ? "file" : stats.isDirectory() ? "folder" : "other";
  return { kind, size: stats.size, modifiedAt: stats.mtimeMs };
}

async function read(path: string, range?: { start: number; length: number }): Promise<Uint8Array> {
  // Without O_NONBLOCK, opening a FIFO waits for a writer for ever.
  const file = await open(path, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    if (range) return await readRange(file, range.start, range.length);
    requireRegular(path, await file.stat());
    return await file.readFile();
  } finally {
    await file.close();
  }
}

async function readRange(file: FileHandle, start: number, length: number): Promise<Uint8Array> {
  const pieces: Buffer[] = [];
  for (let done = 0; done < length; ) {
    const piece = Buffer.allocUnsafe(Math.min(length - done, READ_STEP));
    const { bytesRead } = await file.read(piece, 0, piece.length, start + done);
    if (bytesRead === 0) break;
    pieces.push(piece.subarray(0, bytesRead));
    done += bytesRead;
  }
  return pieces.length === 1 && pieces[0] ? pieces[0] : Buffer.concat(pieces);
}

async function write(path: string, data: string | Uint8Array): Promise<void> {
  const target = await realPath(path);
  const old = await unlessMissing(stat(target));
  if (old) {
    requireRegular(path, old);
    // A rename would replace a read-only file without complaint.
    await access(target, constants.W_OK);
  }
  const draft = join(dirname(target), `.covey-${randomUUID()}.tmp`);
  const file = await makingFolders(draft, () => open(draft, "wx", old ? 0o600 : 0o666));
  try {
    await fill(file, data, old).finally(() => file.close());
    await rename(draft, target);
  } catch (error) {
    await rm(draft, { force: true });
    throw error;
  }
}

async function fill(file: FileHandle, data: string | Uint8Array, old: Stats | undefined): Promise<void> {
  await file.writeFile(data);
  if (!old) return;
  // Only root may give a file away, and some file systems have no owners.
  await file.chown(old.uid, old.gid).catch(() => {});
  await file.chmod(old.mode & 0o7777);
  await file.datasync();
}

function requireRegular(path: string, stats: Stats): void {
  if (stats.isDirectory()) throw new CoveyError(`${path} is a folder, not a file.`, { code: "EISDIR" });
  if (!stats.isFile()) throw new CoveyError(`${path} is a pipe, socket or device, not a file.`, { code: "EINVAL" });
}

async function makingFolders<T>(path: string, attempt: () => Promise<T>): Promise<T> {
  try {
    return await attempt();
  } catch (error) {
    if (codeOf(error) !== "ENOENT") throw error;
    await mkdir(dirname(path), { recursive: true });
    return attempt();
  }
}
