import { CoveyError, type KeptWorktree } from "@covey/contracts";
import { plural } from "../../format.js";
import { findWorktree, isInUse, type Keeper } from "./keeper.js";

const MAX_LEFT_OUT_SHOWN = 10;

export async function diffWorktree(keeper: Keeper, name: string): Promise<void> {
  const { cli, kept } = keeper;
  const worktree = await findWorktree(keeper, name);
  const [patch, { leftOut }] = await Promise.all([kept.diff(worktree), kept.changes(worktree)]);
  if (patch.length === 0) cli.warn(`${worktree.id} has changed no file that git tracks.`);
  // A patch must reach a file or a pipe byte for byte, and a terminal harmless.
  else if (process.stdout.isTTY) cli.print(new TextDecoder().decode(patch).trimEnd());
  else process.stdout.write(patch);
  warnOfLeftOut(keeper, worktree, leftOut);
}

export async function applyWorktree(keeper: Keeper, name: string): Promise<void> {
  const { cli, kept, cwd } = keeper;
  const worktree = await findWorktree(keeper, name);
  const { files, conflicts, leftOut } = await kept.apply(worktree, cwd);
  if (conflicts.length > 0) {
    const lines = [
      `Nothing was changed, since your files and the child's conflict in:`,
      ...conflicts.map((path) => `  ${path}`),
      `See the child's side with \`${cli.name} worktrees diff ${worktree.id}\`. Make the files agree, here or in ${worktree.path}, and apply again.`,
    ];
    throw new CoveyError(lines.join("\n"), { code: "conflict" });
  }
  for (const { change, path } of files) cli.print(`${change.padEnd(9)}${path}`);
  cli.print(
    files.length > 0
      ? `Applied changes to ${plural(files.length, "file")}.`
      : "Your files have all its changes already.",
  );
  warnOfLeftOut(keeper, worktree, leftOut);
  if (await isInUse(keeper, worktree)) cli.warn("Its session is still open, so the child may change more.");
  else cli.warn(`The worktree is kept. To remove it: ${cli.name} worktrees prune --force ${worktree.id}`);
}

function warnOfLeftOut({ cli }: Keeper, { path }: KeptWorktree, leftOut: readonly string[]): void {
  if (leftOut.length === 0) return;
  const more = leftOut.length > MAX_LEFT_OUT_SHOWN ? ` and ${leftOut.length - MAX_LEFT_OUT_SHOWN} more` : "";
  const names = leftOut.slice(0, MAX_LEFT_OUT_SHOWN).join(", ");
  cli.warn(`Left out, as ignored by git or in another repository: ${names}${more}. They are in ${path}.`);
}
