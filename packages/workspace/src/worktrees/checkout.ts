// The person's own checkout, which is only read.
import { existsSync, linkSync, lstatSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { copyFile, realpath, rename, stat, utimes } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { CoveyError, codeOf, type Shell } from "@covey/contracts";
import { type Git, ShellGit } from "@covey/internal/git";
import { type Listing, readSettings, type Source, type Sparse, stageAll, writeFiles } from "@covey/internal/git-files";
import { withDraft, withScratch } from "@covey/internal/temporary";
import { orNothing, unlessMissing } from "../files/real-path.js";
import { ResidentGit } from "./resident-git.js";

export interface Checkout extends Source<ShellGit> {
  /** Holds its `HEAD` and index. It is not `repository` if the checkout is itself a worktree. */
  gitFolder: string;
  sparse?: Sparse;
}

/** Never call it in a child's worktree, where the child decides what git would find. */
export async function findCheckout(shell: Shell, cwd: string): Promise<Checkout> {
  const git = new ShellGit(shell, { cwd });
  const args = ["rev-parse", "--show-toplevel", "--git-common-dir", "--git-dir"];
  const found = await git.attempt(...args);
  if (/must be run in a work tree/.test(found.stderr)) {
    const message = `${cwd} is in a bare repository or a .git folder, which has no files to copy. Run Covey in a checkout of it.`;
    throw new CoveyError(message, { code: "no_repository" });
  }
  if (/not a git repository/.test(found.stderr)) {
    throw new CoveyError(`${cwd} is not in a git repository, and worktrees need one. Run \`git init\` there first.`, {
      code: "no_repository",
    });
  }
  if (found.exitCode !== 0) throw git.failure(args, found);
  const real = await realpath(cwd);
  const [root = "", common = "", gitFolder = ""] = found.stdout.split("\n").map((path) => resolve(real, path));
  const settings = await readSettings(git);
  const isOn = (key: string): boolean => /^(true|yes|on|1)$/i.test(settings[key] ?? "");
  const patterns = isOn("core.sparsecheckout")
    ? unlessMissing(() => readFileSync(join(gitFolder, "info/sparse-checkout"), "utf8"))
    : undefined;
  const sparse = patterns === undefined ? undefined : { patterns, cone: isOn("core.sparsecheckoutcone") };
  const folders = { root, repository: await realpath(common), gitFolder };
  return { ...folders, settings, sparse, git: new ResidentGit(shell, folders) };
}

export function isPartialClone({ settings }: Checkout): boolean {
  return Object.keys(settings).some((key) => /^(extensions\.partialclone|remote\..+\.promisor)$/.test(key));
}

/** The same checkout, but what git stores goes to `objects`, an empty folder. */
export function storingIn(objects: string, checkout: Checkout): Checkout {
  writeFiles(objects, { "info/alternates": `${join(checkout.repository, "objects")}\n` });
  return { ...checkout, objects, git: checkout.git.with({ variables: { GIT_OBJECT_DIRECTORY: objects } }) };
}

/** The tree of the files as they are now, untracked ones included. It is built in a copy of the index. */
export function presentTree(checkout: Checkout, listing: Listing, withheld: readonly string[]): Promise<string> {
  return withScratch(async (folder) => {
    const index = join(folder, "index");
    await copyIndex(join(checkout.gitFolder, "index"), index);
    const git = checkout.git.with({ variables: { GIT_INDEX_FILE: index } });
    // The listing has just gone through every folder, so git need not do that again to find nothing.
    const onlyTracked = listing.untracked.length === 0 && listing.tracked.length > 0;
    const fault = await stageAll(git, listing, withheld, { sparse: checkout.sparse !== undefined, onlyTracked });
    if (fault) throw new CoveyError(fault, { code: "git" });
    // This reads which commit each submodule is at, and runs nothing in it.
    const filled = listing.submodules.filter((name) => existsSync(join(checkout.root, name, ".git")));
    if (filled.length > 0) await git.run("update-index", "--", ...filled);
    return git.run("write-tree");
  });
}

/** `head` if it has this tree, else a new commit on top of it that is on no branch. */
export async function commitOf(git: Git, tree: string, head: string | undefined, message: string): Promise<string> {
  return head && tree === (await treeOf(git, head)) ? head : git.commit(tree, head, message);
}

/** Siblings share a base, and a commit's tree never changes. */
let lastLookUp: { commit: string; tree: string | undefined } | undefined;

/** Takes a commit's id. */
export async function treeOf(git: Git, commit: string): Promise<string | undefined> {
  if (lastLookUp?.commit === commit && lastLookUp.tree) return lastLookUp.tree;
  const tree = await git.resolve(`${commit}^{tree}`);
  lastLookUp = { commit, tree };
  return tree;
}

/** Git never sees half of it. Whoever writes an index replaces it, so a link will do, unless a child can reach either. */
export async function replaceIndex(from: string, to: string): Promise<void> {
  if (!existsSync(from)) return;
  mkdirSync(dirname(to), { recursive: true });
  await withDraft(dirname(to), async (draft) => {
    // Git would write through a symlink, which a child of the first release could leave there.
    if (lstatSync(from).isFile()) orNothing(() => linkSync(from, draft));
    if (!existsSync(draft)) await copyIndex(from, draft);
    await rename(draft, to);
    // If both names were of one file already, both are still there.
    rmSync(draft, { force: true });
  });
}

/**
 * Copies the index, if there is one, with its modification time. Git re-reads files that are as new as the index, so a
 * newer time could hide an edit.
 */
export async function copyIndex(index: string, copy: string): Promise<void> {
  try {
    const seconds = Math.floor((await stat(index)).mtimeMs / 1000);
    // A file that is there may be another index too.
    rmSync(copy, { force: true });
    await copyFile(index, copy);
    await utimes(copy, seconds, seconds);
  } catch (error) {
    if (codeOf(error) !== "ENOENT") throw error;
  }
}
