import assert from "node:assert/strict";
import type { Files, Worktrees } from "@covey/contracts";
import { type Check, type Checks, type Open, suite } from "./check.js";
import { readText } from "./files.js";

interface WorktreesSubject {
  worktrees: Worktrees;
  /** Sees both the repository and its worktrees. */
  files: Files;
  /** The root of a fresh repository that has `README.md` committed. */
  repository: string;
  /** A folder that is in no repository. */
  outside: string;
}

const checks: Checks<WorktreesSubject> = {
  async "starts from the present state, uncommitted and untracked files included"({ worktrees, files, repository }) {
    await files.write(`${repository}/README.md`, "edited");
    await files.write(`${repository}/src/new.txt`, "untracked");
    const { path, branch, origin, cwd } = await worktrees.create("one", `${repository}/src`);
    assert.deepEqual([branch, origin, cwd], ["covey/one", repository, `${path}/src`]);
    assert.equal(await readText(files, `${path}/README.md`), "edited");
    assert.equal(await readText(files, `${path}/src/new.txt`), "untracked");
  },
  async "keeps worktrees apart from each other and from the checkout"({ worktrees, files, repository }) {
    const [one, two] = await Promise.all([worktrees.create("one", repository), worktrees.create("two", repository)]);
    await files.write(`${one.path}/mine.txt`, "");
    assert.equal(await files.stat(`${two.path}/mine.txt`), undefined);
    assert.equal(await files.stat(`${repository}/mine.txt`), undefined);
  },
  async "gives the same worktree, with its work, when asked twice"({ worktrees, files, repository }) {
    const first = await worktrees.create("one", repository);
    await files.write(`${first.path}/README.md`, "work");
    await files.write(`${repository}/later.txt`, "");
    assert.deepEqual(await worktrees.create("one", repository), first);
    assert.equal(await readText(files, `${first.path}/README.md`), "work");
  },
  async "removes one that is unchanged"({ worktrees, files, repository }) {
    await files.write(`${repository}/untracked.txt`, "the parent's");
    const worktree = await worktrees.create("one", repository);
    assert.equal(await worktrees.removeIfUnchanged(worktree), true);
    assert.equal(await files.stat(worktree.path), undefined);
  },
  async "keeps one in which a file was added, edited or removed"({ worktrees, files, repository }) {
    await files.write(`${repository}/other.txt`, "");
    const changes = {
      added: (path: string) => files.write(`${path}/new.txt`, ""),
      edited: (path: string) => files.write(`${path}/README.md`, "changed"),
      removed: (path: string) => files.remove(`${path}/README.md`),
    };
    for (const [id, change] of Object.entries(changes)) {
      const worktree = await worktrees.create(id, repository);
      await change(worktree.path);
      assert.equal(await worktrees.removeIfUnchanged(worktree), false, id);
      assert.ok(await files.stat(`${worktree.path}/other.txt`), id);
    }
  },
  async "makes one again only if it is gone"({ worktrees, files, repository }) {
    const worktree = await worktrees.create("one", repository);
    assert.equal((await worktrees.restore(worktree)).from, "present");
    await files.remove(worktree.path);
    const restored = await worktrees.restore(worktree);
    assert.notEqual(restored.from, "present");
    assert.ok(await files.stat(`${restored.worktree.path}/README.md`));
  },
  async "refuses a folder outside a repository"({ worktrees, outside }) {
    await assert.rejects(worktrees.create("one", outside), /repository/);
  },
};

export function worktreesConformance(open: Open<WorktreesSubject>): Check[] {
  return suite(checks, open);
}
