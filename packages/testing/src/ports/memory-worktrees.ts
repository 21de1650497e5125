import { posix } from "node:path";
import { CoveyError, type Worktree, type Worktrees } from "@covey/contracts";
import { isWithin } from "@covey/internal";
import { digest } from "../script/reasoning.js";
import type { MemoryFiles } from "./memory-files.js";

const WORKTREES = "/worktrees";

/** Worktrees as copies of a folder of in-memory files, which stands for a repository. */
export function memoryWorktrees(files: MemoryFiles, repository: string): Worktrees {
  const made = new Map<string, Worktree>();

  async function contentsOf(root: string): Promise<[name: string, data: Uint8Array][]> {
    return Promise.all(files.below(root).map(async (path) => [posix.relative(root, path), await files.read(path)]));
  }

  async function copy(worktree: Omit<Worktree, "base">): Promise<Worktree> {
    const contents = await contentsOf(worktree.origin);
    for (const [name, data] of contents) await files.write(posix.join(worktree.path, name), data);
    const whole = { ...worktree, base: digest(contents) };
    made.set(worktree.path, whole);
    return whole;
  }

  return {
    async create(id, cwd) {
      const origin = [repository, ...made.keys()].find((root) => isWithin(cwd, root));
      if (!origin) throw new CoveyError(`${cwd} is not in a git repository, so it has no worktree to make.`);
      const path = posix.join(WORKTREES, id);
      const inside = posix.join(path, posix.relative(origin, cwd));
      return made.get(path) ?? copy({ path, branch: `covey/${id}`, origin, cwd: inside, gitWritable: [] });
    },
    async restore(worktree) {
      // After a crash, the caller may not know that it was made again from a newer base.
      if (await files.stat(worktree.path)) return { worktree: made.get(worktree.path) ?? worktree, from: "present" };
      return { worktree: await copy(worktree), from: "parent" };
    },
    async removeIfUnchanged({ path, base }) {
      if (digest(await contentsOf(path)) !== base) return false;
      await files.remove(path);
      made.delete(path);
      return true;
    },
  };
}
