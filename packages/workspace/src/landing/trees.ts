// Comparing and merging git trees. Nothing here touches a checkout's files.
import { join } from "node:path";
import { type ChangedFile, CoveyError } from "@covey/contracts";
import type { Git } from "@covey/internal/git";
import { withScratch } from "@covey/internal/temporary";

const USAGE_ERROR = 129;
const ESCAPES: Readonly<Record<string, string>> = { a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" };

export const NO_FILE = "000000";
export const SUBMODULE = "160000";

/** One path that differs between two trees. */
export interface Difference extends ChangedFile {
  /** As git prints and reads it. It is plain ASCII, though the name need not even be UTF-8. */
  quoted: string;
  oldMode: string;
  mode: string;
  blob: string;
}

/** A landing asks for the same ones several times. Each has a git of its own, with which they are forgotten. */
const known = new WeakMap<Git, Map<string, Difference[]>>();

/** Takes ids of trees or commits. */
export async function differences(git: Git, from: string, to: string, ...filters: string[]): Promise<Difference[]> {
  const key = [from, to, ...filters].join(" ");
  const all = known.get(git) ?? new Map<string, Difference[]>();
  const found = all.get(key) ?? (await compare(git, from, to, filters));
  known.set(git, all.set(key, found));
  return found;
}

async function compare(git: Git, from: string, to: string, filters: string[]): Promise<Difference[]> {
  if (from === to) return [];
  const diff = ["-r", "--raw", "--no-renames", "--no-textconv", "--ignore-submodules=none", ...filters];
  const output = await git.diff(diff, from, to);
  const lines = output.matchAll(/^:(\d+) (\d+) \w+ (\w+) \w\t(.+)$/gm);
  return Array.from(lines, ([, oldMode = "", mode = "", blob = "", quoted = ""]) => ({
    change: oldMode === NO_FILE ? "added" : mode === NO_FILE ? "deleted" : "modified",
    path: bytesOf(quoted).toString(),
    quoted,
    oldMode,
    mode,
    blob,
  }));
}

export function changedFiles(all: readonly Difference[]): ChangedFile[] {
  return all.map(({ change, path }) => ({ change, path }));
}

/** The name that git's quoting stands for. */
export function bytesOf(quoted: string): Buffer {
  if (!quoted.startsWith('"')) return Buffer.from(quoted);
  const plain = (_: string, code: string): string =>
    code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code);
  return Buffer.from(quoted.slice(1, -1).replace(/\\([0-7]{3}|.)/g, plain), "latin1");
}

/** Merges two commits whose parent is `base`. With conflicts, the tree has markers, and `first` is above them. */
export async function mergeCommits(
  git: Git,
  base: string,
  first: string,
  second: string,
): Promise<{ tree: string; conflicts: string[] }> {
  const merge = ["merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", first, second];
  const result = await git.attempt("-c", "merge.conflictStyle=merge", ...merge);
  if (result.exitCode === USAGE_ERROR) return { tree: await mergeByPath(git, base, first, second), conflicts: [] };
  const [tree, ...conflicts] = result.stdout.split("\0").filter(Boolean);
  if (!tree || (result.exitCode !== 0 && result.exitCode !== 1)) throw git.failure(merge, result);
  // Git names no file when it cannot tell where a renamed folder went.
  return { tree, conflicts: result.exitCode === 1 && conflicts.length === 0 ? ["."] : conflicts };
}

/** Where a file and a folder meet, git moves the file to a name that ends in the commit that it came from. */
export function withoutSide(path: string): string {
  return path.replace(/~[\da-f]{40,}$/, "");
}

/** What an older git can do without a checkout. */
function mergeByPath(git: Git, base: string, first: string, second: string): Promise<string> {
  return withScratch(async (folder) => {
    const index = git.with({ variables: { GIT_INDEX_FILE: join(folder, "index") } });
    await index.run("read-tree", "-i", "-m", "--aggressive", base, first, second);
    if ((await index.run("ls-files", "--unmerged")) === "") return index.run("write-tree");
    throw new CoveyError("Both sides changed the same files, and merging them needs git 2.38 or later.");
  });
}
