import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { CoveyError, type Worktree } from "@covey/contracts";
import { z } from "zod";
import { createFiles } from "../files/files.js";

const recordSchema = z.object({
  worktree: z.object({
    path: z.string(),
    branch: z.string(),
    base: z.string(),
    origin: z.string(),
    cwd: z.string(),
    gitWritable: z.array(z.string()),
    sessionId: z.string().optional(),
  }),
  repository: z.string(),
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

/** Git's own folder for the worktree, with its `HEAD` and index. */
export function gitFolderOf({ repository, worktree }: WorktreeRecord): string {
  return join(repository, "worktrees", idOf(worktree));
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
