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
import { removeFolder } from "../worktrees/folders.js";
import { placeOf } from "../worktrees/inspect.js";
import { provide } from "../worktrees/provide.js";
import { stateFolderOf } from "../worktrees/records.js";
import type { Snapshot } from "../worktrees/snapshots.js";

export interface CopyOptions extends WorktreeOptions {
  /** Holds the copies. */
  folder: string;
  /** The files whose dependencies it gets, and the working folder among them. */
  snapshot: Snapshot;
  cwd: string;
  commit: string;
}

export async function withCopy<T>(options: CopyOptions, use: (copy: Worktree) => Promise<T>): Promise<T> {
  const { folder, snapshot, commit } = options;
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
    await Promise.all([path, stateFolderOf(worktree)].map((each) => mkdir(each, { recursive: true })));
    await withFiles(checkout, place, commit, (git) => git.run("read-tree", "--reset", "-u", commit));
    if (realPath(cwd) === cwd) await mkdir(cwd, { recursive: true });
    const record = await provide(bare, snapshot, options);
    openChildGit(checkout, record, refs, { tip: commit, head: commit });
    await copyIndex(place.index, join(childGitOf(worktree), "index"));
    return await use(record.worktree);
  } finally {
    await removeFolder(own);
  }
}
