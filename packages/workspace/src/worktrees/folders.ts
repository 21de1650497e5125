import { existsSync, readFileSync, rmSync, statSync } from "node:fs";
import { mkdir, rename, rm } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { CoveyError, codeOf, type Shell } from "@covey/contracts";
import { PACKED_REFS_WAIT_MS, ShellGit } from "@covey/internal/git";
import { writeFiles } from "@covey/internal/git-files";
import { realPath, unlessMissing } from "../files/real-path.js";
import { type Checkout, replaceIndex } from "./checkout.js";
import { linkKeys } from "./child-git.js";
import { limit } from "./concurrency.js";
import type { Filler, FillOptions } from "./fill.js";
import { placeOf, type Work, withoutSlash } from "./inspect.js";
import { putBack, setAside } from "./left-out.js";
import { gitFolderOf, isPresent, type Records, stateFolderOf, type WorktreeRecord } from "./records.js";
import { removeFolder, removeLargeFolder } from "./remove-folder.js";

const WHOLE_CHECKOUT = ["-c", "core.sparseCheckout=false"];
const MAX_ATTEMPTS = 6;
const RETRY_MS = 50;
const NO_ROOM = ["ENOSPC", "EDQUOT"];

/** Creates and removes worktrees on disk. Both are safe to repeat after a crash at any point. */
export class Folders {
  readonly #shell: Shell;
  readonly #records: Records;
  readonly #filler: Filler;
  /** Git commands fail while another worktree is half added or half removed. */
  readonly #oneAtATime = limit(1);

  constructor(shell: Shell, records: Records, filler: Filler) {
    this.#filler = filler;
    this.#shell = shell;
    this.#records = records;
  }

  gitOf({ repository }: Pick<WorktreeRecord, "repository">, more: readonly string[] = []): ShellGit {
    return new ShellGit(this.#shell, {
      cwd: repository,
      options: [...WHOLE_CHECKOUT, ...more, `--git-dir=${repository}`],
    });
  }

  /** Checks out `commit`, where its branch is or is made. The record stays not ready, for the caller to finish. */
  async make(
    checkout: Checkout,
    record: WorktreeRecord,
    commit: string,
    { hasBranch, ...options }: FillOptions & { hasBranch: boolean },
  ): Promise<void> {
    const { worktree, sparse } = record;
    await this.#records.save({ ...record, ready: false });
    if (!hasBranch) await checkout.git.setRef(`refs/heads/${worktree.branch}`, commit, { isNew: true });
    if (checkout.settings["extensions.refstorage"] === "reftable")
      await this.#oneAtATime(() => this.#registerByGit(record));
    else await this.#register(record);
    linkKeys(checkout, gitFolderOf(record));
    const place = placeOf(record);
    await this.#filler.fill(checkout, place, commit, options);
    await replaceIndex(place.index, join(gitFolderOf(record), "index"));
    if (sparse)
      writeFiles(gitFolderOf(record), {
        "info/sparse-checkout": sparse.patterns,
        "config.worktree": `[core]\n\tsparseCheckout = true\n\tsparseCheckoutCone = ${sparse.cone}\n`,
      });
    if (realPath(worktree.cwd) === worktree.cwd) await mkdir(worktree.cwd, { recursive: true });
  }

  /** Hands on the folder of a worktree whose branch holds all of `work`, if it can be made as good as new. */
  async release(record: WorktreeRecord, work: Work): Promise<void> {
    const isTaken = await this.#filler.recycle(placeOf(record), work, async (parked) => {
      setAside(record, parked, work.ignored.map(withoutSlash));
      await this.#records.save({ ...record, ready: false, released: true });
    });
    if (isTaken) await this.#oneAtATime(async () => this.#unregister(record));
    else putBack(record);
  }

  /** With `onlyAt`, the branch goes only if it is still at that commit. With `work`, the folder may be used again. */
  async remove(record: WorktreeRecord, onlyAt?: string, work?: Work): Promise<void> {
    const git = this.gitOf(record);
    const ref = `refs/heads/${record.worktree.branch}`;
    const hasRepository = existsSync(record.repository);
    if (hasRepository && !(onlyAt && isPresent(record))) await this.#assertNotInUse(record, ref);
    await this.#markUnready(record);
    if (work && existsSync(record.worktree.path)) await this.#filler.recycle(placeOf(record), work);
    await this.clear(record);
    await removeFolder(stateFolderOf(record.worktree));
    if (hasRepository && (await git.resolve(ref))) await this.#deleteRef(record, ref, onlyAt);
    await this.#records.remove(record);
  }

  /** Deletes the files of one whose record is not ready, and git's record of them. */
  async clear(record: WorktreeRecord): Promise<void> {
    this.#filler.forget(record.worktree.path);
    await removeLargeFolder(this.#shell, record.worktree.path);
    await this.#oneAtATime(async () => this.#unregister(record));
  }

  /** A half-deleted folder must not pass for a child's work. On a full disk it is moved away, and deleted to make room. */
  async #markUnready(record: WorktreeRecord): Promise<void> {
    const save = (): Promise<void> => this.#records.save({ ...record, ready: false });
    await save().catch(async (error) => {
      const { path } = record.worktree;
      if (!NO_ROOM.includes(codeOf(error) ?? "") || !existsSync(path)) throw error;
      const going = join(stateFolderOf(record.worktree), "going");
      await removeFolder(going);
      await mkdir(dirname(going), { recursive: true });
      await rename(path, going);
      await removeLargeFolder(this.#shell, going);
      await save();
    });
  }

  /** Git waits for the lock on `packed-refs`. One that has outlasted that wait already was left by a killed command. */
  async #deleteRef(record: WorktreeRecord, ref: string, onlyAt?: string): Promise<void> {
    const lock = statSync(join(record.repository, "packed-refs.lock"), { throwIfNoEntry: false });
    const isLeft = lock && Date.now() - lock.mtimeMs > PACKED_REFS_WAIT_MS;
    const git = this.gitOf(record, isLeft ? ["-c", "core.packedRefsTimeout=0"] : []);
    await git.run("update-ref", "-d", ref, ...(onlyAt ? [onlyAt] : []));
  }

  /**
   * Writes the files that gitrepository-layout(5) describes. `git worktree add` reads every other worktree, so it slows
   * as they grow in number, and two cannot run at once.
   */
  async #register(record: WorktreeRecord): Promise<void> {
    const { path, branch } = record.worktree;
    const folder = gitFolderOf(record);
    await removeFolder(path);
    this.#unregister(record);
    if (existsSync(folder))
      throw new CoveyError(`${folder} belongs to another worktree. Remove or move that one first.`);
    writeFiles(path, { ".git": `gitdir: ${folder}\n` });
    // `locked` holds off `git worktree prune`, and other commands pass over the folder until it has `gitdir`.
    writeFiles(folder, {
      locked: "initializing",
      commondir: "../..\n",
      HEAD: `ref: refs/heads/${branch}\n`,
      gitdir: `${path}/.git\n`,
    });
    rmSync(join(folder, "locked"));
  }

  /** For refs that are not files. Retries, since git fails for a moment while another process adds a worktree. */
  async #registerByGit(record: WorktreeRecord): Promise<void> {
    const { path, branch } = record.worktree;
    for (let attempt = 1; ; attempt++) {
      await rm(path, { recursive: true, force: true });
      this.#unregister(record);
      try {
        await this.gitOf(record).run("worktree", "add", "--quiet", "--no-checkout", path, branch);
        return;
      } catch (error) {
        if (attempt === MAX_ATTEMPTS) throw error;
        await sleep(RETRY_MS * attempt * (0.5 + Math.random()));
      }
    }
  }

  /**
   * Removes git's record by hand. `git worktree prune` would also drop the user's own worktrees on an unmounted disk.
   */
  #unregister(record: WorktreeRecord): void {
    const folder = gitFolderOf(record);
    const link = join(folder, "gitdir");
    const target = unlessMissing(() => readFileSync(link, "utf8"))?.trim();
    if (target && dirname(resolve(folder, target)) !== record.worktree.path) return;
    // This file goes first: git ignores a half-removed folder that lacks it.
    rmSync(link, { force: true });
    rmSync(folder, { recursive: true, force: true });
  }

  async #assertNotInUse(record: WorktreeRecord, ref: string): Promise<void> {
    const { path, branch } = record.worktree;
    const listed = await this.#oneAtATime(() => this.gitOf(record).run("worktree", "list", "--porcelain"));
    for (const [first = "", ...rest] of listed.split("\n\n").map((block) => block.split("\n"))) {
      const place = first.slice("worktree ".length);
      if (place !== path && rest.includes(`branch ${ref}`))
        throw new CoveyError(`${branch} is checked out in ${place}. Switch to another branch there first.`);
    }
  }
}
