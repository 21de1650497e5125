import { expect, test } from "vitest";
import { site } from "../../test/repository.js";

test("LFS files have their contents, and each version that a child commits reaches the store", async () => {
  const { child, user, worktrees } = site();
  user.sh("git lfs install --local; git lfs track '*.bin'; echo one > a.bin; git add -A; git commit -qm large");
  const { sh, worktree } = await child();
  expect(sh("cat a.bin; git status --short; rm a.bin; git checkout -q a.bin; cat a.bin")).toBe("one\none\n");
  sh("echo two > a.bin; git commit -qam two; echo three > a.bin");
  expect(await worktrees.commit(worktree, { message: "The rest" })).toEqual({ warnings: [] });
  expect(user.git("cat-file", "blob", "covey/one:a.bin")).toContain("oid sha256:");
  expect(user.sh("for at in covey/one~ covey/one; do git cat-file --filters $at:a.bin; done")).toBe("two\nthree\n");
  expect(sh("git status --short --ignored") + user.git("status", "--short", "--ignored")).toBe("");
});

test("git-crypt's files are plain in the worktree and encrypted on the branch", async () => {
  const { child, user, worktrees } = site();
  user.sh(
    "git-crypt init; echo '*.key filter=git-crypt diff=git-crypt' > .gitattributes; echo one > a.key; git add -A; git commit -qm key",
  );
  const { sh, worktree } = await child();
  expect(sh("cat a.key; echo two > a.key; git commit -qam two; echo three > b.key")).toBe("one\n");
  await worktrees.commit(worktree, { message: "The rest" });
  for (const name of ["a.key", "b.key"])
    expect(user.git("cat-file", "blob", `covey/one:${name}`)).toContain("GITCRYPT");
  expect(sh("touch *.key; git status --short")).toBe("");
  await worktrees.kept.apply(worktree, worktree.origin);
  expect(user.sh("cat a.key b.key")).toBe("two\nthree\n");
});
