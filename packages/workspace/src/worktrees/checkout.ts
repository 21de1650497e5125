import { copyFile, mkdtemp, realpath, rm, stat, utimes } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { CoveyError, codeOf, type Shell } from "@covey/contracts";
import { ShellGit } from "@covey/internal/git";

/** A folder of files under git: the user's own, or a worktree. */
export interface Checkout {
  root: string;
  /** The `.git` folder that all worktrees of the repository share. */
  repository: string;
  index: string;
  git: ShellGit;
}

export async function findCheckout(shell: Shell, cwd: string): Promise<Checkout> {
  const git = new ShellGit(shell, { cwd });
  const args = ["rev-parse", "--show-toplevel", "--git-common-dir", "--git-path", "index"];
  const found = await git.attempt(...args);
  if (/not a git repository|must be run in a work tree/.test(found.stderr)) {
    throw new CoveyError(`${cwd} is not in a git repository, and worktrees need one. Run \`git init\` there first.`, {
      code: "no_repository",
    });
  }
  if (found.exitCode !== 0) throw git.failure(args, found);
  const real = await realpath(cwd);
  const [root = "", repository = "", index = ""] = found.stdout.split("\n").map((path) => resolve(real, path));
  return { root, repository: await realpath(repository), index, git: git.with({ cwd: root }) };
}

/** The tree of the files as they are now, untracked ones included. It is built in a copy of the index. */
export function presentTree({ git, index }: Checkout): Promise<string> {
  return withScratchFile(async (copy) => {
    await copyIndex(index, copy);
    const scratch = git.with({ variables: { GIT_INDEX_FILE: copy } });
    await addAll(scratch);
    return scratch.run("write-tree");
  });
}

/** Stages every file, except nested untracked repositories, which git refuses if they have no commit. Returns those. */
export async function addAll(git: ShellGit): Promise<string[]> {
  const untracked = await git.fields("ls-files", "-z", "--others", "--exclude-standard");
  const repositories = untracked.filter((name) => name.endsWith("/"));
  await git.run("add", "--all", "--", ...repositories.map((name) => `:(exclude,literal)${name}`));
  return repositories;
}

/**
 * A commit of the files as they are now: `HEAD` if nothing has changed, else a new commit on top of it that is on no
 * branch.
 */
export async function presentCommit(checkout: Checkout): Promise<string> {
  const { git } = checkout;
  const [tree, head] = await Promise.all([presentTree(checkout), git.resolve("HEAD")]);
  if (head && tree === (await git.resolve(`${head}^{tree}`))) return head;
  return git.commit(tree, head, "Uncommitted work of the parent agent");
}

/** Gives the path of a file that does not exist yet, and removes it afterwards. */
export async function withScratchFile<T>(use: (path: string) => Promise<T>): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), "covey-git-"));
  try {
    return await use(join(folder, "scratch"));
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/**
 * Copies the index with its modification time. Git re-reads files that are as new as the index, so a newer time could
 * hide an edit.
 */
async function copyIndex(index: string, copy: string): Promise<void> {
  try {
    const seconds = Math.floor((await stat(index)).mtimeMs / 1000);
    await copyFile(index, copy);
    await utimes(copy, seconds, seconds);
  } catch (error) {
    if (codeOf(error) !== "ENOENT") throw error;
  }
}
