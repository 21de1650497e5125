import {
  closeSync,
  constants,
  fstatSync,
  lstatSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  type Stats,
  statSync,
} from "node:fs";
import { access, appendFile, type FileHandle, mkdir, open, rename, rm } from "node:fs/promises";
import { dirname } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { CoveyError, codeOf, type FileInfo, type Files } from "@covey/contracts";
import { clearLeftovers, withDraft } from "@covey/internal/temporary";
import { versionOf } from "./exact-times.js";
import { realPath, unlessMissing } from "./real-path.js";

const READ_STEP = 1024 * 1024;

/**
 * The machine's own file system. Look-ups and reads block: they take microseconds, and a trip through Node's thread
 * pool costs several times as much, which adds up over a thousand agents.
 */
export function createFiles(): Files {
  clearLeftovers();
  return { ...LOCAL_DISK, entries, version };
}

/** A copy of the port with a method replaced may show other folders than the disk has. */
async function entries(this: Files, path: string): Promise<{ names: string[]; folders: string[] } | undefined> {
  if (!isLocalDisk(this)) return undefined;
  const found = unlessMissing(() => readdirSync(path, { withFileTypes: true })) ?? [];
  const folders = found.filter((entry) => entry.isDirectory());
  return { names: found.map(({ name }) => name), folders: folders.map(({ name }) => name) };
}

async function version(this: Files, folder: string): Promise<string | undefined> {
  return isLocalDisk(this) ? versionOf(folder) : undefined;
}

/** Whether a port is `createFiles()` with no method replaced, so that a program which uses the disk itself sees the same. */
export function isLocalDisk(files: Files): boolean {
  return LOCAL_METHODS.every(([name, method]) => Reflect.get(files, name) === method);
}

const LOCAL_DISK: Files = {
  stat: async (path) => describe(path),
  realPath: async (path) => realPath(path),
  read,
  write,
  append: (path, text) => makingFolders(path, () => appendFile(path, text)),
  list: async (path) => (unlessMissing(() => readdirSync(path)) ?? []).sort(),
  async remove(path) {
    if (unlessMissing(() => lstatSync(path))) await rm(path, { recursive: true, force: true });
  },
};

const LOCAL_METHODS = Object.entries(LOCAL_DISK);

function statOf(path: string): Stats | undefined {
  return unlessMissing(() => statSync(path, { throwIfNoEntry: false }));
}

function describe(path: string): FileInfo | undefined {
  const stats = statOf(path);
  if (!stats) return undefined;
  const kind = stats.isFile() ? "file" : stats.isDirectory() ? "folder" : "other";
  return { kind, size: stats.size, modifiedAt: stats.mtimeMs };
}

async function read(path: string, range?: { start: number; length: number }): Promise<Uint8Array> {
  // Without O_NONBLOCK, opening a FIFO waits for a writer for ever.
  const file = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    if (range) return await readRange(file, range.start, range.length);
    requireRegular(path, fstatSync(file));
    return readFileSync(file);
  } finally {
    closeSync(file);
  }
}

async function readRange(file: number, start: number, length: number): Promise<Uint8Array> {
  const pieces: Buffer[] = [];
  for (let done = 0; done < length; ) {
    // Going through a huge file range by range must not hold up other agents.
    await nextTurn();
    const piece = Buffer.allocUnsafe(Math.min(length - done, READ_STEP));
    const bytesRead = readSync(file, piece, 0, piece.length, start + done);
    if (bytesRead === 0) break;
    pieces.push(piece.subarray(0, bytesRead));
    done += bytesRead;
  }
  return pieces.length === 1 && pieces[0] ? pieces[0] : Buffer.concat(pieces);
}

/**
 * Not write-file-atomic: it replaces a dangling symlink instead of writing where the gate judged that it leads, replaces
 * read-only files, opens its temporary file without O_EXCL, and installs signal handlers in the app that embeds Covey.
 */
async function write(path: string, data: string | Uint8Array): Promise<void> {
  const target = realPath(path);
  const old = statOf(target);
  if (old) {
    requireRegular(path, old);
    // A rename would replace a read-only file without complaint.
    await access(target, constants.W_OK);
  }
  await withDraft(dirname(target), async (draft) => {
    const file = await makingFolders(draft, () => open(draft, "wx", old ? 0o600 : 0o666));
    await fill(file, data, old).finally(() => file.close());
    await rename(draft, target);
  });
}

async function fill(file: FileHandle, data: string | Uint8Array, old: Stats | undefined): Promise<void> {
  await file.writeFile(data);
  if (!old) return;
  // Keeping the owner is best effort: only root may change it, and some file systems have no owners.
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
