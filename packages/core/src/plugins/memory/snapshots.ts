// A team's snapshot is merged into a memory, with what was taken last time as the common base. No note is overwritten
// unless it is still as the team gave it.
import { createHash } from "node:crypto";
import { extname, join } from "node:path";
import { CoveyError, decodeText, type Files } from "@covey/contracts";
import { z } from "zod";
import { INDEX, ignoreInGit, type Memory, notesIn, withoutLinks } from "./folder.js";

const MANIFEST = "snapshot.json";
const RECORD = ".snapshots.json";
const MAX_FILE_BYTES = 1024 * 1024;

const manifestSchema = z.object({ updatedAt: z.string().refine((text) => !Number.isNaN(Date.parse(text.trim()))) });
const takenSchema = z.object({ updatedAt: z.string(), hashes: z.record(z.string(), z.string()), index: z.string() });
type Taken = z.infer<typeof takenSchema>;

export interface SnapshotStatus {
  updatedAt: string;
  /** Whether the memory has yet to take it in. */
  isNewer: boolean;
}

export interface SyncedNote {
  name: string;
  /** With `kept`, both sides changed it: the memory's own stays, and the team's is saved as `teamCopy`. */
  action: "added" | "updated" | "merged" | "kept";
  teamCopy?: string;
}

/** Undefined if the project has no snapshot for this memory. */
export async function snapshotStatus(memory: Memory, files: Files): Promise<SnapshotStatus | undefined> {
  const path = join(memory.snapshotFolder, MANIFEST);
  if ((await files.list(memory.snapshotFolder)).length === 0) return undefined;
  const manifest = manifestSchema.safeParse(await readJson(path, files)).data;
  if (!manifest) throw new CoveyError(`${path} must hold a date, as {"updatedAt": "2026-01-31T12:00:00Z"}.`);
  const updatedAt = manifest.updatedAt.trim();
  const taken = (await readRecord(memory, files))[sourceOf(memory)];
  const isNewer = !taken || Date.parse(updatedAt) > Date.parse(taken.updatedAt) || (await isEmpty(memory, files));
  return { updatedAt, isNewer };
}

export async function isEmpty({ folder }: Memory, files: Files): Promise<boolean> {
  return (await files.list(folder)).every((name) => name.startsWith("."));
}

/** Everything is read before anything is written, and the record goes last, so that one cut short can be run again. */
export async function applySnapshot(memory: Memory, updatedAt: string, files: Files): Promise<SyncedNote[]> {
  const record = await readRecord(memory, files);
  const before = (await isEmpty(memory, files)) ? undefined : record[sourceOf(memory)];
  const taken: Taken = { updatedAt, hashes: {}, index: "" };
  const changes: { note: SyncedNote; path: string; content: string | Uint8Array }[] = [];
  for (const name of await notesIn(memory.snapshotFolder, files)) {
    const theirs = name === MANIFEST ? undefined : await readSmall(join(memory.snapshotFolder, name), files);
    if (!theirs) continue;
    taken.hashes[name] = hash(theirs);
    if (name === INDEX) taken.index = decodeText(theirs);
    const change = merge(name, await readSmall(join(memory.folder, name), files), theirs, before);
    if (change)
      changes.push({ ...change, path: await withoutLinks(join(memory.folder, change.note.teamCopy ?? name), files) });
  }
  await ignoreInGit(memory, files);
  for (const { path, content } of changes) await files.write(path, content);
  await files.write(
    join(memory.folder, RECORD),
    `${JSON.stringify({ ...record, [sourceOf(memory)]: taken }, null, 2)}\n`,
  );
  return changes.map(({ note }) => note);
}

function merge(
  name: string,
  ours: Uint8Array | undefined,
  theirs: Uint8Array,
  before: Taken | undefined,
): { note: SyncedNote; content: string | Uint8Array } | undefined {
  const [base, wanted] = [before?.hashes[name], hash(theirs)];
  if (base === wanted || (ours && hash(ours) === wanted)) return undefined;
  if (!ours || hash(ours) === base) return { note: { name, action: ours ? "updated" : "added" }, content: theirs };
  if (name === INDEX) {
    const content = mergeLines(decodeText(ours), decodeText(theirs), before?.index ?? "");
    return { note: { name, action: "merged" }, content };
  }
  const extension = extname(name);
  const teamCopy = `${name.slice(0, name.length - extension.length)}.team-${wanted.slice(0, 8)}${extension}`;
  return { note: { name, action: "kept", teamCopy }, content: theirs };
}

/** An index is a list: the lines that the team dropped go, and those that it added join the end. */
function mergeLines(...texts: [ours: string, theirs: string, base: string]): string {
  const [ours = [], theirs = [], base = []] = texts.map((text) => text.trimEnd().split("\n"));
  const [inOurs, inTheirs, inBase] = [new Set(ours), new Set(theirs), new Set(base)];
  const kept = ours.filter((line) => !line.trim() || !inBase.has(line) || inTheirs.has(line));
  const added = theirs.filter((line) => line.trim() && !inBase.has(line) && !inOurs.has(line));
  return `${[...kept, ...added].join("\n")}\n`;
}

/** The user's memory serves many projects, each with a snapshot of its own. */
function sourceOf({ scope, snapshotFolder }: Memory): string {
  return scope === "user" ? snapshotFolder : "project";
}

/** Without a record that can be read, every note counts as the memory's own. */
async function readRecord({ folder }: Memory, files: Files): Promise<Record<string, Taken>> {
  return z.record(z.string(), takenSchema).safeParse(await readJson(join(folder, RECORD), files)).data ?? {};
}

async function readJson(path: string, files: Files): Promise<unknown> {
  const bytes = await readSmall(path, files);
  try {
    return bytes && JSON.parse(decodeText(bytes));
  } catch {
    return undefined;
  }
}

async function readSmall(path: string, files: Files): Promise<Uint8Array | undefined> {
  const info = await files.stat(await withoutLinks(path, files));
  if (info && info.size > MAX_FILE_BYTES)
    throw new CoveyError(`${path} is over 1 MB, which is too large for a memory.`);
  return info && files.read(path);
}

function hash(bytes: Uint8Array): string {
  return createHash("sha256").update(bytes).digest("hex");
}
