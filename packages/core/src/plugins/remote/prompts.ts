import type { Worktree } from "@covey/contracts";

// It must not read like a question about uncommitted changes, or `--changed` would compare the git status too.
export function remotePlace({ origin, branch }: Worktree): string {
  return [
    `You work on another machine, in a copy of ${origin} as it was when you started, committed or not, but without ignored files such as installed packages, and without its history.`,
    `The copy lies at another path, whatever is said above, and your shell starts there. Use relative paths in commands. The file tools take a path under ${origin} to mean the same file in the copy.`,
    `Your changes go back to your parent on the branch ${branch}, whether or not you commit them. Ignored files do not.`,
  ].join(" ");
}

export const MOVED =
  "<system-reminder>You now work in a new copy of your files, at another path. Your changes are in it. Ignored files, such as installed packages and build output, and anything outside it are gone.</system-reminder>";

export function beyondWorker(reason: string): string {
  return `The worker that runs you does not allow this, and nobody can approve it: ${reason}`;
}

export const PARENT_CALL_LOST =
  "Covey was stopped while this call was running, so its outcome is unknown. It was not run again.";

export function leftAtWork(count: number, sessionId: string): string {
  const who = count === 1 ? "1 remote child" : `${count} remote children`;
  return `${who} may go on working and spending. A resume collects the work. To stop it: covey sessions stop ${sessionId}`;
}
