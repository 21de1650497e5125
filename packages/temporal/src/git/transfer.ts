import { basename, dirname, join, resolve } from "node:path";
import type { Worktree } from "@covey/contracts";
import type { PoolOptions } from "@covey/core";
import { type Git, ProcessGit } from "@covey/internal/git";
import { listFiles, readSettings, stageAll, withFiles } from "@covey/internal/git-files";
import { OBJECT_ID } from "@covey/internal/git-refs";
import { type Blob, download } from "../history/blobs.js";
import { type Checkpoint, type Sender, type Snapshot, sendPack } from "./packs.js";

/** How long an upload is reused. The server keeps it well beyond that. */
const REUSE_MS = 86_400_000;

/** The parent's side: a worktree goes out as a snapshot, and checkpoints come back onto its branch. */
export class WorktreeTransfer {
  readonly #sender: Sender;
  readonly #env: PoolOptions["env"];
  readonly #snapshots: Cache<Snapshot> = new Map();
  readonly #trees: Cache<Blob> = new Map();

  constructor(sender: Sender, env: PoolOptions["env"]) {
    this.#sender = sender;
    this.#env = env;
  }

  async pack(worktree: Worktree, pristine: boolean, isDenied?: (path: string) => boolean): Promise<Snapshot> {
    const { path, base } = worktree;
    const git = new ProcessGit(this.#env, { cwd: path });
    const commit = pristine ? base : await this.#commitPresent(worktree, isDenied);
    return cached(this.#snapshots, commit, async () => {
      const tree = await git.run("rev-parse", `${base}^{tree}`);
      const files = await cached(this.#trees, tree, () => sendPack(git, this.#sender, [tree]));
      const changes = commit === base ? [] : [`${commit}^{tree}`, `^${tree}`];
      return { commit, tree, shared: files, own: await sendPack(git, this.#sender, changes, [commit]) };
    });
  }

  async unpack(worktree: Worktree, commit: string, checkpoints: readonly Checkpoint[]): Promise<void> {
    const { path, branch } = worktree;
    const { server, signal } = this.#sender;
    const git = new ProcessGit(this.#env, { cwd: path });
    const tip = checkpoints.at(-1)?.files ?? commit;
    if (!OBJECT_ID.test(tip)) throw new Error("The worker sent no commit.");
    for (const { pack } of checkpoints)
      await git.feed(["unpack-objects", "-q", "--strict"], download(server, pack, signal));
    const ref = `refs/heads/${branch}`;
    // Neither step overwrites what somebody has done here meanwhile, and both can be repeated after a crash.
    if ((await git.run("rev-parse", ref)) !== tip) await git.run("update-ref", ref, tip, commit);
    await this.#withFiles(worktree, tip, async (files) => {
      await files.ask("update-index", "-q", "--ignore-submodules", "--refresh");
      await files.run("read-tree", "-m", "-u", commit, tip);
    });
  }

  async #commitPresent(worktree: Worktree, isDenied?: (path: string) => boolean): Promise<string> {
    const git = new ProcessGit(this.#env, { cwd: worktree.path });
    const [head = "", committed] = (await git.run("rev-parse", "HEAD", "HEAD^{tree}")).split("\n");
    const tree = await this.#withFiles(worktree, head, async (files) => {
      const listing = await listFiles(files);
      await stageAll(
        files,
        listing,
        listing.untracked.filter((name) => isDenied?.(join(worktree.path, name))),
      );
      return files.run("write-tree");
    });
    if (tree === committed) return head;
    const commit = await git.commit(tree, head, "Changes made in the worktree");
    await git.run("update-ref", "HEAD", commit, head);
    return commit;
  }

  /** A remote child cannot touch the git folder here, but the files are its own, attributes and scripts included. */
  async #withFiles<T>({ path, checkout }: Worktree, commit: string, use: (files: Git) => Promise<T>): Promise<T> {
    const here = new ProcessGit(this.#env, { cwd: path });
    const found = await here.run("rev-parse", "--git-common-dir", "--git-path", "index");
    const [repository = "", index = ""] = found.split("\n").map((each) => resolve(path, each));
    const root = checkout ?? (basename(repository) === ".git" ? dirname(repository) : repository);
    const git = here.with({ cwd: root });
    return withFiles({ root, repository, git, settings: await readSettings(git) }, { root: path, index }, commit, use);
  }
}

type Cache<T> = Map<string, { at: number; value: Promise<T> }>;

/** Shares one result among siblings. A failure is not cached. */
function cached<T>(cache: Cache<T>, key: string, make: () => Promise<T>): Promise<T> {
  const known = cache.get(key);
  if (known && Date.now() - known.at < REUSE_MS) return known.value;
  const value = make();
  cache.set(key, { at: Date.now(), value });
  value.catch(() => cache.delete(key));
  return value;
}
