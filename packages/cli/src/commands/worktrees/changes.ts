import type { KeptWorktree } from "@covey/contracts";
import { plural, someOf } from "@covey/internal";
import type { WorktreeActions } from "@covey/services";
import type { Cli } from "../../cli.js";

const MAX_LEFT_OUT_SHOWN = 10;

export async function diffWorktree(cli: Cli, actions: WorktreeActions, name: string): Promise<void> {
  const { worktree, patch, leftOut } = await actions.diff(name);
  if (patch.length === 0) cli.warn(`${worktree.id} has changed no file that git tracks.`);
  // A file or a pipe gets the exact bytes. A terminal must not get control characters.
  else if (process.stdout.isTTY) cli.print(new TextDecoder().decode(patch).trimEnd());
  else process.stdout.write(patch);
  warnOfLeftOut(cli, worktree, leftOut);
}

export async function applyWorktree(cli: Cli, actions: WorktreeActions, name: string): Promise<void> {
  const { worktree, files, leftOut, inUse } = await actions.apply(name);
  for (const { change, path } of files) cli.print(`${change.padEnd(9)}${path}`);
  cli.print(
    files.length > 0
      ? `Applied changes to ${plural(files.length, "file")}.`
      : "Your files have all its changes already.",
  );
  warnOfLeftOut(cli, worktree, leftOut);
  if (inUse) cli.warn("Its session is still open, so the child may change more.");
  else cli.warn(`The worktree is kept. To remove it: ${cli.name} worktrees prune ${worktree.id}`);
}

function warnOfLeftOut(cli: Cli, { path, leftOutIn = path }: KeptWorktree, leftOut: readonly string[]): void {
  if (leftOut.length === 0) return;
  const names = someOf(leftOut, MAX_LEFT_OUT_SHOWN);
  cli.warn(`Left out, as ignored by git or in another repository: ${names}. They are in ${leftOutIn}.`);
}
