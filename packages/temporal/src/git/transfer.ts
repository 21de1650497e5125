import type { Worktree } from "@covey/contracts";
import type { PoolOptions } from "@covey/core";
import { ProcessGit } from "@covey/internal/git";
import { type Blob, download } from "../history/blobs.js";
import { type Checkpoint, type Sender, type Snapshot, sendPack } from "./packs.js";

const OBJECT_ID = /^[\da-f]{40,64}$/;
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

  async pack({ path, base }: Worktree, pristine: boolean): Promise<Snapshot> {
    const git = new ProcessGit(this.#env, { cwd: path });
    const commit = pristine ? base : await commitPresent(git);
    return cached(this.#snapshots, commit, async () => {
      const tree = await git.run("rev-parse", `${base}^{tree}`);
      const files = await cached(this.#trees, tree, () => sendPack(git, this.#sender, [tree]));
      const changes = commit === base ? [] : [`${commit}^{tree}`, `^${tree}`];
      return { commit, tree, shared: files, own: await sendPack(git, this.#sender, changes, [commit]) };
    });
  }

  async unpack({ path, branch }: Worktree, commit: string, checkpoints: readonly Checkpoint[]): Promise<void> {
    const { server, signal } = this.#sender;
    const git = new ProcessGit(this.#env, { cwd: path });
    const tip = checkpoints.at(-1)?.files ?? commit;
    if (!OBJECT_ID.test(tip)) throw new Error("The worker sent no commit.");
    for (const { pack } of checkpoints)
      await git.feed(["unpack-objects", "-q", "--strict"], download(server, pack, signal));
    const ref = `refs/heads/${branch}`;
    // Neither step overwrites what somebody has done here meanwhile, and both can be repeated after a crash.
    if ((await git.run("rev-parse", ref)) !== tip) await git.run("update-ref", ref, tip, commit);
    await git.ask("update-index", "-q", "--refresh");
    await git.run("read-tree", "-m", "-u", commit, tip);
  }
}

async function commitPresent(git: ProcessGit): Promise<string> {
  await git.run("add", "--all");
  const [head = "", committed] = (await git.run("rev-parse", "HEAD", "HEAD^{tree}")).split("\n");
  const tree = await git.run("write-tree");
  if (tree === committed) return head;
  const commit = await git.commit(tree, head, "Changes made in the worktree");
  await git.run("update-ref", "HEAD", commit, head);
  return commit;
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
