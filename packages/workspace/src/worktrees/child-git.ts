// While a child runs, its worktree's `.git` file leads to a repository of its own, which borrows the person's objects and
// has a copy of their refs. Covey never runs git in it, and reads only its regular files.
import * as fs from "node:fs";
import { join, resolve } from "node:path";
import type { Worktree } from "@covey/contracts";
import { outermost } from "@covey/internal";
import { childSettings, POINTER_FILES, writeFiles, writeGitFolder } from "@covey/internal/git-files";
import { filesIn, packedRefs, readRefs, textOf } from "@covey/internal/git-refs";
import { unlessMissing } from "../files/real-path.js";
import type { Checkout } from "./checkout.js";
import { gitFolderOf, stateFolderOf, type WorktreeRecord } from "./records.js";

/** A merge or rebase in progress. */
const OPERATION = /^([A-Z_]+_(HEAD|MSG|MODE)|rebase-(merge|apply)|sequencer)$/;
const STASH_LOG = "logs/refs/stash";
const EARLIER = "earlier-";

export interface History {
  /** Where its branch is. */
  tip: string;
  /** What it has checked out. */
  head: string;
}

export type OwnRefs = NonNullable<WorktreeRecord["ownRefs"]>;

export function childGitOf(worktree: Pick<Worktree, "path">): string {
  return join(stateFolderOf(worktree), "child");
}

export function hasChildGit({ worktree }: WorktreeRecord): boolean {
  return fs.existsSync(childGitOf(worktree));
}

/** Says where the child's git may write and what it must read. A worktree of the first release gets this when it runs. */
export function withOwnGit(record: WorktreeRecord, checkout: Checkout): WorktreeRecord {
  const { root, repository } = checkout;
  const { worktree } = record;
  const own = childGitOf(worktree);
  const hooks = [hooksOf(checkout)].filter((path) => fs.statSync(path, { throwIfNoEntry: false })?.isDirectory());
  const readable = outermost([root, repository, worktree.origin, stateFolderOf(worktree), ...hooks]);
  return {
    ...record,
    worktree: { ...worktree, checkout: root, repository, gitWritable: [own, join(own, "objects")], readable },
  };
}

/** The person's branches and tags, in the format of `packed-refs`. */
export async function listRefs({ git }: Checkout): Promise<string> {
  const refs = await git.run(
    "for-each-ref",
    "--format=%(objectname) %(refname)",
    "refs/heads",
    "refs/tags",
    "refs/remotes",
  );
  return refs && `${refs}\n`;
}

/** Starts from the registered worktree's state. */
export function openChildGit(checkout: Checkout, record: WorktreeRecord, refs: string, { tip, head }: History): void {
  const { worktree, ownRefs } = record;
  const draft = `${childGitOf(worktree)}.new`;
  fs.rmSync(draft, { recursive: true, force: true });
  writeGitFolder(draft, checkout, record.sparse, { ...childSettings(checkout), "core.hookspath": hooksOf(checkout) });
  const branch = `refs/heads/${worktree.branch}`;
  const loose = Object.entries({ ...ownRefs?.refs, [branch]: tip }).map(([name, id]) => [name, `${id}\n`]);
  writeFiles(draft, {
    HEAD: head === tip ? `ref: ${branch}\n` : `${head}\n`,
    "packed-refs": refs,
    ...Object.fromEntries(loose),
    ...(ownRefs?.stashLog && { [STASH_LOG]: ownRefs.stashLog }),
    ...POINTER_FILES,
  });
  linkKeys(checkout, draft);
  const given = (record.dependencies ?? []).map((name) => `\n/${name.replace(/[\\*?[ ]/g, "\\$&")}`);
  fs.appendFileSync(join(draft, "info/exclude"), `${given.join("")}\n`);
  const registered = gitFolderOf(record);
  for (const name of namesIn(registered).filter((each) => OPERATION.test(each) || /^(index$|sharedindex\.)/.test(each)))
    fs.cpSync(join(registered, name), join(draft, name), { recursive: true, preserveTimestamps: true });
  fs.writeFileSync(join(stateFolderOf(worktree), "given-refs"), refs);
  fs.renameSync(draft, childGitOf(worktree));
  pointAt(worktree, childGitOf(worktree));
}

/**
 * The sandbox covers a denied file with a device, over which `git add -A` and `git stash` would fail. So the child's
 * index, which Covey has only just written, is told to pass over those that are tracked.
 */
export async function skipDenied(
  { git, root }: Checkout,
  worktree: Worktree,
  isDenied?: (path: string) => boolean,
  tracked?: readonly string[],
): Promise<void> {
  const index = join(childGitOf(worktree), "index");
  if (!isDenied || !fs.lstatSync(index, { throwIfNoEntry: false })?.isFile()) return;
  const own = git.with({ variables: { GIT_INDEX_FILE: index }, options: ["-c", "core.sparseCheckout=false"] });
  const denied = (tracked ?? (await own.fields("ls-files", "-z"))).filter((name) => isDenied(`${root}/${name}`));
  if (denied.length === 0) return;
  const present = new Set(await own.fields("ls-files", "-z"));
  const input = denied.filter((name) => present.has(name)).join("\0");
  for (const flag of ["--skip-worktree", "--assume-unchanged"])
    await own.with({ input }).run("update-index", flag, "-z", "--stdin");
}

/** git-crypt looks for its keys in each worktree's own git folder. */
export function linkKeys({ gitFolder, repository }: Checkout, folder: string): void {
  const keys = [gitFolder, repository].map((each) => join(each, "git-crypt")).find((path) => fs.existsSync(path));
  if (keys) fs.symlinkSync(keys, join(folder, "git-crypt"));
}

/** Makes it an ordinary worktree again. With `keep`, the child's repository is set aside until the worktree is removed. */
export function closeChildGit(record: WorktreeRecord, keep: boolean): void {
  const { worktree } = record;
  const registered = gitFolderOf(record);
  for (const name of namesIn(registered).filter((each) => OPERATION.test(each)))
    fs.rmSync(join(registered, name), { recursive: true, force: true });
  if (fs.existsSync(worktree.path)) pointAt(worktree, registered);
  if (!hasChildGit(record)) return;
  const aside = join(stateFolderOf(worktree), `${keep ? EARLIER : "removed-"}${Date.now()}`);
  fs.renameSync(childGitOf(worktree), aside);
  if (!keep) fs.rmSync(aside, { recursive: true, force: true });
}

export function hasEarlierGit({ worktree }: WorktreeRecord): boolean {
  return namesIn(stateFolderOf(worktree)).some((name) => name.startsWith(EARLIER));
}

/** Writes the `.git` file in place: a new file would free the old one from a running sandbox's read-only mount. */
export function pointAt(worktree: Pick<Worktree, "path">, gitFolder: string): void {
  const path = join(worktree.path, ".git");
  const found = fs.lstatSync(path, { throwIfNoEntry: false });
  // With no sandbox, a child can put anything there.
  if (found?.isDirectory()) fs.renameSync(path, join(stateFolderOf(worktree), `${EARLIER}${Date.now()}-own`));
  else if (found && (!found.isFile() || found.nlink > 1)) fs.rmSync(path);
  const text = `gitdir: ${gitFolder}\n`;
  // ext4 sends a file that is emptied and written again to the disk at once.
  fs.writeFileSync(path, text, { flag: fs.existsSync(path) ? "r+" : "w" });
  fs.truncateSync(path, Buffer.byteLength(text));
}

/** What the child's repository claims. */
export function readChildGit({ worktree }: WorktreeRecord): Partial<History> & { own: OwnRefs } {
  const folder = childGitOf(worktree);
  const refs = readRefs(folder);
  const branch = `refs/heads/${worktree.branch}`;
  const given = packedRefs(join(stateFolderOf(worktree), "given-refs"));
  const own = [...refs].filter(([name, id]) => name !== branch && isPlainRef(name) && given.get(name) !== id);
  const stashLog = filesIn(folder, "logs").includes(STASH_LOG) ? textOf(join(folder, STASH_LOG)) : "";
  return { tip: refs.get(branch), head: refs.get("HEAD"), own: { refs: Object.fromEntries(own), stashLog } };
}

/** The lock files in a git folder. Those of its other worktrees and its submodules are not among them. */
export function locksIn(folder: string): string[] {
  const names = [...namesIn(folder), ...filesIn(folder, "refs"), ...filesIn(folder, "logs")];
  return names.filter((name) => name.endsWith(".lock")).map((name) => join(folder, name));
}

function namesIn(folder: string): string[] {
  return unlessMissing(() => fs.readdirSync(folder)) ?? [];
}

/** The checkout's own hooks, since a folder such as `.husky/_` is ignored and so not in the worktree. */
function hooksOf({ root, repository, settings }: Checkout): string {
  return resolve(root, settings["core.hookspath"] ?? join(repository, "hooks"));
}

/** A ref's name becomes a path again in the child's next run. */
function isPlainRef(name: string): boolean {
  return /^refs\/(stash$|heads\/|tags\/)/.test(name) && !/\.\.|\/\/|\/$|\.lock$|[\s\p{Cc}]/u.test(name);
}
