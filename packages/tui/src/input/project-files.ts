import { dirname } from "node:path";
import type { Shell } from "@covey/contracts";

const LISTERS = [
  // A repository's own config may name a program as its file monitor.
  ["git", "-c", "core.fsmonitor=false", "ls-files", "-z", "--cached", "--others", "--exclude-standard"],
  ["find", ".", "(", "-name", ".?*", "-o", "-name", "node_modules", ")", "-prune", "-o", "-type", "f", "-print0"],
];
const LIMITS = { timeoutMs: 3000, maxOutputBytes: 4_000_000 };

/** The files under `cwd` that git does not ignore, and their folders, which end in a slash. Shallow ones come first. */
export async function projectFiles(shell: Shell, cwd: string): Promise<string[]> {
  for (const command of LISTERS) {
    const result = await shell.run({ command, cwd, owner: "completion", ...LIMITS }).catch(() => undefined);
    const files = (result?.stdout.split("\0").slice(0, -1) ?? []).map((path) => path.replace(/^\.\//, ""));
    if (files.length === 0) continue;
    const paths = new Set(files);
    for (const path of paths) if (dirname(path) !== ".") paths.add(`${dirname(path)}/`);
    const ranked = [...paths].map((path) => ({ path, depth: path.slice(0, -1).split("/").length }));
    return ranked.sort((a, b) => a.depth - b.depth).map(({ path }) => path);
  }
  return [];
}
