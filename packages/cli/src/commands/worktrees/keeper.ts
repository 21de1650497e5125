import { resolve } from "node:path";
import { CoveyError, type KeptWorktree, type KeptWorktrees, type Store, type Worktrees } from "@covey/contracts";
import type { Cli } from "../../cli.js";

/** What the `worktrees` commands work with. */
export interface Keeper {
  cli: Cli;
  worktrees: Worktrees;
  kept: KeptWorktrees;
  store: Store;
  cwd: string;
}

/** By its id or the start of that, its branch or its path, in any repository. */
export async function findWorktree({ cli, kept, cwd }: Keeper, given: string): Promise<KeptWorktree> {
  const all = await kept.list();
  const name = given.trim();
  const exact = all.find(({ id, branch, path }) => id === name || branch === name || path === resolve(cwd, name));
  const [first, ...others] = exact ? [exact] : all.filter(({ id }) => name !== "" && id.startsWith(name));
  if (!first) throw new CoveyError(`There is no worktree "${given}". See \`${cli.name} worktrees list\`.`);
  if (others.length === 0) return first;
  throw new CoveyError(
    `"${name}" could mean ${[first, ...others].map(({ id }) => id).join(", ")}. Give more of the id.`,
  );
}

/** Whether a process holds its session, so that its child may be at work. */
export async function isInUse({ store }: Keeper, { sessionId }: KeptWorktree): Promise<boolean> {
  return sessionId !== undefined && (await store.find(sessionId))?.live === true;
}
