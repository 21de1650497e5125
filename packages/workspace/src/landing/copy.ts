// A scratch copy is made ready for work as a worktree is, but the person's repository knows nothing of it.
import { randomUUID } from "node:crypto";
import { mkdir, readdir } from "node:fs/promises";
import { join, relative } from "node:path";
import type { Worktree, WorktreeOptions } from "@covey/contracts";
import { withFiles } from "@covey/internal/git-files";
import { isOfEndedProcess, machineName } from "@covey/internal/temporary";
import { realPath } from "../files/real-path.js";
import { copyIndex } from "../worktrees/checkout.js";
import { childGitOf, openChildGit, withOwnGit } from "../worktrees/child-git.js";
import type { Filler } from "../worktrees/fill.js";
import { listOthers, placeOf, withoutSlash } from "../worktrees/inspect.js";
import { provide } from "../worktrees/provide.js";
import { removeFolder, removeLargeFolder } from "../worktrees/remove-folder.js";
import type { Snapshot } from "../worktrees/snapshots.js";

export interface CopyOptions extends WorktreeOptions {
  /** Holds the copies. */
  folder: string;
  filler: Filler;
  /** The files whose dependencies it gets, and the working folder among them. */
  snapshot: Snapshot;
  cwd: string;
  commit: string;
}

export async function withCopy<T>(options: CopyOptions, use: (copy: Worktree) => Promise<T>): Promise<T> {
  const { folder, filler, snapshot, commit, pool, signal } = options;
  const { checkout, root, sparse, refs } = snapshot;
  await mkdir(folder, { recursive: true });
  const prefix = `${machineName()}-`;
  for (const name of await readdir(folder))
    if (isOfEndedProcess(name, prefix)) await removeFolder(join(folder, name)).catch(() => {});

  const own = join(realPath(folder), `${prefix}${process.pid}-${randomUUID().slice(0, 8)}`);
  const path = join(own, "covey-check");
  const cwd = join(path, relative(root, realPath(options.cwd)));
  const worktree = { path, branch: "covey/check", base: commit, origin: root, cwd, gitWritable: [] };
  const bare = withOwnGit({ worktree, repository: checkout.repository, sparse, createdAt: 0, ready: true }, checkout);
  const place = placeOf(bare);
  try {
    await filler.fill(checkout, place, commit, { pool, recycles: true, signal });
    if (realPath(cwd) === cwd) await mkdir(cwd, { recursive: true });
    const record = await provide(bare, snapshot, options);
    openChildGit(checkout, record, refs, { tip: commit, head: commit });
    await copyIndex(place.index, join(childGitOf(worktree), "index"));
    const result = await use(record.worktree);
    const others = pool && (await withFiles(checkout, place, commit, listOthers, { only: [] }).catch(() => undefined));
    if (others) await filler.recycle(place, { untracked: others.map(withoutSlash) });
    return result;
  } finally {
    filler.forget(path);
    await removeLargeFolder(checkout.git.shell, own);
  }
}
