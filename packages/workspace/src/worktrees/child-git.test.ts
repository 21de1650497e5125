// No sandbox runs here, so a child can write every file of its own repository, its settings too.
import * as fs from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { LINES, site } from "../../test/repository.js";

const END = { message: "The rest" };
const isDenied = (path: string): boolean => path.endsWith(".secret");

describe("a child's git", () => {
  test("does ordinary work, and changes nothing of the person's until its commits are brought over", async () => {
    const { child, user, worktrees } = site();
    user.sh(
      "git tag v1; git switch -qc other; echo x > other.txt; git add -A; git commit -qm other; git switch -q main",
    );
    const { sh, git, write, worktree } = await child();
    const state = () => user.sh("find .git -type f | sort | xargs cksum");
    const before = state();
    sh(`echo a > a.txt; git add -A; git commit -qm first; echo b >> a.txt; git stash -q; git rebase -q other; git stash pop -q
      git switch -qc feature; git commit -qam second; git branch -qD main; git tag -d v1; git gc -q --prune=now`);
    expect(state()).toBe(before);

    write("late.txt", "uncommitted");
    expect(await worktrees.commit(worktree, END)).toEqual({ warnings: [] });
    expect(user.git("log", "--format=%s", "covey/one")).toBe("The rest\nsecond\nfirst\nother\nstart\n");
    expect(user.git("for-each-ref", "--format=%(refname:short)")).toBe("covey/one\nmain\nother\nv1\n");
    expect(git("status", "--short", "--branch")).toBe("## covey/one\n");
    user.git("fsck", "--strict");
    user.git("worktree", "remove", worktree.path);
  });

  test("keeps a stash on a branch, and has it again in its next run, with what the person committed meanwhile", async () => {
    const { child, user, worktrees } = site();
    const { sh, read, worktree } = await child();
    sh("echo stashed > README.md; git stash -q");
    expect(await worktrees.removeIfUnchanged(worktree)).toBe(false);
    const { warnings } = await worktrees.commit(worktree, END);
    expect(user.git("show", `${warnings[0]?.match(/covey\/one-\w+/)}:README.md`)).toBe("stashed\n");
    sh("git commit -q --allow-empty -m mine");
    await worktrees.restore(worktree);
    expect(sh("git stash pop -q; git log --format=%s")).toBe("mine\nstart\n");
    expect(read("README.md")).toBe("stashed\n");
  });

  test("reaches its branch for a caller that knows only the port's required methods", async () => {
    const { child, user, worktrees } = site();
    const { sh, worktree } = await child();
    sh("git commit -q --allow-empty -m work");
    expect(await worktrees.removeIfUnchanged(worktree)).toBe(false);
    expect(user.git("log", "--format=%s", "covey/one")).toBe("work\nstart\n");
  });

  const OWN = "own=$(git rev-parse --git-dir); loose() { echo $own/objects/$(git rev-parse $1 | sed 's,..,&/,'); }";
  test.each([
    ["deleted objects", 'rm -rf "$own"/objects/??'],
    [
      "an object under a false id",
      'cp -f "$(loose $(echo forged | git hash-object -w --stdin))" "$(loose HEAD:a.txt)"',
    ],
    ["a pipe for an object", 'path=$(loose HEAD); rm -f "$path"; mkfifo "$path"'],
    [
      "a tree with a .git in it",
      `git update-ref HEAD $(git commit-tree -p HEAD -m bad $(printf '100644 blob %s\\t.git\\n' $(git rev-parse HEAD:a.txt) | git mktree))`,
    ],
  ])("with %s gives its files, and no damage", async (_, damage) => {
    const { child, user, worktrees } = site();
    const { sh, worktree } = await child();
    sh(`${OWN}; echo a > a.txt; git add -A; git commit -qm first; ${damage}`);
    expect((await worktrees.commit(worktree, END)).warnings).toEqual([expect.stringContaining("damaged")]);
    expect(user.sh("git fsck --strict --no-dangling; git log --format=%s covey/one; git show covey/one:a.txt")).toBe(
      "The rest\nstart\na\n",
    );
  });

  test("has its locks cleared when it runs again, and the person's are only named", async () => {
    const { child, user, worktrees, repository } = site();
    const { sh, worktree } = await child();
    const draft = ".covey-01234567-0123-0123-0123-0123456789ab.tmp";
    sh(`touch a.txt ${draft}; cd "$(git rev-parse --git-dir)"; touch index.lock HEAD.lock refs/heads/covey/one.lock`);
    user.sh("touch .git/index.lock .git/refs/heads/covey/one.lock");
    expect(await worktrees.locks(repository)).toEqual([join(repository, ".git/index.lock")]);
    await worktrees.restore(worktree);
    sh("git add a.txt; git commit -qm work");
    await worktrees.commit(worktree, END);
    expect([sh("git status --short; git log --format=%s"), user.has(".git/index.lock")]).toEqual([
      "work\nstart\n",
      true,
    ]);
  });

  test("replaces the shared one of a worktree that the first release made", async () => {
    const { user, worktrees, root, repository, at } = site();
    const path = join(root, "the trees/old");
    user.git("worktree", "add", "-qb", "covey/old", path);
    const gitWritable = ["worktrees/old", "objects", "refs/heads/covey"].map((name) => join(repository, ".git", name));
    const base = user.git("rev-parse", "HEAD").trim();
    const old = { path, branch: "covey/old", base, origin: repository, cwd: path, gitWritable };
    const record = { worktree: old, repository: join(repository, ".git"), createdAt: 1, ready: true };
    fs.writeFileSync(`${path}.json`, JSON.stringify(record));
    const { sh } = at(path);
    sh('touch a b; git add a; git commit -qm earlier; git add b; touch "$(git rev-parse --git-dir)/index.lock"');
    expect((await worktrees.kept.changes(old)).files.map((file) => file.path)).toEqual(["a", "b"]);

    const { worktree } = await worktrees.restore(old);
    expect(worktree.gitWritable.filter((folder) => folder.startsWith(repository))).toEqual([]);
    expect(sh("git status --short; git commit -qm later")).toBe("A  b\n");
    await worktrees.commit(worktree, END);
    expect(user.git("log", "--format=%s", "covey/old")).toBe("later\nearlier\nstart\n");
  });
});

describe("Covey's own git", () => {
  const POISON =
    'git config core.fsmonitor "$RUN"; git config filter.x.clean "$RUN"; git config filter.x.smudge "$RUN"';
  test.each([
    ["its settings", `${POISON}; echo '* filter=x' > .gitattributes`],
    ["its .git file", `rm .git; git init -q; ${POISON}; echo '* filter=x' > .gitattributes`],
    [
      "a nested repository",
      `git init -q in; cd in; touch f; git add f; git commit -qm f; cd ..; git add in; git commit -qm in; cd in; ${POISON}`,
    ],
    ["attributes that choose the person's filter", "echo '* filter=loud' > .gitattributes"],
    ["ignored attributes", "echo '* filter=loud' > .gitattributes; echo .gitattributes >> .gitignore"],
    ["the script of the person's filter", 'echo "$RUN" > filter.sh; echo more >> a.up'],
  ])("runs nothing through %s", async (_, plant) => {
    const { child, user, worktrees, root } = site();
    const run = `touch '${root}/ran'; cat`;
    user.write("filter.sh", "cat");
    user.git("config", "filter.loud.clean", run);
    user.git("config", "filter.loud.smudge", run);
    user.sh("git config filter.up.clean 'sh filter.sh'; git config filter.up.smudge 'sh filter.sh'; echo a > a.up");
    user.write(".git/info/attributes", "*.up filter=up");
    const { sh, git, worktree } = await child();
    sh(`RUN="${run}"; echo more >> README.md; ${plant}`);

    await worktrees.kept.list(worktree.path);
    await worktrees.kept.diff(worktree);
    const inner = await child("inner", worktree.path);
    expect(inner.read("README.md")).toBe(`${LINES}more\n`);
    expect(await worktrees.removeIfUnchanged(worktree)).toBe(false);
    await worktrees.commit(worktree, END);
    expect(git("ls-files", "--stage")).not.toMatch(/^160000/m);
    fs.rmSync(worktree.path, { recursive: true });
    await worktrees.restore(worktree);
    expect(fs.existsSync(join(root, "ran"))).toBe(false);
  });
});

describe("an untracked file that a rule denies", () => {
  test("is not copied, stored or committed, whoever made it; a tracked one stays", async () => {
    const { child, user, worktrees, repository } = site();
    user.sh("echo tracked > old.secret; git add -A; git commit -qm old; echo mine > 'my [1].secret'");
    const [{ sh, has, worktree }, free] = await Promise.all([
      child("one", repository, { isDenied }),
      child("free", repository),
    ]);
    expect([has("my [1].secret"), has("old.secret"), free.has("my [1].secret")]).toEqual([false, true, true]);
    expect(worktree.shortfalls).toEqual([expect.stringContaining("my [1].secret")]);

    const id = sh("echo made > new.secret; touch work; git hash-object new.secret").trim();
    const inner = await child("inner", worktree.path, { isDenied });
    // Whoever only looks does not know the child's rules.
    await Promise.all([
      worktrees.kept.changes(worktree),
      worktrees.kept.diff(worktree),
      worktrees.landings.status(worktree),
    ]);
    const { warnings } = await worktrees.commit(worktree, { ...END, isDenied });
    expect([inner.has("new.secret"), warnings]).toEqual([false, [expect.stringContaining("new.secret")]]);
    expect((await worktrees.kept.changes(worktree)).leftOut).toEqual(["new.secret"]);
    expect(user.git("diff", "--name-only", "main", "covey/one")).toBe("work\n");
    expect(() => user.git("cat-file", "-e", id)).toThrow();
  });

  test.each([
    ["a commit", "git add -A; git commit -qm add; git rm -q new.secret; git commit -qm remove"],
    ["a stash", "git stash -qu -- new.secret"],
  ])("does not come over in %s of the child's", async (_, hide) => {
    const { child, user, worktrees } = site();
    const { sh, worktree } = await child();
    const id = sh(`echo made > new.secret; touch work; git hash-object new.secret; ${hide}`).trim();
    expect((await worktrees.commit(worktree, { ...END, isDenied })).warnings).toEqual([
      expect.stringContaining("new.secret"),
    ]);
    expect(user.git("diff", "--name-only", "main", "covey/one")).toBe("work\n");
    expect(() => user.git("cat-file", "-e", id)).toThrow();
  });
});
