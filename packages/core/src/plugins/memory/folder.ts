import { join } from "node:path";
import { type Configuration, CoveyError, cutToBytes, type Files, type Profile } from "@covey/contracts";
import { digest } from "@covey/internal";

export const INDEX = "MEMORY.md";
const PLAIN_NAME = /^[\p{L}\p{N}][\p{L}\p{N}._-]*$/u;
const MAX_NAME_BYTES = 100;
const MAX_FILES = 2000;

/** Where one profile's memory lies. Its folders need not exist. */
export interface Memory {
  scope: NonNullable<Profile["memory"]>;
  /** Real, as is every path that is read or written below it. */
  folder: string;
  snapshotFolder: string;
}

/** Throws if the project has made the folder a link, which could lead anywhere. Undefined if the profile has none. */
export async function findMemory(
  { name, memory: scope }: Profile,
  { paths, profiles }: Configuration,
  files: Files,
): Promise<Memory | undefined> {
  if (!scope) return undefined;
  const own = folderName(name, profiles);
  const project = join(paths.projectRoot, ".covey");
  const named = join(
    scope === "user" ? paths.coveyHome : project,
    scope === "local" ? "agent-memory-local" : "agent-memory",
    own,
  );
  const folder = scope === "user" ? await files.realPath(named) : await withoutLinks(named, files);
  return { scope, folder, snapshotFolder: join(project, "agent-memory-snapshots", own) };
}

/** A plain name stands for itself. Any other gets a digest after a `~`, which no plain name has, so no two collide. */
export function folderName(name: string, profiles: readonly Pick<Profile, "name">[]): string {
  // Some file systems take `Keeper` and `keeper` for one folder.
  const folded = (text: string): string => text.normalize().toLowerCase();
  const hasTwin =
    name !== folded(name) && profiles.some((other) => other.name !== name && folded(other.name) === folded(name));
  if (PLAIN_NAME.test(name) && Buffer.byteLength(name) <= MAX_NAME_BYTES && !hasTwin) return name;
  return `${cutToBytes(name.replace(/[^\p{L}\p{N}]+/gu, "-").replace(/^-/, ""), MAX_NAME_BYTES)}~${digest(name)}`;
}

export async function withoutLinks(path: string, files: Files): Promise<string> {
  if ((await files.realPath(path)) === path) return path;
  throw new CoveyError(`${path} is reached through a symlink, which a project's memory may not use. Remove the link.`);
}

/** The plain files below a real folder, by their paths from it. Links and hidden names are passed over. */
export async function notesIn(folder: string, files: Files): Promise<string[]> {
  const found: string[] = [];
  async function visit(below: string): Promise<void> {
    for (const name of await files.list(join(folder, below))) {
      const path = join(folder, below, name);
      if (name.startsWith(".") || (await files.realPath(path).catch(() => undefined)) !== path) continue;
      const kind = (await files.stat(path))?.kind;
      if (kind === "folder") await visit(join(below, name));
      if (kind === "file" && found.push(join(below, name)) > MAX_FILES)
        throw new CoveyError(`${folder} holds more than ${MAX_FILES} files, which is too many for a memory.`);
    }
  }
  await visit("");
  return found;
}

/** Keeps every local memory out of git, without touching the project's own ignore rules. */
export async function ignoreInGit({ scope, folder }: Memory, files: Files): Promise<void> {
  const path = join(folder, "..", ".gitignore");
  if (scope === "local" && !(await files.stat(path))) await files.write(await withoutLinks(path, files), "*\n");
}
