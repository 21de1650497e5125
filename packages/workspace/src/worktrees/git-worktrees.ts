import { existsSync, rmSync } from "node:fs";
import { mkdir, readFile } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { join, relative } from "node:path";
import {
  type CommitOptions,
  CoveyError,
  type KeptWorktrees,
  type Landings,
  type Shell,
  type Worktree,
  type WorktreeOptions,
  type Worktrees,
} from "@covey/contracts";
import { withScratch } from "@covey/internal/temporary";
import { tallyTrees } from "../changes/tally.js";
import { realPath } from "../files/real-path.js";
import { applyChanges } from "../landing/apply.js";
import { landingsOnUse } from "../landing/on-use.js";
import { storingIn } from "./checkout.js";
import {
  childGitOf,
  hasChildGit,
  listRefs,
  locksIn,
  openChildGit,
  pointAt,
  skipDenied,
  withOwnGit,
} from "./child-git.js";
import { commitWork } from "./commit.js";
import { limit } from "./concurrency.js";
import { Filler } from "./fill.js";
import { Folders } from "./folders.js";
import { historyOf, isSplit, keepHead, registeredHistory, startOf } from "./history.js";
import {
  changedFiles,
  type InspectOptions,
  isUnchanged,
  leftOutOf,
  type Subject,
  type Work,
  withPatch,
  workIn,
} from "./inspect.js";
import { leftOutFolderOf, putBack } from "./left-out.js";
import { Origins } from "./origins.js";
import { provide } from "./provide.js";
import { gitFolderOf, idOf, isPresent, isReleased, Records, stateFolderOf, type WorktreeRecord } from "./records.js";
import { residentsOf } from "./residents.js";
import { type Origin, rootOf, type Snapshot, Snapshots, subjectOf } from "./snapshots.js";
import { nextTick } from "./touched.js";

const MAX_AT_ONCE = 4;
const MESSAGE = "Work of a child";

export interface WorktreesOptions {
  shell: Shell;
  /** Where worktrees are kept. */
  folder: string;
  /** A repository at this path is refused: a home folder kept in git is not a project. */
  userHome?: string;
}

export class GitWorktrees implements Worktrees {
  readonly #options: WorktreesOptions;
  readonly records: Records;
  readonly landings: Landings;
  readonly filler: Filler;
  readonly snapshots = new Snapshots();
  readonly #folders: Folders;
  readonly #limited = limit(MAX_AT_ONCE);
  /** Apart from the rest, so that a child that has ended does not wait for all that have yet to start. */
  readonly #making = limit(Math.min(availableParallelism(), MAX_AT_ONCE));
  /** By path: what `removeIfUnchanged` found, for the `commit` that follows it. */
  readonly #seen = new Map<string, Work>();
  readonly #origins: Origins;
  readonly #creating = new Map<string, Promise<Worktree>>();

  constructor(options: WorktreesOptions) {
    this.#options = options;
    this.records = new Records(options.folder);
    this.filler = new Filler(options.shell, realPath(options.folder));
    this.#folders = new Folders(options.shell, this.records, this.filler);
    this.#origins = new Origins(options.shell, this.records, this.#folders);
    this.landings = landingsOnUse(options.shell, options.folder, this);
  }

  create(id: string, cwd: string, sessionId?: string, options: WorktreeOptions = {}): Promise<Worktree> {
    const made =
      this.#creating.get(id) ?? this.#create(id, cwd, sessionId, options).finally(() => this.#creating.delete(id));
    this.#creating.set(id, made);
    return made;
  }

  async restore(worktree: Worktree, options: WorktreeOptions = {}): ReturnType<Worktrees["restore"]> {
    this.#seen.delete(worktree.path);
    await this.reinstate(worktree, options);
    const record = await this.#recordOf(worktree);
    if (isPresent(record)) {
      const whole = record.released ? await this.#provideAgain(record, options) : record;
      return { worktree: await this.#reopen(whole, options), from: "present" };
    }

    const git = this.#folders.gitOf(record);
    if (hasChildGit(record)) await this.commit(worktree, { isDenied: options.isDenied, message: MESSAGE });
    await keepHead(git, record);
    const tip = await git.resolve(`refs/heads/${worktree.branch}`);
    const snapshot = await this.#snapshotFor(record, options);
    const base = !tip && existsSync(worktree.origin) ? snapshot.base : record.worktree.base;
    const { ownRefs } = await this.#recordOf(worktree);
    const again = { ...record, ownRefs, ended: undefined, released: undefined, worktree: { ...worktree, base } };
    const restored = await this.#remake(again, options, () => this.#make(again, snapshot, options, tip));
    return { worktree: restored, from: tip ? "branch" : "parent" };
  }

  /** Gives a worktree that has handed on its folder the files that its child left, as an ordinary worktree. */
  async reinstate(worktree: Worktree, { pool, signal }: WorktreeOptions = {}): Promise<void> {
    const record = await this.#recordOf(worktree);
    putBack(record);
    if (!isReleased(record)) return;
    const checkout = await this.#origins.checkoutOf(record);
    const tip = await checkout.git.resolve(`refs/heads/${worktree.branch}`);
    const commit = tip ?? record.ended?.head ?? worktree.base;
    const options = { hasBranch: tip !== undefined, pool, signal };
    await this.#remake(record, options, () => this.#folders.make(checkout, record, commit, options));
    const back = { ...record, ready: true };
    await this.records.save(back);
    putBack(back);
  }

  async removeIfUnchanged(worktree: Worktree, options?: WorktreeOptions): Promise<boolean> {
    const subject = await this.subjectOf(worktree, options);
    return this.#limited(async () => {
      const { record } = subject;
      putBack(record);
      const { unchanged, work } = await isUnchanged(subject);
      if (unchanged) await this.#folders.remove(record, record.worktree.base, work);
      else if (record.commitsWhenKept && hasChildGit(record))
        await commitWork(subject, this.records, { message: MESSAGE, unfinished: true }, work);
      else if (work && options?.willCommit && !options.filesOnly) this.#seen.set(worktree.path, work);
      return unchanged;
    });
  }

  async commit(worktree: Worktree, options: CommitOptions): Promise<{ warnings: string[] }> {
    const seen = this.#seen.get(worktree.path);
    this.#seen.delete(worktree.path);
    const subject = await this.subjectOf(worktree, options);
    // It was never made. A branch would pin it to a base that lacks the parent's uncommitted files.
    if (options.unfinished && !isPresent(subject.record) && !hasChildGit(subject.record)) return { warnings: [] };
    await mkdir(stateFolderOf(worktree), { recursive: true });
    return this.#limited(async () => {
      const { warnings, work } = await commitWork(subject, this.records, options, seen);
      if (work && options.recycles) await this.#folders.release(await this.#recordOf(worktree), work);
      return { warnings };
    });
  }

  async finishSetup(worktree: Worktree, options: WorktreeOptions = {}): Promise<Worktree> {
    const git = this.#folders.gitOf(await this.#recordOf(worktree));
    const tipNow = (): Promise<string> => git.run("rev-parse", `refs/heads/${worktree.branch}`);
    const hadWork = (await tipNow()) !== worktree.base;
    await this.commit(worktree, { isDenied: options.isDenied, message: "Changes made by the worktree's setup" });
    const record = await this.#recordOf(worktree);
    const { awaitsSetup: _, ...rest } = record.worktree;
    const done = {
      ...record,
      worktree: { ...rest, base: hadWork ? rest.base : await tipNow() },
      handedOverAt: await nextTick(stateFolderOf(worktree)),
    };
    await this.records.save(done);
    return this.#reopen(done, options);
  }

  async locks(cwd: string): Promise<string[]> {
    const { repository, gitFolder } = (await this.originOf(cwd)).checkout;
    const locks = [...new Set([gitFolder, repository])].flatMap(locksIn);
    const own = (await this.records.all()).map((record) => branchLockOf(record));
    return locks.filter((path) => !own.includes(path));
  }

  async closePool(pool: string): Promise<void> {
    await Promise.all([this.filler.close(pool), residentsOf(this.#options.shell).close()]);
  }

  readonly kept: Required<KeptWorktrees> = {
    list: async (cwd) => {
      const here = cwd === undefined ? undefined : (await this.originOf(cwd)).checkout;
      return (await this.records.all())
        .filter(({ repository }) => !here || repository === here.repository)
        .map((record) => {
          const { worktree, createdAt } = record;
          const aside = isReleased(record) && { leftOutIn: leftOutFolderOf(record) };
          return { id: idOf(worktree), ...worktree, createdAt, present: isPresent(record), ...aside };
        });
    },
    changes: (worktree, options) =>
      withScratch(async (scratch) => {
        const { git, base, tree, leftOut } = await this.inspect(worktree, { ...options, scratch });
        return { files: await changedFiles(git, base, tree), leftOut };
      }),
    tally: async (worktree, options) => {
      const record = await this.#recordOf(worktree);
      if (record.ended)
        return tallyTrees((await this.#origins.checkoutOf(record, options)).git, record.ended.base, record.ended.tree);
      const { git, base, tree } = await this.inspect(worktree, options);
      return tallyTrees(git, base, tree);
    },
    diff: (worktree) =>
      withScratch(async (scratch) => {
        const { git, base, tree } = await this.inspect(worktree, { scratch });
        return withPatch(git, base, tree, (path) => readFile(path));
      }),
    apply: (worktree, cwd, options) => applyChanges(this.landings, worktree, cwd, options?.checkpoints),
    remove: async (worktree) => this.#folders.remove(await this.#recordOf(worktree)),
  };

  async #create(id: string, cwd: string, sessionId: string | undefined, options: WorktreeOptions): Promise<Worktree> {
    if (!/^\w[\w-]*$/.test(id)) throw new CoveyError(`"${id}" cannot name a worktree: use letters, digits and "-".`);
    const known = await this.records.find(id);
    if (known) return (await this.restore(known.worktree, options)).worktree;

    const origin = await this.originOf(cwd, options);
    if (origin.checkout.root === this.#options.userHome) {
      const message = `${cwd} is in no git repository but your home folder. Run \`git init\` in the project first.`;
      throw new CoveyError(message, { code: "no_repository" });
    }
    const { checkout } = origin;
    const root = rootOf(origin);
    const path = join(realPath(this.#options.folder), id);
    if (existsSync(path)) throw alreadyThere(path);
    const place = { path, branch: `covey/${id}`, origin: root, cwd: join(path, relative(root, realPath(cwd))) };
    const recordAt = (base: string): WorktreeRecord => {
      const worktree = { ...place, base, gitWritable: [], ...(sessionId && { sessionId }) };
      return { worktree, repository: checkout.repository, createdAt: Date.now(), ready: false };
    };
    try {
      const snapshot = await this.snapshots.take(origin, options);
      return await this.#makeNew(recordAt(snapshot.base), snapshot, options);
    } catch (error) {
      if (!options.signal?.aborted) throw error;
      // It is gone, so `restore` will choose its base.
      return withOwnGit(recordAt((await checkout.git.resolve("HEAD")) ?? ""), checkout).worktree;
    }
  }

  #makeNew(record: WorktreeRecord, snapshot: Snapshot, options: WorktreeOptions): Promise<Worktree> {
    const { branch, base } = record.worktree;
    if (snapshot.refs.includes(` refs/heads/${branch}\n`)) throw alreadyThere(`The branch ${branch}`);
    if (snapshot.refs.includes(" refs/heads/covey\n"))
      throw new CoveyError(
        `Git cannot have ${branch} beside your branch covey. Rename that: \`git branch -m covey NAME\`.`,
      );
    const make = (): Promise<Worktree> =>
      this.#make(record, snapshot, options).catch(async (error) => {
        // What cannot be cleared away now keeps its record, for `prune`.
        await this.#folders.remove(record, base).catch(() => {});
        throw error;
      });
    return this.filler.packs.expecting(snapshot.checkout, base, () => this.#making(make, options.signal));
  }

  /** If that fails, its branch and record stay, but no half-written folder that someone might take for it. */
  #remake<T>(record: WorktreeRecord, { signal }: WorktreeOptions, make: () => Promise<T>): Promise<T> {
    const clear = async (error: unknown): Promise<never> => {
      await this.#folders.clear(record).catch(() => {});
      throw error;
    };
    return this.#making(() => make().catch(clear), signal);
  }

  /** `tip` is where its branch is, if it has one already. */
  async #make(given: WorktreeRecord, snapshot: Snapshot, options: WorktreeOptions, tip?: string): Promise<Worktree> {
    const { checkout, sparse } = snapshot;
    const { awaitsSetup: _, ...worktree } = given.worktree;
    const commit = tip ?? worktree.base;
    const trusted = snapshot.root === checkout.root && worktree.origin === checkout.root && commit === worktree.base;
    const setup = options.hasSetup && { awaitsSetup: { trusted } };
    const bare = withOwnGit(
      { ...given, worktree: { ...worktree, ...setup }, sparse, commitsWhenKept: !options.willCommit },
      checkout,
    );
    await this.#folders.make(checkout, bare, commit, { ...options, hasBranch: tip !== undefined });
    const record = { ...(await provide(bare, snapshot, options, this.filler)), ready: true };
    await this.records.save(record);
    if (options.filesOnly) return record.worktree;
    openChildGit(checkout, record, snapshot.refs, { tip: commit, head: commit });
    await skipDenied(checkout, record.worktree, options.isDenied, snapshot.tracked);
    return record.worktree;
  }

  /** For a reinstated one, whose child is about to run. */
  async #provideAgain(found: WorktreeRecord, options: WorktreeOptions): Promise<WorktreeRecord> {
    const setup = options.hasSetup && { awaitsSetup: { trusted: false } };
    const bare = { ...found, worktree: { ...found.worktree, ...setup }, released: undefined };
    // It is in use, so half of a copy would stay and pass for the whole.
    const provided = await provide(bare, await this.#snapshotFor(found, options), { ...options, signal: undefined });
    // Its ignored files from before still count as its child's.
    const record = { ...provided, handedOverAt: found.handedOverAt };
    await this.records.save(record);
    return record;
  }

  async #snapshotFor(record: WorktreeRecord, options: WorktreeOptions): Promise<Snapshot> {
    const { origin } = record.worktree;
    const from = existsSync(origin)
      ? await this.originOf(origin)
      : { checkout: await this.#origins.checkoutOf(record) };
    return this.snapshots.take(from, options);
  }

  /** Its child is about to run, so a lock of the child's own is one that a killed command left. */
  async #reopen({ ended, ...found }: WorktreeRecord, { filesOnly, isDenied }: WorktreeOptions): Promise<Worktree> {
    if (ended) await this.records.save(found);
    const childGit = childGitOf(found.worktree);
    const isOpen = hasChildGit(found);
    // A child of the first release ran git in the registered folder. Since then only the person does.
    const folders = isOpen ? [childGit] : found.worktree.checkout && !filesOnly ? [] : [gitFolderOf(found)];
    const locks = [...folders.flatMap(locksIn), branchLockOf(found)];
    for (const path of locks) rmSync(path, { recursive: true, force: true });
    if (isOpen) pointAt(found.worktree, childGit);
    if (isOpen || filesOnly) return found.worktree;

    const checkout = await this.#origins.checkoutOf(found);
    const record = withOwnGit(found, checkout);
    await this.records.save(record);
    const [refs, history] = await Promise.all([listRefs(checkout), registeredHistory(checkout.git, record)]);
    openChildGit(checkout, record, refs, history);
    await skipDenied(checkout, record.worktree, isDenied);
    return record.worktree;
  }

  async inspect(worktree: Worktree, options?: InspectOptions) {
    const subject = await this.subjectOf(worktree, options);
    if (options?.scratch) subject.checkout = storingIn(options.scratch, subject.checkout);
    return this.#limited(async () => {
      const { checkout, record, isDenied } = subject;
      const { git } = checkout;
      const { repository } = record;
      const { base, branch, path } = record.worktree;
      const history = await historyOf(checkout, record, isDenied);
      if (isReleased(record) && record.ended?.head === history.head)
        return { git, repository, ...record.ended, isCommitted: true };
      if (await isSplit(git, base, history)) {
        throw new CoveyError(
          `${branch} has commits that ${path} lacks, since the child left it for ${history.head}. Merge the two there, or cherry-pick from each.`,
        );
      }
      const work = await workIn(subject, history.head);
      return {
        git,
        repository,
        base: await startOf(git, base, history),
        head: history.head,
        tree: work.tree,
        leftOut: leftOutOf(work),
      };
    });
  }

  originOf(cwd: string, options?: WorktreeOptions): Promise<Origin> {
    return this.#origins.of(cwd, options);
  }

  async subjectOf(worktree: Worktree, options?: WorktreeOptions): Promise<Subject> {
    const record = await this.#recordOf(worktree);
    return { ...subjectOf(await this.#origins.checkoutOf(record, options), record, options), filler: this.filler };
  }

  /** If the record is missing, assumes a complete worktree, so that its files are treated as work and kept. */
  async #recordOf(worktree: Worktree): Promise<WorktreeRecord> {
    const known = await this.records.find(idOf(worktree));
    const repository = worktree.repository ?? join(worktree.gitWritable[0] ?? "", "..", "..");
    return known ?? { worktree, repository, createdAt: Date.now(), ready: true };
  }
}

function branchLockOf({ repository, worktree }: WorktreeRecord): string {
  return join(repository, "refs/heads", `${worktree.branch}.lock`);
}

function alreadyThere(what: string): CoveyError {
  return new CoveyError(`${what} is there already, and may hold work. Move it away first.`);
}
