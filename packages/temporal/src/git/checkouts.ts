import { constants } from "node:fs";
import { cp, mkdir, mkdtemp, rm } from "node:fs/promises";
import { join } from "node:path";
import { CoveyError } from "@covey/contracts";
import type { Checkout, PoolOptions } from "@covey/core";
import { ProcessGit } from "@covey/internal/git";
import {
  addedBy,
  listFiles,
  type Place,
  POINTER_FILES,
  readSettings,
  type Source,
  stageAll,
  withFiles,
  writeFiles,
} from "@covey/internal/git-files";
import { readRefs } from "@covey/internal/git-refs";
import { download } from "../history/blobs.js";
import { REMOTE } from "../server.js";
import { type Checkpoint, type Sender, type Snapshot, sendPack } from "./packs.js";

const KEPT_SNAPSHOTS = 8;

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
    const root = join(folder, "files");
    const own = join(folder, "git");
    const repository = join(folder, "trusted");
    // Copied, not linked, since the child may write to its objects.
    await cp(await this.#repositoryWith(snapshot), own, { recursive: true, mode: constants.COPYFILE_FICLONE });
    writeFiles(own, { shallow: `${snapshot.commit}\n` });
    await cp(own, repository, { recursive: true, filter: (path) => path !== join(own, "objects") });
    writeFiles(repository, { "objects/info/alternates": `${join(own, "objects")}\n` });
    const git = new ProcessGit(this.#env, { cwd: repository, variables: { GIT_DIR: repository } });
    const theirs = git.with({ variables: { GIT_DIR: own } });
    for (const pack of [snapshot.own, ...checkpoints.map((each) => each.pack)]) {
      await theirs.feed(["unpack-objects", "-q"], download(this.#sender.server, pack, signal));
    }
    await theirs.run("config", "core.bare", "false");
    await mkdir(join(own, "objects/info"), { recursive: true });
    writeFiles(own, { ...POINTER_FILES, HEAD: `ref: refs/heads/${branch}\n`, [`refs/heads/${branch}`]: `${head}\n` });
    writeFiles(root, { ".git": `gitdir: ${own}\n` });

    // From here on git runs only in `repository`, which the child cannot write. None of the worker's filters applies.
    const settings = Object.entries(await readSettings(git)).filter(([key]) => !key.startsWith("filter."));
    const source = { root: repository, repository, git, settings: Object.fromEntries(settings) };
    const place = { root, index: join(folder, "index") };
    await withFiles(source, place, head, async (trusted) => {
      await trusted.run("read-tree", "--reset", "-u", head);
      await cp(place.index, join(own, "index"), { preserveTimestamps: true });
      if (files !== head) await trusted.run("read-tree", "--reset", "-u", files);
    });
    const checkpointer = new Checkpointer({ source, place, own }, { ...this.#sender, signal }, { head, files });
    return {
      root,
      gitWritable: [own, join(own, "objects")],
      checkpoint: (isDenied) => checkpointer.checkpoint(isDenied),
    };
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

interface Copy {
  source: Source<ProcessGit>;
  place: Place;
  /** The child's git folder. */
  own: string;
}

class Checkpointer {
  readonly #copy: Copy;
  readonly #sender: Sender;
  #last: Pick<Checkpoint, "head" | "files">;

  constructor(copy: Copy, sender: Sender, start: Pick<Checkpoint, "head" | "files">) {
    this.#copy = copy;
    this.#sender = sender;
    this.#last = start;
  }

  async checkpoint(isDenied?: (path: string) => boolean): Promise<Checkpoint | undefined> {
    const { source, place } = this.#copy;
    const { git } = source;
    const last = this.#last;
    const isWithheld = (name: string): boolean => isDenied?.(join(place.root, name)) === true;
    const head = await this.#head(isWithheld);
    const [headTree, lastTree] = (await git.run("rev-parse", `${head}^{tree}`, `${last.files}^{tree}`)).split("\n");
    const tree = await withFiles(source, place, head, async (files) => {
      if (head !== last.head) await files.run("read-tree", "--reset", head);
      const listing = await listFiles(files);
      await stageAll(files, listing, listing.untracked.filter(isWithheld));
      return files.run("write-tree");
    });
    if (head === last.head && tree === lastTree) return undefined;
    const files = tree === headTree ? head : await git.commit(tree, head, "Work of a remote agent");
    const pack = await sendPack(git, this.#sender, [files, `^${last.files}`, `^${last.files}^{tree}`]);
    this.#last = { head, files };
    return { head, files, pack };
  }

  /** The child's last commit. If its new ones are damaged or add a denied file, only its files go back. */
  async #head(isWithheld: (name: string) => boolean): Promise<string> {
    const { source, own } = this.#copy;
    const last = this.#last.head;
    const head = readRefs(own).get("HEAD") ?? last;
    if (head === last) return last;
    const listed = await source.git.attempt("rev-list", `${head}^{commit}`, `^${last}`, "--");
    return listed.exitCode === 0 && !(await addedBy(source.git, listed.stdout.trim())).some(isWithheld) ? head : last;
  }
}
