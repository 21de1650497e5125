import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join, relative } from "node:path";
import { CoveyError, type KeptWorktrees, type Shell, type Worktree, type Worktrees } from "@covey/contracts";
import type { ShellGit } from "@covey/internal/git";
import { realPath } from "../files/real-path.js";
import { applyChanges } from "./apply.js";
import { type Checkout, findCheckout, presentCommit } from "./checkout.js";
import { limit, sharedWork } from "./concurrency.js";
import { Folders } from "./folders.js";
import { historyOf, isSplit, keepHead, startOf } from "./history.js";
import { changedFiles, isUnchanged, type Work, withPatch, workIn } from "./inspect.js";
import { idOf, isPresent, Records, type WorktreeRecord } from "./records.js";

const MAX_AT_ONCE = 4;

export interface WorktreesOptions {
  shell: Shell;
  /** Where worktrees are kept. */
  folder: string;
  /** A repository at this path is refused: a home folder kept in git is not a project. */
  userHome?: string;
}

/** Git worktrees. The index, stash, branch and files of the checkout that one is made from are only read. */
export function createWorktrees(options: WorktreesOptions): Required<Worktrees> {
  const worktrees = new GitWorktrees(options);
  return {
    create: (id, cwd, sessionId) => worktrees.create(id, cwd, sessionId),
    restore: (worktree) => worktrees.restore(worktree),
    removeIfUnchanged: (worktree) => worktrees.removeIfUnchanged(worktree),
    kept: worktrees.kept,
  };
}

class GitWorktrees implements Worktrees {
  readonly #options: WorktreesOptions;
  readonly #records: Records;
  readonly #folders: Folders;
  readonly #limited = limit(MAX_AT_ONCE);
  readonly #snapshots = sharedWork<{ checkout: Checkout; base: string }>();
  readonly #creating = new Map<string, Promise<Worktree>>();

  constructor(options: WorktreesOptions) {
    this.#options = options;
    this.#records = new Records(options.folder);
    this.#folders = new Folders(options.shell, this.#records);
  }

  create(id: string, cwd: string, sessionId?: string): Promise<Worktree> {
    const made = this.#creating.get(id) ?? this.#create(id, cwd, sessionId).finally(() => this.#creating.delete(id));
    this.#creating.set(id, made);
    return made;
  }

  async restore(worktree: Worktree): ReturnType<Worktrees["restore"]> {
    const record = await this.#recordOf(worktree);
    if (isPresent(record)) {
      await this.#folders.prepareForSandbox(record);
      return { worktree: record.worktree, from: "present" };
    }
    const git = this.#folders.gitOf(record);
    await keepHead(git, record);
    const hasBranch = await git.resolve(`refs/heads/${worktree.branch}`);
    const startsAfresh = !hasBranch && existsSync(worktree.origin);
    const { base } = startsAfresh ? await this.#snapshot(worktree.origin) : record.worktree;
    const restored = { ...worktree, base };
    await this.#limited(() => this.#folders.make({ ...record, worktree: restored }));
    return { worktree: restored, from: hasBranch ? "branch" : "parent" };
  }

  removeIfUnchanged(worktree: Worktree): Promise<boolean> {
    return this.#limited(async () => {
      const record = await this.#recordOf(worktree);
      if (!(await isUnchanged(this.#folders.gitOf(record), record))) return false;
      await this.#folders.remove(record, record.worktree.base);
      return true;
    });
  }

  readonly kept: KeptWorktrees = {
    list: async (cwd) => {
      const here = cwd === undefined ? undefined : await findCheckout(this.#options.shell, cwd);
      return (await this.#records.all())
        .filter(({ repository }) => !here || repository === here.repository)
        .map((record) => {
          const { worktree, createdAt } = record;
          return { id: idOf(worktree), ...worktree, createdAt, present: isPresent(record) };
        });
    },
    changes: async (worktree) => {
      const { git, base, tree, leftOut } = await this.#inspect(worktree);
      return { files: await changedFiles(git, base, tree), leftOut };
    },
    diff: async (worktree) => {
      const { git, base, tree } = await this.#inspect(worktree);
      return withPatch(git, base, tree, (path) => readFile(path));
    },
    apply: async (worktree, cwd) => {
      const checkout = await findCheckout(this.#options.shell, cwd);
      if (checkout.root === worktree.path || checkout.repository !== (await this.#recordOf(worktree)).repository)
        throw new CoveyError(`Its changes cannot be applied in ${checkout.root}. Run this in ${worktree.origin}.`);
      const { base, tree, leftOut } = await this.#inspect(worktree);
      return { ...(await applyChanges(checkout, base, tree)), leftOut };
    },
    remove: async (worktree) => this.#folders.remove(await this.#recordOf(worktree)),
  };

  async #create(id: string, cwd: string, sessionId: string | undefined): Promise<Worktree> {
    if (!/^\w[\w-]*$/.test(id)) throw new CoveyError(`"${id}" cannot name a worktree: use letters, digits and "-".`);
    const known = await this.#records.find(id);
    if (known) return (await this.restore(known.worktree)).worktree;

    const { checkout, base } = await this.#snapshot(cwd);
    const { root: origin, repository } = checkout;
    const path = join(realPath(this.#options.folder), id);
    const worktree = {
      path,
      branch: `covey/${id}`,
      base,
      origin,
      cwd: join(path, relative(origin, realPath(cwd))),
      gitWritable: gitWritable(repository, id),
      ...(sessionId && { sessionId }),
    };
    await this.#limited(() => this.#makeNew({ worktree, repository, createdAt: Date.now(), ready: false }));
    return worktree;
  }

  async #makeNew(record: WorktreeRecord): Promise<void> {
    const { path, branch, base } = record.worktree;
    if (existsSync(path) || (await this.#folders.gitOf(record).resolve(`refs/heads/${branch}`)))
      throw new CoveyError(`${path} or the branch ${branch} is there already, and may hold work. Move it away first.`);
    try {
      await this.#folders.make(record);
    } catch (error) {
      // What cannot be cleared away now keeps its record, for `prune`.
      await this.#folders.remove(record, base).catch(() => {});
      throw error;
    }
  }

  /** Commits the parent's current files. Siblings that start together share one snapshot. */
  #snapshot(cwd: string): Promise<{ checkout: Checkout; base: string }> {
    return this.#snapshots(cwd, async () => {
      const checkout = await findCheckout(this.#options.shell, cwd);
      if (checkout.root === this.#options.userHome) {
        const message = `${cwd} is in no git repository but your home folder. Run \`git init\` in the project first.`;
        throw new CoveyError(message, { code: "no_repository" });
      }
      return { checkout, base: await presentCommit(checkout) };
    });
  }

  #inspect(worktree: Worktree): Promise<Work & { git: ShellGit; base: string }> {
    return this.#limited(async () => {
      const record = await this.#recordOf(worktree);
      const git = this.#folders.gitOf(record);
      const { base, branch, path } = record.worktree;
      const history = await historyOf(git, record);
      if (await isSplit(git, base, history)) {
        throw new CoveyError(
          `${branch} has commits that ${path} lacks, since the child left it for ${history.head}. Merge the two there, or cherry-pick from each.`,
        );
      }
      return { git, base: await startOf(git, base, history), ...(await workIn(git, record)) };
    });
  }

  /** If the record is missing, assumes a complete worktree, so that its files are treated as work and kept. */
  async #recordOf(worktree: Worktree): Promise<WorktreeRecord> {
    const known = await this.#records.find(idOf(worktree));
    const repository = join(worktree.gitWritable[0] ?? "", "..", "..");
    return known ?? { worktree, repository, createdAt: Date.now(), ready: true };
  }
}

function gitWritable(repository: string, id: string): string[] {
  const refs = existsSync(join(repository, "reftable")) ? ["reftable"] : ["refs/heads/covey", "logs/refs/heads/covey"];
  return [`worktrees/${id}`, "objects", ...refs].map((name) => join(repository, name));
}
