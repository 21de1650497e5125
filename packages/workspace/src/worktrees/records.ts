import { existsSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { CoveyError, type Worktree } from "@covey/contracts";
import { z } from "zod";
import { createFiles } from "../files/files.js";
import { realPath } from "../files/real-path.js";

const recordSchema = z.object({
  worktree: z.object({
    path: z.string(),
    branch: z.string(),
    base: z.string(),
    origin: z.string(),
    cwd: z.string(),
    gitWritable: z.array(z.string()),
    sessionId: z.string().optional(),
    repository: z.string().optional(),
    checkout: z.string().optional(),
    readable: z.array(z.string()).optional(),
    provided: z.array(z.string()).optional(),
    shortfalls: z.array(z.string()).optional(),
    awaitsSetup: z.object({ trusted: z.boolean() }).optional(),
  }),
  repository: z.string(),
  sparse: z.object({ patterns: z.string(), cone: z.boolean() }).optional(),
  /** The folders of installed packages that it was given. What happens in them is not work. */
  dependencies: z.array(z.string()).optional(),
  /** The submodules that were filled in, at any depth, and the commit of the files that each got. */
  submodules: z.array(z.object({ path: z.string(), commit: z.string() })).optional(),
  /** By the file system's clock. An ignored file that is older was given to the child. */
  handedOverAt: z.number().optional(),
  /** Its maker never calls `commit`, as a port that wraps only the required methods does not. */
  commitsWhenKept: z.boolean().optional(),
  /** The denied files that were kept off its branch. */
  withheld: z.array(z.string()).optional(),
  /** The child's other branches, its tags and its stash, for its next run. */
  ownRefs: z.object({ refs: z.record(z.string(), z.string()), stashLog: z.string() }).optional(),
  /** What its child left when it last ended, all of which but `leftOut` is in the commit `head`. */
  ended: z.object({ base: z.string(), head: z.string(), tree: z.string(), leftOut: z.array(z.string()) }).optional(),
  /** Its folder has gone to another worktree. With `ready` it has one again, which has only its child's files so far. */
  released: z.boolean().optional(),
  createdAt: z.number(),
  /** False while the folder is being created or removed. Its files are then not a child's work. */
  ready: z.boolean(),
});
export type WorktreeRecord = z.infer<typeof recordSchema>;

export function idOf({ path }: Pick<Worktree, "path">): string {
  return basename(path);
}

export function isPresent({ worktree, ready }: WorktreeRecord): boolean {
  return ready && existsSync(worktree.path);
}

/** Its folder has gone to another worktree, and its branch has its changes. */
export function isReleased({ released, ready }: WorktreeRecord): boolean {
  return released === true && !ready;
}

/** Git's own folder for the worktree, with its `HEAD` and index. */
export function gitFolderOf({ repository, worktree }: WorktreeRecord): string {
  return join(repository, "worktrees", idOf(worktree));
}

/** Covey's folder for the worktree, beside it. Only `child` in it is open to the child. */
export function stateFolderOf({ path }: Pick<Worktree, "path">): string {
  return `${path}.git`;
}

/**
 * One JSON file for each worktree. It is written before the worktree is made and removed after it, so a crash leaves no
 * untracked worktree.
 */
export class Records {
  readonly #folder: string;
  readonly #files = createFiles();

  constructor(folder: string) {
    this.#folder = folder;
  }

  async find(id: string): Promise<WorktreeRecord | undefined> {
    const path = this.#pathOf(id);
    if (!(await this.#files.stat(path))) return undefined;
    try {
      return recordSchema.parse(JSON.parse(new TextDecoder().decode(await this.#files.read(path))));
    } catch (cause) {
      throw new CoveyError(`${path} is damaged. Remove that file; the worktree and its branch will stay.`, { cause });
    }
  }

  /** The worktree that holds a real path. */
  async around(path: string): Promise<WorktreeRecord | undefined> {
    const [id] = relative(realPath(this.#folder), path).split("/");
    return id && id !== ".." ? this.find(id) : undefined;
  }

  async all(): Promise<WorktreeRecord[]> {
    const names = (await this.#files.list(this.#folder)).filter((name) => name.endsWith(".json"));
    const records = await Promise.all(names.map((name) => this.find(basename(name, ".json"))));
    return records.filter((record) => record !== undefined).sort((a, b) => a.createdAt - b.createdAt);
  }

  async save(record: WorktreeRecord): Promise<void> {
    // The folder may itself lie in a checkout, whose snapshots must not take in other worktrees.
    const ignore = join(this.#folder, ".gitignore");
    if (!existsSync(ignore)) await this.#files.write(ignore, "/*\n");
    await this.#files.write(this.#pathOf(idOf(record.worktree)), `${JSON.stringify(record, null, 2)}\n`);
  }

  remove({ worktree }: WorktreeRecord): Promise<void> {
    return this.#files.remove(this.#pathOf(idOf(worktree)));
  }

  #pathOf(id: string): string {
    return join(this.#folder, `${id}.json`);
  }
}
