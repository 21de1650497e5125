import { randomUUID } from "node:crypto";
import { lutimes } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { CoveyError, messageOf, type Worktree } from "@covey/contracts";
import type { PoolOptions } from "@covey/core";
import { type Git, ProcessGit } from "@covey/internal/git";
import { listFiles, readSettings, stageAll, withFiles } from "@covey/internal/git-files";
import { OBJECT_ID } from "@covey/internal/git-refs";
import { REMOTE } from "../server.js";
import type { Blob } from "../storage/blobs.js";
import { type Checkpoint, type Sender, type Snapshot, sendPack } from "./packs.js";

/** How long an upload is reused. It is kept well beyond that. */
const REUSE_MS = 86_400_000;

/** `isOwn`: this process made the upload. */
type Remove = (owner: string, isOwn: boolean) => void;

interface Upload {
  owner: string;
  at: number;
  blob: Promise<Blob>;
}

/** The parent's side: a worktree goes out as a snapshot, and checkpoints come back onto its branch. */
export class WorktreeTransfer {
  readonly #sender: Omit<Sender, "owner">;
  readonly #env: PoolOptions["env"];
  readonly #remove: Remove;
  /** By the objects that they hold. */
  readonly #uploads = new Map<string, Upload>();

  constructor(sender: Omit<Sender, "owner">, env: PoolOptions["env"], remove: Remove) {
    this.#sender = sender;
    this.#env = env;
    this.#remove = remove;
  }

  async pack(
    worktree: Worktree,
    pristine: boolean,
    isDenied?: (path: string) => boolean,
  ): Promise<{ snapshot: Snapshot; uploads: string[] }> {
    const { path, base } = worktree;
    const git = new ProcessGit(this.#env, { cwd: path });
    const commit = pristine ? base : await this.#commitPresent(worktree, isDenied);
    const tree = await git.run("rev-parse", `${base}^{tree}`);
    const shared = this.#upload(git, [tree], []);
    const sharedBlob = await shared.blob;
    const own = this.#upload(git, commit === base ? [] : [`${commit}^{tree}`, `^${tree}`], [commit]);
    const snapshot = { commit, tree, shared: sharedBlob, own: await own.blob, isResumed: !pristine };
    return { snapshot, uploads: [shared.owner, own.owner] };
  }

  forget(upload: string): void {
    const [key] = [...this.#uploads].find(([, { owner }]) => owner === upload) ?? [];
    this.#remove(upload, key !== undefined && this.#uploads.delete(key));
  }

  /** Siblings share one upload. One that fails is deleted, and the next child tries again. */
  #upload(git: ProcessGit, revisions: readonly string[], more: readonly string[]): Upload {
    const key = [...revisions, ...more].join();
    const known = this.#uploads.get(key);
    if (known && Date.now() - known.at < REUSE_MS) return known;
    const owner = `covey/snapshot/${randomUUID()}/`;
    const upload = { owner, at: Date.now(), blob: sendPack(git, { ...this.#sender, owner }, revisions, more) };
    this.#uploads.set(key, upload);
    upload.blob.catch(() => this.forget(owner));
    return upload;
  }

  async unpack(
    worktree: Worktree,
    commit: string,
    checkpoints: readonly Checkpoint[],
    download: (checkpoint: Checkpoint) => AsyncIterable<Uint8Array>,
  ): Promise<void> {
    const { path } = worktree;
    const git = new ProcessGit(this.#env, { cwd: path });
    const tip = checkpoints.at(-1)?.files ?? commit;
    if (!OBJECT_ID.test(tip)) throw new Error("The worker sent no commit.");
    for (const each of checkpoints) await git.feed(["unpack-objects", "-q", "--strict"], download(each));
    await this.#moveTo(worktree, commit, tip).catch((cause) => {
      throw new CoveyError(`${messageOf(cause)} They are in the commit ${tip}.`, { ...REMOTE, cause });
    });
    await touch(git, path, tip, new Set(checkpoints.flatMap(({ touched = [] }) => touched)));
  }

  async #moveTo(worktree: Worktree, commit: string, tip: string): Promise<void> {
    const { path, branch } = worktree;
    const git = new ProcessGit(this.#env, { cwd: path });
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

/** The names come from a worker, so only those that git has here count. */
async function touch(git: Git, root: string, commit: string, names: ReadonlySet<string>): Promise<void> {
  if (names.size === 0) return;
  const tracked = (await git.run("ls-tree", "-r", "-z", "--name-only", "--full-tree", commit)).split("\0");
  const now = new Date();
  // One outside a sparse checkout is not there.
  for (const name of tracked) if (names.has(name)) await lutimes(join(root, name), now, now).catch(() => {});
}
