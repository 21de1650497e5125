import { randomUUID } from "node:crypto";
import { constants } from "node:fs";
import { cp, mkdir } from "node:fs/promises";
import { join } from "node:path";
import type { PoolOptions } from "@covey/core";
import { onAbort } from "@covey/internal";
import { ProcessGit } from "@covey/internal/git";
import { removeFolder } from "../worker-folder.js";
import type { Sender, Snapshot } from "./packs.js";

const MAX_KEPT = 8;
/** How long one waits for another sibling. */
const KEEP_MS = 300_000;

interface Cached {
  folder: string;
  downloaded: Promise<void>;
  cancel: AbortController;
  users: number;
  expiry?: NodeJS.Timeout;
}

/** A worker's downloads of the files that siblings share, each in a bare repository. */
export class SnapshotCache {
  readonly #folder: string;
  readonly #env: PoolOptions["env"];
  /** The one used last comes last. */
  readonly #cached = new Map<string, Cached>();

  constructor(folder: string, env: PoolOptions["env"], ended: AbortSignal) {
    this.#folder = folder;
    this.#env = env;
    onAbort(ended, () => {
      for (const [key, cached] of this.#cached) this.#drop(key, cached);
    });
  }

  /** Copies, and does not link, since the child may write to its objects. */
  async copyTo(target: string, snapshot: Snapshot, { blobs, signal }: Sender): Promise<void> {
    // By the upload, not by the tree id that a session claims, so that one session cannot plant files for another.
    const key = JSON.stringify(snapshot.shared);
    const cached = this.#cached.get(key) ?? this.#start(key, snapshot, blobs);
    this.#cached.delete(key);
    this.#cached.set(key, cached);
    cached.users++;
    clearTimeout(cached.expiry);
    let cancel = (): void => {};
    try {
      // The download is for its siblings too, so a child that must go only gives up waiting.
      await new Promise((resolve, reject) => {
        cancel = onAbort(signal, () => reject(signal.reason));
        cached.downloaded.then(resolve, reject);
      });
      await cp(cached.folder, target, { recursive: true, mode: constants.COPYFILE_FICLONE });
    } finally {
      cancel();
      if (--cached.users === 0) cached.expiry = setTimeout(() => this.#drop(key, cached), KEEP_MS).unref();
      const idle = [...this.#cached].filter(([, { users }]) => users === 0);
      for (const [oldKey, old] of idle.slice(0, -MAX_KEPT)) this.#drop(oldKey, old);
    }
  }

  #start(key: string, snapshot: Snapshot, blobs: Sender["blobs"]): Cached {
    const folder = join(this.#folder, `snapshot-${randomUUID()}`);
    const cancel = new AbortController();
    const downloaded = this.#download(folder, snapshot.commit, blobs.download(snapshot.shared, cancel.signal));
    const cached = { folder, downloaded, cancel, users: 0 };
    downloaded.catch(() => this.#drop(key, cached));
    return cached;
  }

  async #download(folder: string, commit: string, pack: AsyncIterable<Uint8Array>): Promise<void> {
    await mkdir(folder);
    const git = new ProcessGit(this.#env, { cwd: folder });
    const format = commit.length > 40 ? "sha256" : "sha1";
    await git.run("init", "--quiet", "--bare", "--template=", `--object-format=${format}`);
    await git.run("config", "user.name", "Covey");
    await git.run("config", "user.email", "covey@localhost");
    await git.feed(["--git-dir=.", "index-pack", "--stdin"], pack);
  }

  #drop(key: string, cached: Cached): void {
    if (this.#cached.get(key) === cached) this.#cached.delete(key);
    clearTimeout(cached.expiry);
    cached.cancel.abort();
    cached.downloaded.catch(() => {}).then(() => removeFolder(cached.folder));
  }
}
