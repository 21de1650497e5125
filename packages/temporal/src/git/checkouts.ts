import { constants } from "node:fs";
import { cp, mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { CoveyError } from "@covey/contracts";
import type { Checkout, PoolOptions } from "@covey/core";
import { ProcessGit } from "@covey/internal/git";
import { download } from "../history/blobs.js";
import { REMOTE } from "../server.js";
import { type Checkpoint, type Sender, type Snapshot, sendPack } from "./packs.js";

const KEPT_SNAPSHOTS = 8;
const WORKTREE = "files";

type Env = PoolOptions["env"];

/** The worker's side: each child gets a repository of its own, and a snapshot is downloaded once for all. */
export class Checkouts {
  readonly #folder: string;
  readonly #sender: Sender;
  readonly #env: Env;
  readonly #repositories = new Map<string, Promise<string>>();

  constructor(folder: string, sender: Sender, env: Env) {
    this.#folder = folder;
    this.#sender = sender;
    this.#env = env;
  }

  /** `folder` is new, and the caller's to remove. */
  async checkOut(
    folder: string,
    branch: string,
    snapshot: Snapshot,
    checkpoints: readonly Checkpoint[],
    signal: AbortSignal,
  ): Promise<Checkout> {
    const { head, files } = checkpoints.at(-1) ?? { head: snapshot.commit, files: snapshot.commit };
    if (!/^covey\/\w[\w-]*$/.test(branch) || ![head, files, snapshot.commit].every((id) => /^[\da-f]+$/.test(id))) {
      throw new CoveyError("The run's manifest names no branch or commit of Covey's.", REMOTE);
    }
    const repository = join(folder, "git");
    const root = join(folder, WORKTREE);
    // Copied, not linked, since the child may write to its objects.
    await cp(await this.#repositoryWith(snapshot), repository, { recursive: true, mode: constants.COPYFILE_FICLONE });
    await writeFile(join(repository, "shallow"), `${snapshot.commit}\n`);
    const git = new ProcessGit(this.#env, { cwd: repository, variables: { GIT_DIR: repository } });
    for (const pack of [snapshot.own, ...checkpoints.map((each) => each.pack)]) {
      await git.feed(["unpack-objects", "-q"], download(this.#sender.server, pack, signal));
    }
    await git.run("worktree", "add", "--quiet", "-b", branch, root, head);
    const own = join(repository, "worktrees", WORKTREE);
    const gitWritable = [
      own,
      ...["objects", "refs/heads/covey", "logs/refs/heads/covey"].map((name) => join(repository, name)),
    ];
    // The sandbox can only mount paths that exist.
    await Promise.all(gitWritable.map((path) => mkdir(path, { recursive: true })));
    await writeFile(join(own, "config.worktree"), "");

    const index = join(folder, "index");
    await cp(join(own, "index"), index, { preserveTimestamps: true });
    // Checkpoints use a separate index and the main repository, since the child can write to its own index and git
    // folder.
    const trusted = new ProcessGit(this.#env, {
      cwd: root,
      variables: { GIT_DIR: repository, GIT_WORK_TREE: root, GIT_INDEX_FILE: index },
    });
    if (files !== head) await trusted.run("read-tree", "--reset", "-u", files);
    const checkpointer = new Checkpointer(trusted, { ...this.#sender, signal }, { head, files });
    return { root, gitWritable, checkpoint: () => checkpointer.checkpoint() };
  }

  #repositoryWith(snapshot: Snapshot): Promise<string> {
    // Keyed by the uploaded content, not by the tree id that a session claims, so one session cannot plant files for
    // another.
    const key = JSON.stringify(snapshot.shared);
    const repository = this.#repositories.get(key) ?? this.#download(snapshot);
    this.#repositories.delete(key);
    this.#repositories.set(key, repository);
    repository.catch(() => this.#repositories.delete(key));
    for (const [oldKey, old] of [...this.#repositories].slice(0, -KEPT_SNAPSHOTS)) {
      this.#repositories.delete(oldKey);
      old.then((path) => rm(path, { recursive: true, force: true })).catch(() => {});
    }
    return repository;
  }

  async #download({ commit, shared }: Snapshot): Promise<string> {
    const repository = await mkdtemp(join(this.#folder, "snapshot-"));
    const git = new ProcessGit(this.#env, { cwd: repository });
    const format = commit.length > 40 ? "sha256" : "sha1";
    await git.run("init", "--quiet", "--bare", "--template=", `--object-format=${format}`);
    await git.run("config", "user.name", "Covey");
    await git.run("config", "user.email", "covey@localhost");
    await git.feed(
      ["--git-dir=.", "index-pack", "--stdin"],
      download(this.#sender.server, shared, this.#sender.signal),
    );
    return repository;
  }
}

class Checkpointer {
  readonly #git: ProcessGit;
  readonly #sender: Sender;
  #last: Pick<Checkpoint, "head" | "files">;

  constructor(git: ProcessGit, sender: Sender, start: Pick<Checkpoint, "head" | "files">) {
    this.#git = git;
    this.#sender = sender;
    this.#last = start;
  }

  async checkpoint(): Promise<Checkpoint | undefined> {
    const git = this.#git;
    const last = this.#last;
    const tip = `worktrees/${WORKTREE}/HEAD`;
    const resolve = async (name: string): Promise<string[]> =>
      (await git.run("rev-parse", name, `${name}^{tree}`, `${last.files}^{tree}`)).split("\n");
    // On a new branch with no commit, HEAD names nothing.
    const [head = "", headTree, lastTree] = await resolve(tip).catch(() => resolve(last.head));
    if (head !== last.head) await git.run("read-tree", "--reset", head);
    const tree = await this.#presentTree();
    if (head === last.head && tree === lastTree) return undefined;
    const files = tree === headTree ? head : await git.commit(tree, head, "Work of a remote agent");
    const pack = await sendPack(git, this.#sender, [files, `^${last.files}`, `^${last.files}^{tree}`]);
    this.#last = { head, files };
    return { head, files, pack };
  }

  async #presentTree(): Promise<string> {
    const git = this.#git;
    // Git would run a command in each submodule, under settings that the child may have written.
    const excluded = (await git.submodules()).map((path) => `:(exclude,literal)${path}`);
    // A path that git cannot add, such as an empty nested repository, must not stop the rest.
    await git.ask("add", "--all", "--ignore-errors", "--", ".", ...excluded);
    return git.run("write-tree");
  }
}
