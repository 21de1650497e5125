// Finds out what a child did. It could write to its own index and to its folder in `.git`, so git is run from the
// shared repository with a fresh index: nothing that the child left there is obeyed, or can hide a change.
import { existsSync, lstatSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { ChangedFile } from "@covey/contracts";
import type { ShellGit } from "@covey/internal/git";
import { unlessMissing } from "../files/real-path.js";
import { addAll, withScratchFile } from "./checkout.js";
import { historyOf } from "./history.js";
import { gitFolderOf, isPresent, type WorktreeRecord } from "./records.js";

export const WHOLE_CHECKOUT = ["-c", "core.sparseCheckout=false"];
const DIFF = ["diff-tree", "-r", "--no-renames", "--ignore-submodules"];

export interface Work {
  /** Its files as they are now, or as last committed if its folder is gone. */
  tree: string;
  leftOut: string[];
}

/** `git` runs in the shared repository. */
export async function workIn(git: ShellGit, record: WorktreeRecord): Promise<Work> {
  const { path } = record.worktree;
  const { head } = await historyOf(git, record);
  if (!isPresent(record)) return { tree: await git.run("rev-parse", `${head}^{tree}`), leftOut: [] };

  return withScratchFile(async (index) => {
    const options = [...WHOLE_CHECKOUT, `--git-dir=${record.repository}`, `--work-tree=${path}`];
    const files = git.with({ cwd: path, options, variables: { GIT_INDEX_FILE: index } });
    await files.run("read-tree", head);
    // Git would run a command in each submodule, under settings that the child may have written.
    const modules = await files.submodules();
    if (modules.length > 0) await files.run("update-index", "--skip-worktree", "--", ...modules);
    const repositories = await addAll(files);
    const ignored = await files.fields("ls-files", "-z", "--others", "--directory", "--no-empty-directory");
    const filled = modules.filter((name) => holdsAnything(join(path, name)));
    const leftOut = new Set([...ignored, ...repositories, ...filled.map((name) => `${name}/`)]);
    return { tree: await files.run("write-tree"), leftOut: [...leftOut] };
  });
}

/** True only if the worktree is proved unchanged. A git command that fails throws. */
export async function isUnchanged(git: ShellGit, record: WorktreeRecord): Promise<boolean> {
  const { branch, base } = record.worktree;
  const tip = await git.resolve(`refs/heads/${branch}`);
  if (tip !== undefined && tip !== base) return false;
  if (record.ready && !(await isHistoryUntouched(git, record))) return false;
  if (!isPresent(record)) return true;
  const { tree, leftOut } = await workIn(git, record);
  return leftOut.length === 0 && tree === (await git.resolve(`${base}^{tree}`));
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
  return withScratchFile(async (path) => {
    await git.run(...DIFF, "--patch", "--binary", `--output=${path}`, from, to);
    return use(path);
  });
}

/** Work can exist in git and not in the files: staged and then reverted in the file, or committed on another branch. */
async function isHistoryUntouched(git: ShellGit, record: WorktreeRecord): Promise<boolean> {
  const folder = gitFolderOf(record);
  if (!existsSync(folder)) return true;
  const read = (name: string): string => unlessMissing(() => readFileSync(join(folder, name), "utf8")) ?? "";
  const { branch, base } = record.worktree;
  const visited = read("logs/HEAD").match(/(?<=^[\da-f]+ )[\da-f]+/gm) ?? [];
  const hasMoved = visited.some((commit) => commit !== base && !/^0+$/.test(commit));
  if (read("HEAD").trim() !== `ref: refs/heads/${branch}` || hasMoved) return false;
  const staged = git.with({ variables: { GIT_INDEX_FILE: join(folder, "index") } });
  return (await staged.ask("diff-index", "--cached", "--quiet", base, "--")) !== undefined;
}

/** True for a folder that is not empty, and for a file or symlink. */
function holdsAnything(path: string): boolean {
  const found = unlessMissing(() => lstatSync(path));
  return found !== undefined && (!found.isDirectory() || readdirSync(path).length > 0);
}
