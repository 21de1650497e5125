// Sees what changes in a folder. Only files that git cannot give back are held in memory.
import {
  closeSync,
  constants,
  type Dirent,
  existsSync,
  lstatSync,
  openSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  type Stats,
} from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { CoveyError, type FileChange, type FileContent, type FolderWatch } from "@covey/contracts";
import type { Environment } from "../environment.js";
import { orNothing } from "../files/real-path.js";
import { type Committed, MAX_FILE_BYTES, MAX_HELD_BYTES, Repository } from "./repository.js";

const MAX_PATHS = 50_000;
const PATHS_PER_TURN = 500;
/** A file that changed this lately may change again and keep its times. */
const SETTLING_MS = 50;
/** With no git to say what is ignored, these are. */
const NOT_WALKED = new Set([".git", "node_modules", ".venv", "__pycache__"]);

interface Version {
  content: FileContent;
  isExecutable: boolean;
}

interface Seen extends Version {
  /** While it stays the same, so has the file. */
  stamp: string;
  isSettled: boolean;
}

export class Watch implements FolderWatch {
  readonly #folder: string;
  readonly #repository: Repository | undefined;
  /** The paths that differed from `HEAD` at the last look. Undefined before the first. */
  #seen: Map<string, Seen | undefined> | undefined;

  constructor(folder: string, { env, useGit }: { env: Environment; useGit: boolean }) {
    this.#folder = folder;
    this.#repository = useGit && existsSync(join(folder, ".git")) ? new Repository(env, folder) : undefined;
  }

  async changes(): Promise<FileChange[]> {
    const earlier = this.#seen;
    const { unsure, committed } = (await this.#repository?.look()) ?? {
      unsure: await walk(this.#folder),
      committed: new Map<string, Committed | null>(),
    };
    const present = await this.#readAll(new Set([...unsure, ...committed.keys(), ...(earlier?.keys() ?? [])]));
    this.#seen = new Map(unsure.map((path) => [path, present.get(path)]));
    if (!earlier) return [];

    const wanted = [...committed].flatMap(([path, file]) => (file && !earlier.has(path) ? { path, ...file } : []));
    const blobs = await this.#repository?.contents(wanted.map(({ id }) => id));
    const versions = new Map<string, Version | undefined>(earlier);
    for (const { path, id, isExecutable } of wanted)
      versions.set(path, { content: blobs?.get(id) ?? id, isExecutable });
    return [...present].flatMap(([path, after]) => {
      const before = versions.get(path);
      return isSame(before, after)
        ? []
        : { path: join(this.#folder, path), before: before?.content, after: after?.content };
    });
  }

  async #readAll(paths: ReadonlySet<string>): Promise<Map<string, Seen | undefined>> {
    if (paths.size > MAX_PATHS) throw tooMany(this.#folder);
    const present = new Map<string, Seen | undefined>();
    let room = MAX_HELD_BYTES;
    for (const path of paths) {
      const seen = read(join(this.#folder, path), this.#seen?.get(path), Math.min(room, MAX_FILE_BYTES));
      room -= seen?.content.length ?? 0;
      present.set(path, seen);
      if (present.size % PATHS_PER_TURN === 0) await setImmediate();
    }
    return present;
  }
}

/** Undefined unless a file or a link is there. */
function read(path: string, known: Seen | undefined, maxBytes: number): Seen | undefined {
  const stats = orNothing(() => lstatSync(path));
  if (!stats?.isFile() && !stats?.isSymbolicLink()) return undefined;
  const stamp = [stats.ino, stats.size, stats.mtimeMs, stats.ctimeMs].join(":");
  if (known?.stamp === stamp && (known.isSettled || typeof known.content === "string")) return known;
  const isSettled = stats.ctimeMs < Date.now() - SETTLING_MS;
  const bytes = stats.size <= maxBytes ? orNothing(() => bytesOf(path, stats)) : undefined;
  // A rename keeps the inode and the time of the last write, so a large file is still known after one.
  const content = bytes ?? [stats.ino, stats.size, stats.mtimeMs].join(":");
  return { stamp, isSettled, content, isExecutable: stats.isFile() && (stats.mode & 0o100) !== 0 };
}

function bytesOf(path: string, stats: Stats): Uint8Array {
  if (stats.isSymbolicLink()) return readlinkSync(path, "buffer");
  // A command that is still at work may have put a pipe or a link there since.
  const file = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOFOLLOW);
  try {
    return readFileSync(file);
  } finally {
    closeSync(file);
  }
}

function isSame(before: Version | undefined, after: Version | undefined): boolean {
  if (!before || !after || before === after) return before === after;
  const [from, to] = [before.content, after.content];
  const isEqual = typeof from === "string" || typeof to === "string" ? from === to : Buffer.compare(from, to) === 0;
  return isEqual && before.isExecutable === after.isExecutable;
}

async function walk(root: string): Promise<string[]> {
  const [files, folders]: [string[], string[]] = [[], [""]];
  for (const [index, folder] of folders.entries()) {
    const entries: Dirent[] = orNothing(() => readdirSync(join(root, folder), { withFileTypes: true })) ?? [];
    for (const entry of entries) {
      if (!NOT_WALKED.has(entry.name)) (entry.isDirectory() ? folders : files).push(join(folder, entry.name));
    }
    if (files.length + folders.length > MAX_PATHS) throw tooMany(root);
    if ((index + 1) % PATHS_PER_TURN === 0) await setImmediate();
  }
  return files;
}

function tooMany(folder: string): CoveyError {
  return new CoveyError(`${folder} has over ${MAX_PATHS.toLocaleString("en-US")} files that are not committed.`);
}
