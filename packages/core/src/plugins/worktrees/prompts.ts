import type { Worktree } from "@covey/contracts";

export function pathMapping({ path, branch, origin, cwd }: Worktree): string {
  return [
    `You work in a git worktree of your own, on the branch ${branch}. Your working folder is ${cwd}, whatever is said above.`,
    `The worktree is a copy of ${origin} as it was when you started, with its uncommitted and untracked files, but without ignored ones such as installed packages.`,
    `A path under ${origin} that you are given means the same path under ${path}: use that one, and read a file there before you edit it.`,
    "You cannot write to the original. Your changes are kept for your parent, whether or not you commit them.",
  ].join(" ");
}

const SOURCES = {
  branch: "its branch. What was committed is there; what was not is lost",
  parent: "your parent's present files. Any changes that you made before are not in it",
};

export function madeAgain({ path }: Worktree, from: keyof typeof SOURCES): string {
  return `<system-reminder>Your worktree ${path} was gone, and has been made again from ${SOURCES[from]}. Read files again before you rely on them.</system-reminder>`;
}
