import { randomUUID } from "node:crypto";
import { lutimes } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { CoveyError, messageOf, type Worktree } from "@covey/contracts";
import type { PoolOptions } from "@covey/core";
import { abortController } from "@covey/internal";
import { type Git, ProcessGit } from "@covey/internal/git";
import { listFiles, readSettings, stageAll, withFiles } from "@covey/internal/git-files";
import { OBJECT_ID } from "@covey/internal/git-refs";
import { REMOTE } from "../server.js";
import type { Blob, Blobs } from "../storage/blobs.js";
import { type Checkpoint, type Snapshot, sendPack } from "./packs.js";

/** How long an upload is reused: half of the day for which Temporal's development server keeps it. */
const REUSE_MS = 43_200_000;

interface Upload {
  owner: string;
  at: number;
  blob: Promise<Blob>;
  /** The calls of `pack` that are using it. */
  users: number;
  /** Whether one has given it to the session, which then says when to delete it. */
  isGiven: boolean;
}

interface Packed {
  snapshot: Snapshot;
  uploads: string[];
}

/** The parent's side: a worktree goes out as a snapshot, and checkpoints come back onto its branch. */
export class WorktreeTransfer {
  readonly #blobs: Blobs;
  readonly #env: PoolOptions["env"];
  readonly #secrets: PoolOptions["secrets"];
  readonly #remove: (owner: string) => void;
  readonly #closing = abortController();
  readonly #packing = new Set<Promise<unknown>>();
  /** By the objects that they hold. */
  readonly #uploads = new Map<string, Upload>();

  constructor(blobs: Blobs, { commandEnv, secrets }: PoolOptions, remove: (owner: string) => void) {
    this.#blobs = blobs;
    this.#env = commandEnv;
    this.#secrets = secrets;
    this.#remove = remove;
  }

  /** What it uploads is deleted if it fails, unless another child has it too. */
  pack(worktree: Worktree, pristine: boolean, isDenied?: (path: string) => boolean): Promise<Packed> {
    const used: Upload[] = [];
    const packing = this.#pack(worktree, pristine, isDenied, used).finally(() => {
      this.#packing.delete(packing);
      for (const upload of used) if (--upload.users === 0 && !upload.isGiven) this.forget(upload.owner);
    });
    this.#packing.add(packing);
    return packing;
  }

  forget(owner: string): void {
    this.expire(owner);
    this.#remove(owner);
  }

  /** No further child is given the upload that has this chunk. */
  expire(chunk: string): void {
    for (const [key, { owner }] of this.#uploads) if (chunk.startsWith(owner)) this.#uploads.delete(key);
  }

  /** Ends the uploads in progress, and has what they stored deleted. */
  async close(): Promise<void> {
    this.#closing.abort();
    await Promise.allSettled(this.#packing);
  }

  async #pack(
    worktree: Worktree,
    pristine: boolean,
    isDenied: ((path: string) => boolean) | undefined,
    used: Upload[],
  ): Promise<Packed> {
    const { path, base } = worktree;
    const git = new ProcessGit(this.#env, { cwd: path });
    const send = (revisions: readonly string[], more: readonly string[]): Promise<Blob> => {
      const upload = this.#upload(git, revisions, more);
      upload.users++;
      used.push(upload);
      return upload.blob;
    };
    const commit = pristine ? base : await this.#commitPresent(worktree, isDenied);
    const tree = await git.run("rev-parse", `${base}^{tree}`);
    const shared = await send([tree], []);
    const own = await send(commit === base ? [] : [`${commit}^{tree}`, `^${tree}`], [commit]);
    this.#closing.signal.throwIfAborted();
    for (const upload of used) upload.isGiven = true;
    return { snapshot: { commit, tree, shared, own, isResumed: !pristine }, uploads: used.map(({ owner }) => owner) };
  }

  /** Siblings share one upload. */
  #upload(git: ProcessGit, revisions: readonly string[], more: readonly string[]): Upload {
    const key = [...revisions, ...more].join();
    const known = this.#uploads.get(key);
    if (known && Date.now() - known.at < REUSE_MS) return known;
    const owner = `covey/snapshot/${randomUUID()}/`;
    const blobs = this.#blobs;
    const sender = { blobs, target: blobs.ofSnapshot(owner), secrets: this.#secrets, signal: this.#closing.signal };
    const upload = { owner, at: Date.now(), blob: sendPack(git, sender, revisions, more), users: 0, isGiven: false };
    this.#uploads.set(key, upload);
    return upload;
  }

  async unpack(
    worktree: Worktree,
    commit: string,
    checkpoints: readonly Checkpoint[],
    signal: AbortSignal,
  ): Promise<void> {
    const { path } = worktree;
    const git = new ProcessGit(this.#env, { cwd: path });
    const tip = checkpoints.at(-1)?.files ?? commit;
    if (!OBJECT_ID.test(tip)) throw new Error("The worker sent no commit.");
    for (const { pack } of checkpoints) {
      await git.feed(["unpack-objects", "-q", "--strict"], this.#blobs.download(pack, signal));
    }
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
