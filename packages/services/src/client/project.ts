// What a front end shows of the session's folder, which may be on another machine than it is.
import { dirname } from "node:path";
import type { Shell } from "@covey/contracts";

// A repository's own config may name a program as its file monitor.
const GIT = ["git", "-c", "core.fsmonitor=false"];
const LISTERS = [
  [...GIT, "ls-files", "-z", "--cached", "--others", "--exclude-standard"],
  ["find", ".", "(", "-name", ".?*", "-o", "-name", "node_modules", ")", "-prune", "-o", "-type", "f", "-print0"],
];
const LIMITS = { owner: "front end", timeoutMs: 3000, maxOutputBytes: 4_000_000 };

async function outputOf(shell: Shell, cwd: string, command: string[]): Promise<string> {
  return (await shell.run({ command, cwd, ...LIMITS }).catch(() => undefined))?.stdout ?? "";
}

/** The files under `cwd` that git does not ignore, and their folders, which end in a slash. Shallow ones come first. */
export async function projectFiles(shell: Shell, cwd: string): Promise<string[]> {
  for (const command of LISTERS) {
    const files = (await outputOf(shell, cwd, command)).split("\0").slice(0, -1);
    if (files.length === 0) continue;
    const paths = new Set(files.map((path) => path.replace(/^\.\//, "")));
    for (const path of paths) if (dirname(path) !== ".") paths.add(`${dirname(path)}/`);
    const ranked = [...paths].map((path) => ({ path, depth: path.slice(0, -1).split("/").length }));
    return ranked.sort((a, b) => a.depth - b.depth).map(({ path }) => path);
  }
  return [];
}

/** The branch, or the short id of a detached HEAD. Null outside a repository. */
export async function currentBranch(shell: Shell, cwd: string): Promise<string | null> {
  const git = async (...args: string[]): Promise<string> => (await outputOf(shell, cwd, [...GIT, ...args])).trim();
  return (
    (await git("branch", "--show-current")) || (await git("rev-parse", "--short", "--verify", "-q", "HEAD")) || null
  );
}
