import { basename } from "node:path";
import type { Worktree } from "@covey/contracts";

const MAX_NAMES = 8;

export function pathMapping({ path, branch, origin, cwd, provided = [], shortfalls = [] }: Worktree): string {
  return [
    `You work in a git worktree of your own, on the branch ${branch}. Your working folder is ${cwd}, whatever is said above.`,
    `The worktree is a copy of ${origin} as it was when you started, with its uncommitted and untracked files.`,
    ignoredFiles(provided),
    `A path under ${origin} that you are given means the same path under ${path}: use that one, and read a file there before you edit it.`,
    "You cannot write to the original, or change git's settings. Your changes are kept for your parent, whether or not you commit them.",
    ...shortfalls,
  ].join(" ");
}

function ignoredFiles(provided: readonly string[]): string {
  if (provided.length === 0) return "Ignored files, such as installed packages and build output, were not copied.";
  const names = [...new Set(provided.map((path) => basename(path)))].slice(0, MAX_NAMES).join(", ");
  return `Of the ignored files it has ${names}, but no build output. Installed packages are ready, and may be read-only: use the worktree's own, and do not install them again.`;
}

const SOURCES = {
  branch: "its branch. What was committed is there; what was not is lost",
  parent: "your parent's present files. Any changes that you made before are not in it",
};

export function madeAgain({ path, provided = [], shortfalls = [] }: Worktree, from: keyof typeof SOURCES): string {
  const made = `Your worktree ${path} was gone, and has been made again from ${SOURCES[from]}. Read files again before you rely on them.`;
  return [made, ignoredFiles(provided), ...shortfalls].join(" ");
}

export function reminder(text: string): string {
  return `<system-reminder>${text.replaceAll("</system-reminder", "<\\/system-reminder")}</system-reminder>`;
}

export function lockLeft(path: string): string {
  return `Git has a lock in your repository, perhaps from a command that was killed. If no git is running, remove ${path}.`;
}

export function hookFolderMapping(folder: string, cwd: string, origin: string): string {
  return [
    `You work in a copy of the project that one of the user's hooks has made for you. Your working folder is ${cwd}, whatever is said above.`,
    `A path under ${origin} that you are given means the same path under ${folder}: use that one, and read a file there before you edit it.`,
    "You cannot write to the original. Leave your changes uncommitted: they are kept for your parent.",
  ].join(" ");
}

export function hookFolderKept(folder: string): string {
  return `Its work is in ${folder}, which a WorktreeCreate hook made. Land cannot merge that folder: bring the changes over yourself.`;
}
