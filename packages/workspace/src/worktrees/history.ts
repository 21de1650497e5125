// A child may reset its branch, or leave it for another or for a detached head.
import type { ShellGit } from "@covey/internal/git";
import { bringOver, NOT_KNOWN } from "./bring-over.js";
import type { Checkout } from "./checkout.js";
import { childGitOf, type History, hasChildGit, readChildGit } from "./child-git.js";
import { idOf, isReleased, type WorktreeRecord } from "./records.js";

const SHORT_HASH = 8;

/** As the person's repository has it, which remembers `head` after the folder is deleted. */
export async function registeredHistory(git: ShellGit, record: WorktreeRecord): Promise<History> {
  const { worktree, ready, ended } = record;
  // Git lets anyone delete a branch that is checked out nowhere.
  const last = isReleased(record) ? ended?.head : undefined;
  const tip = (await git.resolve(`refs/heads/${worktree.branch}`)) ?? last ?? worktree.base;
  const head = ready ? await git.resolve(`worktrees/${idOf(worktree)}/HEAD`) : undefined;
  return { tip, head: head ?? tip };
}

/** With the child's commits, which are brought over for it. If they cannot be, `refusal` says why. */
export async function historyOf(
  checkout: Checkout,
  record: WorktreeRecord,
  isDenied: (name: string) => boolean,
): Promise<History & { refusal?: string }> {
  const { git } = checkout;
  if (!hasChildGit(record)) return registeredHistory(git, record);
  const claimed = readChildGit(record);
  const tip = claimed.tip ?? claimed.head ?? (await registeredHistory(git, record)).tip;
  const head = claimed.head ?? tip;
  const moved = [...new Set([tip, head])].filter((commit) => commit !== record.worktree.base);
  const refusal = moved.length > 0 && (await bringOver(checkout, childGitOf(record.worktree), moved, isDenied));
  return refusal ? { ...(await registeredHistory(git, record)), refusal } : { tip, head };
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

/** Gives a commit a branch beside the worktree's, unless some branch or tag has it. */
export async function keepCommit(git: ShellGit, branch: string, id: string): Promise<string | undefined> {
  const commit = await git.run("rev-list", "-1", "--topo-order", id, ...NOT_KNOWN);
  if (commit === "") return undefined;
  const name = `${branch}-${commit.slice(0, SHORT_HASH)}`;
  await git.run("update-ref", `refs/heads/${name}`, commit);
  return name;
}

/**
 * Recreating a worktree loses its `HEAD`, so commits reachable only from there are saved first: on the worktree's
 * branch if they extend it, else on a new branch.
 */
export async function keepHead(git: ShellGit, record: WorktreeRecord): Promise<void> {
  const { tip, head } = await registeredHistory(git, record);
  if (head === tip) return;
  const { branch } = record.worktree;
  if ((await git.ask("merge-base", tip, head)) === tip) await git.run("update-ref", `refs/heads/${branch}`, head);
  else await keepCommit(git, branch, head);
}
