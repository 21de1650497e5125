// Finds out what a child did. Git gets Covey's own index of the files, so nothing that the child left can hide a change.
import { existsSync, lstatSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import type { ChangedFile, WorktreeOptions } from "@covey/contracts";
import { isWithin } from "@covey/internal";
import type { Git, ShellGit } from "@covey/internal/git";
import { type Listing, listFiles, type Place, stageAll, withFiles } from "@covey/internal/git-files";
import { commitsIn, filesIn, textOf } from "@covey/internal/git-refs";
import { isDraft, withScratch } from "@covey/internal/temporary";
import { unlessMissing } from "../files/real-path.js";
import { objectFilesIn } from "./bring-over.js";
import { type Checkout, copyIndex, replaceIndex, treeOf } from "./checkout.js";
import { childGitOf, hasChildGit, hasEarlierGit, readChildGit } from "./child-git.js";
import type { Filler, Look } from "./fill.js";
import { gitFolderOf, isPresent, isReleased, stateFolderOf, type WorktreeRecord } from "./records.js";
import { OUTERMOST_OTHERS, stageTouched } from "./stage-touched.js";
import { stagePlain } from "./status.js";
import { changedSubmodules, isRealFolder } from "./submodules.js";

const DIFF = ["diff-tree", "-r", "--no-renames", "--ignore-submodules=none"];
const NOTHING_ODD = { withheld: [], repositories: [], drafts: [] };

/** A worktree, with what it takes to look into it. */
export interface Subject {
  checkout: Checkout;
  record: WorktreeRecord;
  /** Takes a path from the worktree's root. */
  isDenied(name: string): boolean;
  /** With it, a folder that this process filled is looked into faster. */
  filler?: Filler;
}

/**
 * A mere look stores its objects in a scratch folder. Whoever lists worktrees does not know an unfinished child's rules,
 * and must not put a denied file in the repository.
 */
export type InspectOptions = WorktreeOptions & { scratch?: string };

export interface Work {
  /** Its files as they are now, or as last committed if its folder is gone. */
  tree: string;
  /** Untracked files that a rule denies. */
  withheld: string[];
  /** Submodules and other repositories that hold changes. */
  repositories: string[];
  /** The ignored paths that hold something of the child's, and all the outermost paths that are not in `tree`. */
  ignored: string[];
  untracked: string[];
  drafts: string[];
  /** Why `tree` lacks some change, such as an unreadable file. */
  fault?: string;
  /** What it was found from, if not by git, and the only files that can differ from those it was filled with. */
  look?: Look;
  staged?: string[];
}

type Staged = Omit<Work, "ignored" | "untracked"> & { others: string[] };

/** The worktree's files, and the index that Covey keeps of them. One of the first release has none yet. */
export function placeOf({ worktree, sparse }: WorktreeRecord): Place {
  // Files that the child's own patterns leave out were not deleted.
  const name = "info/sparse-checkout";
  const patterns = filesIn(childGitOf(worktree), "info").includes(name) && textOf(join(childGitOf(worktree), name));
  const present = patterns && patterns !== sparse?.patterns ? { patterns, cone: false } : sparse;
  return { root: worktree.path, index: join(stateFolderOf(worktree), "index"), sparse: present };
}

/** Gives a git for the worktree's files, with a copy of their index that is thrown away afterwards. */
export function withWorktree<T>(
  { checkout, record }: Subject,
  head: string,
  use: (git: Git, index: string) => Promise<T>,
): Promise<T> {
  return withScratch(async (folder) => {
    const place = placeOf(record);
    const index = join(folder, "index");
    await copyIndex(place.index, index);
    return withFiles(checkout, { ...place, index }, head, (git) => use(git, index));
  });
}

/** With `keepsIndex`, Covey's index of the files becomes that of `tree`. */
export async function workIn(subject: Subject, head: string, keepsIndex = false): Promise<Work> {
  const { checkout, record, isDenied } = subject;
  if (!isPresent(record)) {
    const tree = await checkout.git.run("rev-parse", `${head}^{tree}`);
    const ignored = record.released ? (record.ended?.leftOut ?? []) : [];
    return { ...NOTHING_ODD, tree, ignored, untracked: [] };
  }
  const place = placeOf(record);
  const { provided = [] } = record.worktree;
  const { dependencies = [] } = record;
  const isSpecial = (name: string): boolean => isDenied(name) || provided.some((folder) => isWithin(name, folder));
  const finish = async ({ others, ...work }: Staged, index: string): Promise<Work> => {
    const named = new Set([...work.repositories, ...work.withheld]);
    const ignored = others.filter((name) => !named.has(name) && holdsWork(record, withoutSlash(name), dependencies));
    if (keepsIndex) await replaceIndex(index, place.index);
    return { ...work, ignored, untracked: others.map(withoutSlash) };
  };

  const look = place.sparse ? undefined : await subject.filler?.look(place.root);
  const quick =
    look &&
    (await leavesSubmodules(subject, look.index.submodules)) &&
    (await withScratch(async (folder) => {
      const index = join(folder, "index");
      const staged = await stageTouched(checkout, { ...place, index }, look, { head, dependencies, isSpecial });
      return staged && finish({ ...NOTHING_ODD, ...staged, look }, index);
    }));
  return (
    quick ||
    withWorktree(subject, head, async (git, index) => {
      const plain = place.sparse ? undefined : await stagePlain(git, index, isSpecial);
      if (!plain) return finish(await stageWithCare(subject, git, head), index);
      // A status names each ignored file in a new folder, where the folder is wanted.
      const isAsGiven = plain.ignored.every((name) => provided.includes(withoutSlash(name)));
      const others = isAsGiven ? plain.ignored : await listOthers(git);
      return finish({ ...NOTHING_ODD, tree: plain.tree, others }, index);
    })
  );
}

async function stageWithCare(subject: Subject, git: Git, head: string): Promise<Staged> {
  const { record, isDenied } = subject;
  await git.run("read-tree", "--reset", head);
  const listing = await listFiles(git);
  // The child may have changed `.gitignore`, and what it was given must still not be committed.
  const given = (record.worktree.provided ?? []).filter((folder) =>
    listing.untracked.some((name) => isWithin(name, folder)),
  );
  const withheld = listing.untracked.filter(
    (name) => !given.some((folder) => isWithin(name, folder)) && isDenied(name),
  );
  const fault = await stageAll(git, listing, [...withheld, ...given], { sparse: placeOf(record).sparse !== undefined });
  const repositories = [...listing.repositories, ...(await nestedRepositories(subject, git, listing))];
  const others = await listOthers(git);
  return { tree: await git.run("write-tree"), withheld, repositories, others, drafts: listing.drafts, fault };
}

/** The outermost paths that are not in the index, ignored or not. A folder has a "/" at its end. */
export function listOthers(git: Git): Promise<string[]> {
  return git.fields(...OUTERMOST_OTHERS);
}

export function withoutSlash(name: string): string {
  return name.replace(/\/$/, "");
}

export function leftOutOf({ ignored, withheld, repositories }: Work): string[] {
  return [...ignored, ...withheld, ...repositories];
}

/**
 * True only if the worktree is proved unchanged. A git command that fails throws. `work` is there if it took a look at
 * the files to tell.
 */
export async function isUnchanged(subject: Subject): Promise<{ unchanged: boolean; work?: Work }> {
  const { checkout, record } = subject;
  const { git } = checkout;
  const { branch, base } = record.worktree;
  if (record.ready && !(await isHistoryUntouched(git, record))) return { unchanged: false };
  const work = isPresent(record) ? await workIn(subject, base, true) : undefined;
  const holdsMore = work ? work.fault !== undefined || leftOutOf(work).length > 0 : isReleased(record);
  if (holdsMore || (work && work.tree !== (await treeOf(git, base)))) return { unchanged: false, work };
  const tip = await git.resolve(`refs/heads/${branch}`);
  return { unchanged: tip === undefined || tip === base, work };
}

export async function changedFiles(git: ShellGit, from: string, to: string): Promise<ChangedFile[]> {
  const fields = await git.fields(...DIFF, "-z", "--name-status", from, to);
  return fields.flatMap((status, index) => {
    const change = status === "A" ? "added" : status === "D" ? "deleted" : "modified";
    return index % 2 === 0 ? { change, path: fields[index + 1] ?? "" } : [];
  });
}

/** Writes the patch to a temporary file, since it need not be valid UTF-8. */
export function withPatch<T>(git: ShellGit, from: string, to: string, use: (path: string) => Promise<T>): Promise<T> {
  return withScratch(async (folder) => {
    const path = join(folder, "patch");
    await git.run(...DIFF, "--patch", "--binary", `--output=${path}`, from, to);
    return use(path);
  });
}

/** Work can exist in git and not in the files: staged and then reverted in the file, stashed, or on another branch. */
async function isHistoryUntouched(git: ShellGit, record: WorktreeRecord): Promise<boolean> {
  const { branch, base } = record.worktree;
  if (hasEarlierGit(record)) return false;
  const isOwn = hasChildGit(record);
  const folder = isOwn ? childGitOf(record.worktree) : gitFolderOf(record);
  if (!existsSync(folder)) return true;
  if (isOwn) {
    const { tip, own } = readChildGit(record);
    if (tip !== base || Object.values(own.refs).some((id) => id !== base)) return false;
  }
  const hasMoved = commitsIn(textOf(join(folder, "logs/HEAD"))).some((commit) => commit !== base);
  if (textOf(join(folder, "HEAD")).trim() !== `ref: refs/heads/${branch}` || hasMoved) return false;
  // Whatever is staged and not in the person's repository already is an object of the child's.
  if (isOwn && objectFilesIn(folder).length === 0) return true;
  if (!unlessMissing(() => lstatSync(join(folder, "index")))?.isFile()) return false;
  const staged = git.with({ variables: { GIT_INDEX_FILE: join(folder, "index") } });
  return (await staged.ask("diff-index", "--cached", "--quiet", base, "--")) !== undefined;
}

async function leavesSubmodules({ checkout, record }: Subject, submodules: readonly string[]): Promise<boolean> {
  return filledByChild(record, submodules).length === 0 && (await changedSubmodules(checkout, record)).length === 0;
}

function filledByChild({ worktree, submodules: given = [] }: WorktreeRecord, submodules: readonly string[]): string[] {
  const filled = given.map((each) => each.path);
  const isFilled = (path: string): boolean => isRealFolder(dirname(path)) && holdsAnything(path);
  return submodules.filter((name) => !filled.includes(name) && isFilled(join(worktree.path, name)));
}

/** The submodules that hold changes. One that the child made of a repository of its own is taken out of the index. */
async function nestedRepositories(subject: Subject, git: Git, { submodules }: Listing): Promise<string[]> {
  const { checkout, record } = subject;
  const { base } = record.worktree;
  const unknown = filledByChild(record, submodules);
  for (const name of unknown) {
    // The person's `git status` would go into it, and obey its settings.
    const isNew = (await git.run("--literal-pathspecs", "ls-tree", base, "--", name)) === "";
    if (isNew) await git.run("update-index", "--force-remove", "--", name);
  }
  return [...unknown, ...(await changedSubmodules(checkout, record))].map((name) => `${name}/`);
}

/** Whether an ignored path holds a file that the child wrote, outside the installed packages. */
function holdsWork(record: WorktreeRecord, name: string, dependencies: readonly string[]): boolean {
  const path = join(record.worktree.path, name);
  const found = unlessMissing(() => lstatSync(path));
  // A name that is not UTF-8 cannot be looked up.
  if (!found) return true;
  if (dependencies.some((folder) => isWithin(name, folder)) || isDraft(name)) return false;
  if (!found.isDirectory()) return found.ctimeMs >= (record.handedOverAt ?? 0);
  return readdirSync(path).some((inner) => holdsWork(record, `${name}/${inner}`, dependencies));
}

/** True for a folder that is not empty, and for a file or symlink. */
function holdsAnything(path: string): boolean {
  const found = unlessMissing(() => lstatSync(path));
  return found !== undefined && (!found.isDirectory() || readdirSync(path).length > 0);
}
