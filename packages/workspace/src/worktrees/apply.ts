import { type ChangedFile, CoveyError } from "@covey/contracts";
import type { Git, ShellGit } from "@covey/internal/git";
import { changedFiles, withPatch } from "./inspect.js";

const USAGE_ERROR = 129;
/** How `git apply` names a file that stands in its way, such as an ignored one. */
const OBSTACLE =
  /^error: (.+): (?:already exists in working directory|patch does not apply|No such file or directory|wrong type)$/gm;

interface Applied {
  files: ChangedFile[];
  conflicts: string[];
}

/** The files that changes go to. */
export interface Target {
  /** Their tree as they are now. */
  present: string;
  /** Works on them. */
  files: Git;
}

/** Brings what changed from `base` to `tree` into the target's files, all or none. Its index stays as it is. */
export async function applyChanges(git: ShellGit, target: Target, base: string, tree: string): Promise<Applied> {
  const { present } = target;
  const [ours, theirs] = await Promise.all([changedFiles(git, base, present), changedFiles(git, base, tree)]);
  if (!overlap(ours, theirs)) return patch(git, target, base, tree);
  const { merged, conflicts } = await merge(git, base, [present, tree]);
  return merged ? patch(git, target, present, merged) : { files: [], conflicts };
}

/** Whether both sides changed one path, or one has a file where the other has a folder. */
function overlap(ours: readonly ChangedFile[], theirs: readonly ChangedFile[]): boolean {
  const meets = (some: readonly ChangedFile[], others: readonly ChangedFile[]): boolean => {
    const paths = new Set(others.map(({ path }) => path));
    return some.some(({ path }) =>
      path.split("/").some((_, end, parts) => paths.has(parts.slice(0, end + 1).join("/"))),
    );
  };
  return meets(ours, theirs) || meets(theirs, ours);
}

async function merge(git: ShellGit, base: string, trees: string[]): Promise<{ merged?: string; conflicts: string[] }> {
  const sides = await Promise.all(trees.map((tree) => git.commit(tree, base, "One side of a merge")));
  const args = ["merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", ...sides];
  const result = await git.attempt(...args);
  const [merged, ...conflicts] = result.stdout.split("\0").filter(Boolean);
  if (result.exitCode === 0) return { merged, conflicts: [] };
  // A file that a folder displaces is named with the side that it came from.
  if (result.exitCode === 1 && conflicts.length > 0)
    return { conflicts: conflicts.map((path) => path.replace(/~[\da-f]{40,}$/, "")) };
  if (result.exitCode !== USAGE_ERROR) throw git.failure(args, result);
  throw new CoveyError(
    "Both sides changed the same files, and merging them needs git 2.38 or later. Nothing was changed.",
  );
}

async function patch(git: ShellGit, target: Target, from: string, to: string): Promise<Applied> {
  const files = await changedFiles(git, from, to);
  if (files.length === 0) return { files, conflicts: [] };
  return withPatch(git, from, to, async (path) => {
    const args = ["apply", "--whitespace=nowarn", path];
    const result = await target.files.attempt(...args);
    if (result.exitCode === 0) return { files, conflicts: [] };
    const conflicts = Array.from(result.stderr.matchAll(OBSTACLE), ([, name = ""]) => name);
    if (conflicts.length === 0) throw git.failure(args, result);
    return { files: [], conflicts };
  });
}
