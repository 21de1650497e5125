// A child may reset its branch, or leave it for another or for a detached head.
import type { ShellGit } from "@covey/internal/git";
import { idOf, type WorktreeRecord } from "./records.js";

const SHORT_HASH = 8;

export interface History {
  /** Where its branch is. */
  tip: string;
  /** What it has checked out. Git remembers that after the folder is deleted. */
  head: string;
}

/** `git` runs in the shared repository. */
export async function historyOf(git: ShellGit, { worktree, ready }: WorktreeRecord): Promise<History> {
  const tip = (await git.resolve(`refs/heads/${worktree.branch}`)) ?? worktree.base;
  const head = ready ? await git.resolve(`worktrees/${idOf(worktree)}/HEAD`) : undefined;
  return { tip, head: head ?? tip };
}

/**
 * The commit to diff the child's work against. If the child moved off `base`, a diff against `base` would undo the
 * parent's work.
 */
export async function startOf(git: ShellGit, base: string, { head }: History): Promise<string> {
  if (head === base) return base;
  const shared = await git.ask("merge-base", base, head);
  return shared ?? git.commit(await git.run("hash-object", "-w", "-t", "tree", "/dev/null"), undefined, "Nothing");
}

/** Whether the worktree's branch has new commits that its `HEAD` does not contain. */
export async function isSplit(git: ShellGit, base: string, { tip, head }: History): Promise<boolean> {
  return tip !== head && (await git.run("rev-list", "-1", tip, `^${head}`, `^${base}`, "--")) !== "";
}

/**
 * Recreating a worktree loses its `HEAD`, so commits reachable only from there are saved first: on the worktree's
 * branch if they extend it, else on a new branch.
 */
export async function keepHead(git: ShellGit, record: WorktreeRecord): Promise<void> {
  const { tip, head } = await historyOf(git, record);
  if (head === tip) return;
  const ref = `refs/heads/${record.worktree.branch}`;
  if ((await git.ask("merge-base", tip, head)) === tip) await git.run("update-ref", ref, head);
  else if (await git.run("rev-list", "-1", head, "--not", "--branches", "--remotes", "--tags", "--"))
    await git.run("update-ref", `${ref}-${head.slice(0, SHORT_HASH)}`, head);
}
