// Finds ignore files through the files port, and ranks them as ripgrep does.
import { dirname, join, relative, resolve } from "node:path";
import { decodeText, type Files } from "@covey/contracts";
import { lastMatch, type Pattern, parseIgnoreFile } from "./ignore-patterns.js";

/** The patterns of one file, which match paths from `folder`. */
interface IgnoreFile {
  folder: string;
  patterns: Pattern[];
}

/** The ignore files that apply in one folder, by kind. In each list the innermost comes first. */
export interface IgnoreFiles {
  rgignore: IgnoreFile[];
  ignore: IgnoreFile[];
  gitignore: IgnoreFile[];
  /** The repository's `info/exclude`. */
  exclude: IgnoreFile[];
  /** The user's own, for every repository. */
  global: IgnoreFile[];
  /** Git's three kinds count only in a repository. */
  inRepository: boolean;
}

export interface UserFolders {
  home: string;
  config: string;
}

export function isIgnored(found: IgnoreFiles, path: string, isFolder: boolean): boolean {
  const gits = found.inRepository ? [found.gitignore, found.exclude, found.global] : [];
  for (const { folder, patterns } of [found.rgignore, found.ignore, ...gits].flat()) {
    const match = lastMatch(patterns, relative(folder, path), isFolder);
    if (match) return !match.negated;
  }
  return false;
}

/** Those of the user, and of the folders above `start`. */
export async function ignoreFilesAbove(files: Files, start: string, user: UserFolders): Promise<IgnoreFiles> {
  const global = await readIgnoreFile(files, await globalIgnorePath(files, user), start);
  let found: IgnoreFiles = { rgignore: [], ignore: [], gitignore: [], exclude: [], global, inRepository: false };
  const above: string[] = [];
  for (let folder = start; folder !== dirname(folder); folder = dirname(folder)) above.unshift(dirname(folder));
  for (const folder of above) found = await withIgnoreFilesIn(files, folder, found);
  return found;
}

/** Adds those of `folder`. If its `names` are known, the port is not asked for files that are not there. */
export async function withIgnoreFilesIn(
  files: Files,
  folder: string,
  outer: IgnoreFiles,
  names?: readonly string[],
): Promise<IgnoreFiles> {
  const mayHave = (name: string): boolean => names?.includes(name) ?? true;
  const has = async (name: string): Promise<boolean> =>
    mayHave(name) && (await files.stat(join(folder, name)).catch(() => undefined)) !== undefined;
  const own = async (name: string): Promise<IgnoreFile[]> =>
    mayHave(name) ? readIgnoreFile(files, join(folder, name), folder) : [];
  // The rules of an outer repository stop at an inner one.
  const isRepository = (await has(".git")) || (await has(".jj"));
  return {
    rgignore: [...(await own(".rgignore")), ...outer.rgignore],
    ignore: [...(await own(".ignore")), ...outer.ignore],
    gitignore: [...(await own(".gitignore")), ...(isRepository ? [] : outer.gitignore)],
    exclude: isRepository ? await readIgnoreFile(files, await excludePath(files, folder), folder) : outer.exclude,
    global: outer.global,
    inRepository: outer.inRepository || isRepository,
  };
}

/** In a worktree, `.git` is a file that leads to the shared repository. */
async function excludePath(files: Files, root: string): Promise<string> {
  const link = /^gitdir: (.+)/.exec(await textOf(files, join(root, ".git")))?.[1];
  const own = resolve(root, link ?? ".git");
  return resolve(own, (await textOf(files, join(own, "commondir"))).trim(), "info/exclude");
}

async function globalIgnorePath(files: Files, { home, config }: UserFolders): Promise<string> {
  for (const settings of [join(home, ".gitconfig"), join(config, "git/config")]) {
    const path = /^\s*excludesfile\s*=\s*"?\s*(\S+?)\s*"?\s*$/im.exec(await textOf(files, settings))?.[1];
    if (path) return resolve(home, path.replace(/^~\//, ""));
  }
  return join(config, "git/ignore");
}

async function readIgnoreFile(files: Files, path: string, folder: string): Promise<IgnoreFile[]> {
  const patterns = parseIgnoreFile(await textOf(files, path));
  return patterns.length > 0 ? [{ folder, patterns }] : [];
}

/** Empty if the file is missing or cannot be read. */
function textOf(files: Files, path: string): Promise<string> {
  return files.read(path).then(decodeText, () => "");
}
