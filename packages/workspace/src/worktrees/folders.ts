import { existsSync, readFileSync } from "node:fs";
import { appendFile, mkdir, rm } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { CoveyError, type Shell } from "@covey/contracts";
import { ShellGit } from "@covey/internal/git";
import { unlessMissing } from "../files/real-path.js";
import { WHOLE_CHECKOUT } from "./inspect.js";
import { gitFolderOf, isPresent, type Records, type WorktreeRecord } from "./records.js";
import { limit } from "./turns.js";

const MAX_ATTEMPTS = 6;
const RETRY_MS = 50;

/** Puts worktrees on disk and takes them off. Either can be cut short at any point and done again. */
export class Folders {
  readonly #shell: Shell;
  readonly #records: Records;
  /** Git stumbles over another worktree that is half added or half removed. */
  readonly #alone = limit(1);

  constructor(shell: Shell, records: Records) {
    this.#shell = shell;
    this.#records = records;
  }

  gitOf({ repository }: Pick<WorktreeRecord, "repository">): ShellGit {
    return new ShellGit(this.#shell, { cwd: repository, options: [...WHOLE_CHECKOUT, `--git-dir=${repository}`] });
  }

  /** Checks out its branch, which is made at `base` if it is missing. */
  async make(record: WorktreeRecord): Promise<void> {
    const { path, branch, base, cwd } = record.worktree;
    const git = this.gitOf(record);
    await this.#records.save({ ...record, ready: false });
    const ref = `refs/heads/${branch}`;
    if (!(await git.resolve(ref))) await git.run("update-ref", ref, base, "");
    await this.#alone(() => this.#register(record));
    await git.with({ cwd: path, options: WHOLE_CHECKOUT }).run("read-tree", "--reset", "-u", "HEAD");
    await mkdir(cwd, { recursive: true });
    await this.prepareForSandbox(record);
    await this.#records.save({ ...record, ready: true });
  }

  /** A sandbox opens or protects only what exists, and packing refs removes their folders. */
  async prepareForSandbox(record: WorktreeRecord): Promise<void> {
    if (!existsSync(gitFolderOf(record))) return;
    await Promise.all(record.worktree.gitWritable.map((folder) => mkdir(folder, { recursive: true })));
    await appendFile(join(gitFolderOf(record), "config.worktree"), "");
  }

  /** With `onlyAt`, the branch goes only if it is still at that commit. */
  async remove(record: WorktreeRecord, onlyAt?: string): Promise<void> {
    const git = this.gitOf(record);
    const ref = `refs/heads/${record.worktree.branch}`;
    const hasRepository = existsSync(record.repository);
    if (hasRepository && !(onlyAt && isPresent(record))) await this.#assertNotInUse(record, ref);
    await this.#records.save({ ...record, ready: false });
    await rm(record.worktree.path, { recursive: true, force: true });
    await this.#alone(() => this.#unregister(record));
    if (hasRepository && (await git.resolve(ref))) await git.run("update-ref", "-d", ref, ...(onlyAt ? [onlyAt] : []));
    await this.#records.remove(record);
  }

  /** Another process may be adding one too, which shows as a failure that passes. */
  async #register(record: WorktreeRecord): Promise<void> {
    const { path, branch } = record.worktree;
    for (let attempt = 1; ; attempt++) {
      await rm(path, { recursive: true, force: true });
      await this.#unregister(record);
      try {
        await this.gitOf(record).run("worktree", "add", "--quiet", "--no-checkout", path, branch);
        return;
      } catch (error) {
        if (attempt === MAX_ATTEMPTS) throw error;
        await sleep(RETRY_MS * attempt * (0.5 + Math.random()));
      }
    }
  }

  /** `git worktree prune` would also forget the user's own worktrees on a disk that is not mounted. */
  async #unregister(record: WorktreeRecord): Promise<void> {
    const folder = gitFolderOf(record);
    const link = join(folder, "gitdir");
    const target = unlessMissing(() => readFileSync(link, "utf8"))?.trim();
    if (target && dirname(resolve(folder, target)) !== record.worktree.path) return;
    // Without this file, git passes over the rest.
    await rm(link, { force: true });
    await rm(folder, { recursive: true, force: true });
  }

  async #assertNotInUse(record: WorktreeRecord, ref: string): Promise<void> {
    const { path, branch } = record.worktree;
    const listed = await this.#alone(() => this.gitOf(record).run("worktree", "list", "--porcelain"));
    for (const [first = "", ...rest] of listed.split("\n\n").map((block) => block.split("\n"))) {
      const place = first.slice("worktree ".length);
      if (place !== path && rest.includes(`branch ${ref}`))
        throw new CoveyError(`${branch} is checked out in ${place}. Switch to another branch there first.`);
    }
  }
}
