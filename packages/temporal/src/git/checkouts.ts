import { cp, mkdir } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { CoveyError } from "@covey/contracts";
import type { Checkout, PoolOptions } from "@covey/core";
import { type Git, ProcessGit } from "@covey/internal/git";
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
import { REMOTE } from "../server.js";
import { type Checkpoint, type Sender, type Snapshot, sendPack } from "./packs.js";
import { SnapshotCache } from "./snapshot-cache.js";

const MAX_TOUCHED = 1000;

type Env = PoolOptions["env"];

/** The worker's side: each child gets a repository of its own, and a snapshot is downloaded once for all. */
export class Checkouts {
  readonly #env: Env;
  readonly #snapshots: SnapshotCache;

  constructor(folder: string, env: Env, ended: AbortSignal) {
    this.#snapshots = new SnapshotCache(folder, env, ended);
    this.#env = env;
  }

  /** `folder` is new, and the caller's to remove. */
  async checkOut(
    folder: string,
    branch: string,
    snapshot: Snapshot,
    checkpoints: readonly Checkpoint[],
    sender: Sender,
  ): Promise<Checkout> {
    const { head, files } = checkpoints.at(-1) ?? { head: snapshot.commit, files: snapshot.commit };
    if (!/^covey\/\w[\w-]*$/.test(branch) || ![head, files, snapshot.commit].every((id) => /^[\da-f]+$/.test(id))) {
      throw new CoveyError("The run's manifest names no branch or commit of Covey's.", REMOTE);
    }
    const root = join(folder, "files");
    const own = join(folder, "git");
    const repository = join(folder, "trusted");
    await this.#snapshots.copyTo(own, snapshot, sender);
    writeFiles(own, { shallow: `${snapshot.commit}\n` });
    await cp(own, repository, { recursive: true, filter: (path) => path !== join(own, "objects") });
    writeFiles(repository, { "objects/info/alternates": `${join(own, "objects")}\n` });
    const git = new ProcessGit(this.#env, { cwd: repository, variables: { GIT_DIR: repository } });
    const theirs = git.with({ variables: { GIT_DIR: own } });
    for (const pack of [snapshot.own, ...checkpoints.map((each) => each.pack)]) {
      await theirs.feed(["unpack-objects", "-q"], sender.blobs.download(pack, sender.signal));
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
    const { isResumed } = snapshot;
    // Git may compare times in whole seconds, and would miss a touch in the second of the checkout.
    if (isResumed) await sleep(1020 - (Date.now() % 1000));
    const checkpointer = new Checkpointer({ source, place, own, isResumed }, sender, { head, files });
    return {
      root,
      gitWritable: [own, join(own, "objects")],
      checkpoint: (isDenied) => checkpointer.checkpoint(isDenied),
    };
  }
}

interface Copy {
  source: Source<ProcessGit>;
  place: Place;
  /** The child's git folder. */
  own: string;
  isResumed: boolean;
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
    let touched: string[] = [];
    const tree = await withFiles(source, place, head, async (files) => {
      if (this.#copy.isResumed) touched = await touchedIn(files);
      if (head !== last.head) await files.run("read-tree", "--reset", head);
      const listing = await listFiles(files);
      await stageAll(files, listing, listing.untracked.filter(isWithheld));
      return files.run("write-tree");
    });
    if (head === last.head && tree === lastTree && touched.length === 0) return undefined;
    const files = tree === headTree ? head : await git.commit(tree, head, "Work of a remote agent");
    const pack = await sendPack(git, this.#sender, [files, `^${last.files}`, `^${last.files}^{tree}`]);
    this.#last = { head, files };
    return { head, files, pack, ...(touched.length > 0 && { touched }) };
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

/** The tracked files whose times differ from the index's. */
async function touchedIn(files: Git): Promise<string[]> {
  const names = await files.run("diff-files", "-z", "--name-only", "--ignore-submodules");
  return names.split("\0").filter(Boolean).slice(0, MAX_TOUCHED);
}
