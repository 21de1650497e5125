import * as fs from "node:fs";
import { join } from "node:path";
import { worktreesConformance } from "@covey/testing";
import { describe, expect, test, vi } from "vitest";
import { contentsOf, LINES, site } from "../../test/repository.js";
import { createFiles } from "../files/files.js";
import { isBtrfs } from "./clone.js";

describe("the port", () => {
  const checks = worktreesConformance(() => {
    const { worktrees, repository, root } = site();
    return { worktrees, repository, files: createFiles(), outside: root };
  });
  for (const { name, run } of checks) test(name, run);
});

describe("making one", () => {
  test("leaves the user's index, stash and branch alone and runs no hook, even from within a hook", async () => {
    const { user, child, repository, worktrees } = site({
      env: (folder) => ({ GIT_DIR: join(folder, ".git"), GIT_INDEX_FILE: join(folder, ".git/index") }),
    });
    user.write("README.md", "stashed");
    user.git("stash");
    user.write("README.md", "staged");
    user.git("add", "-A");
    user.write("README.md", "unstaged");
    user.git("config", "commit.gpgSign", "true");
    for (const hook of ["post-checkout", "reference-transaction", "post-index-change"])
      fs.writeFileSync(join(repository, ".git/hooks", hook), `#!/bin/sh\ntouch "${repository}/ran"\n`, { mode: 0o755 });
    const state = () =>
      ["index", "HEAD", "config", "refs/stash", "refs/heads/main"].map((name) => user.read(`.git/${name}`));
    const before = state();

    const { read, worktree } = await child();
    expect(read("README.md")).toBe("unstaged");
    expect(await worktrees.removeIfUnchanged(worktree)).toBe(true);
    expect(state()).toEqual(before);
    expect(user.has("ran")).toBe(false);
  });

  test("works with no commit yet", async () => {
    const { child, user, worktrees } = site({ commits: false });
    const { read, worktree } = await child();
    expect(read("README.md")).toBe(LINES);
    expect(await worktrees.removeIfUnchanged(worktree)).toBe(true);
    expect(user.git("for-each-ref")).toBe("");
  });

  test("works on a detached head, from an ignored subfolder, and from inside another worktree", async () => {
    const { child, user, repository } = site();
    user.git("checkout", "-q", "--detach");
    user.write("build/out.js", "");
    const outer = await child("outer", join(repository, "build"));
    expect(outer.worktree.base).toBe(user.git("rev-parse", "HEAD").trim());
    expect(fs.readdirSync(outer.worktree.cwd)).toEqual([]);
    outer.write("outer.txt", "of the outer one");
    const inner = await child("inner", outer.worktree.path);
    expect([inner.read("outer.txt"), inner.worktree.origin]).toEqual(["of the outer one", outer.worktree.path]);
  });

  test("a sparse checkout's missing files are not taken for deleted", async () => {
    const { child, user, worktrees } = site();
    for (const name of ["in/a.txt", "out/b.txt"]) user.write(name, name);
    user.git("add", "-A");
    user.git("commit", "-qm", "more");
    user.git("sparse-checkout", "set", "in");
    const { has, worktree } = await child();
    expect([has("in/a.txt"), has("out/b.txt")]).toEqual([true, false]);
    expect(await worktrees.removeIfUnchanged(worktree)).toBe(true);
  });

  test.each(["works", "fails"])(
    "many that wait get the same files and leave nothing, if their pack %s",
    async (how) => {
      const { user, worktrees, repository, root, shell, at } = site();
      user.sh("git config filter.rot.clean 'tr a-z n-za-m'; git config filter.rot.smudge 'tr a-z n-za-m'");
      user.sh("echo '*.rot filter=rot' > .gitattributes; echo word > a.rot; ln -s a.rot link");
      for (let n = 0; n < 150; n++) user.write(`${"long".repeat(60)}/${"name".repeat(60)}${n}`, `file ${n}`);
      user.sh("git add -A; git commit -qm more; git gc -q; echo uncommitted > README.md");
      // The first few would not wait for the pack, and here they are all quicker than it.
      const run = shell.run;
      let packing: Promise<unknown> | undefined;
      let readers = 0;
      vi.spyOn(shell, "run").mockImplementation(async (command) => {
        const line = String(command.command);
        if (line.includes("pack-objects")) {
          const packed = run(how === "fails" ? { ...command, command: ["false"] } : command);
          packing = packed;
          return packed;
        }
        if (line.includes("read-tree")) await packing;
        if (line.includes("read-tree") && line.includes(".spares")) readers++;
        return run(command);
      });
      const make = (n: number) => worktrees.create(`c${n}`, repository, undefined, { pool: "session" });
      const all = await Promise.all(Array.from({ length: 12 }, (_, n) => make(n)));
      if (!isBtrfs(root)) expect(readers > 0).toBe(how === "works");
      await expect.poll(() => fs.existsSync(join(root, "the trees/.spares"))).toBe(false);
      const files = (path: string) => contentsOf(path).filter(([name]) => !/^\.git(\/|$)/.test(name));
      for (const { path } of all)
        expect([files(path), at(path).git("status", "--short")]).toEqual([files(repository), ""]);
    },
  );

  test("a lock on packed-refs that was left long ago is named at once, and stays", async () => {
    const { user, child, worktrees, shell } = site();
    const { worktree } = await child();
    user.sh("touch -t 200101010000 .git/packed-refs.lock");
    const run = vi.spyOn(shell, "run");
    await expect(worktrees.kept.remove(worktree)).rejects.toThrow(/packed-refs.lock/);
    expect(run.mock.lastCall?.[0].command).toContain("core.packedRefsTimeout=0");
    user.remove(".git/packed-refs.lock");
    await worktrees.kept.remove(worktree);
    expect([user.git("branch", "--list", "covey/*"), await worktrees.kept.list()]).toEqual(["", []]);
  });

  test("20 come and go at once, through two instances that share no lock", async () => {
    const { open, repository, user } = site();
    user.write("new.txt", "untracked");
    const lives = [open(), open()].flatMap((worktrees, side) =>
      Array.from({ length: 10 }, async (_, index) => {
        const worktree = await worktrees.create(`w${side}-${index}`, repository);
        return [fs.readFileSync(join(worktree.path, "new.txt"), "utf8"), await worktrees.removeIfUnchanged(worktree)];
      }),
    );
    expect(await Promise.all(lives)).toEqual(Array(20).fill(["untracked", true]));
    expect(user.git("branch")).toBe("* main\n");
  });

  test("never takes over a branch that it did not make", async () => {
    const { child, user } = site();
    user.git("branch", "covey/one");
    await expect(child()).rejects.toThrow(/there already/);
    expect(user.git("branch")).toContain("covey/one");
  });

  test.each([
    ["a branch named covey", ["branch", "covey"], /git branch -m covey/],
    ["a bare repository", ["config", "core.bare", "true"], /bare repository.*in a checkout/],
  ])("says what to do about %s", async (_, command, advice) => {
    const { child, user } = site();
    user.git(...command);
    await expect(child()).rejects.toThrow(advice);
  });

  test("tells of a repository that it lacks, even an ignored one", async () => {
    const { child, user } = site();
    user.sh("printf 'inner/\\nbuild/\\n' > .gitignore; git init -q inner; mkdir build; touch inner/f build/f");
    expect((await child()).worktree.shortfalls).toEqual([expect.stringContaining("lacks inner/, since")]);
  });

  test.each(["echo file > lib", "ln -s lib lib"])("keeps `%s` in place of a submodule's parent", async (script) => {
    const { child, user, worktrees } = site();
    user.sh("git update-index --add --cacheinfo 160000,$(git rev-parse HEAD),lib/module; mkdir -p lib/module");
    const { worktree, sh } = await child();
    sh(`rm -r lib; ${script}`);
    expect((await worktrees.kept.changes(worktree)).files).toContainEqual({ change: "added", path: "lib" });
  });

  test("leaves nothing behind when the checkout fails", async () => {
    const { child, user, worktrees } = site();
    user.write(".gitattributes", "*.md filter=broken\n");
    for (const [key, value] of Object.entries({ clean: "cat", smudge: "false", required: "true" }))
      user.git("config", `filter.broken.${key}`, value);
    await expect(child()).rejects.toThrow(/git read-tree failed/);
    expect([await worktrees.kept.list(), user.git("branch")]).toEqual([[], "* main\n"]);
  });
});

describe("proof that nothing changed", () => {
  type Child = Awaited<ReturnType<ReturnType<typeof site>["child"]>>;
  const work: Record<string, (child: Child) => unknown> = {
    "an ignored file": ({ write }) => write("build/deep/out.js", "x"),
    "a commit": ({ git }) => git("commit", "--allow-empty", "-m", "work"),
    "a change of mode": ({ worktree }) => fs.chmodSync(join(worktree.path, "README.md"), 0o755),
    "a commit off its branch": ({ git }) => [
      git("checkout", "--detach"),
      git("commit", "--allow-empty", "-m", "work"),
      git("checkout", "covey/one"),
    ],
    "work that is only staged": ({ git, write }) => [
      write("README.md", "x"),
      git("add", "-A"),
      write("README.md", LINES),
    ],
    "an edit that its own index hides": ({ git, write }) => [
      git("update-index", "--assume-unchanged", "README.md"),
      write("README.md", "x"),
    ],
  };
  test.each(Object.entries(work))("%s keeps it", async (_, change) => {
    const { child, worktrees } = site();
    const made = await child();
    change(made);
    expect(await worktrees.removeIfUnchanged(made.worktree)).toBe(false);
    expect(made.has("README.md")).toBe(true);
  });

  test("a file in a submodule's folder keeps it", async () => {
    const { child, user, worktrees } = site();
    user.git("update-index", "--add", "--cacheinfo", `160000,${user.git("rev-parse", "HEAD").trim()},lib`);
    user.write("lib/x", "");
    const [idle, busy] = await Promise.all([child("idle"), child("busy")]);
    busy.write("lib/new.txt", "x");
    expect(await worktrees.removeIfUnchanged(idle.worktree)).toBe(true);
    expect(await worktrees.kept.changes(busy.worktree)).toEqual({ files: [], leftOut: ["lib/"] });
    expect(await worktrees.removeIfUnchanged(busy.worktree)).toBe(false);
    busy.remove("lib");
    busy.write("lib", "a file in its place");
    expect(await worktrees.removeIfUnchanged(busy.worktree)).toBe(false);
  });

  test("an edit that was undone, and empty folders, do not", async () => {
    const { child, worktrees } = site();
    const { write, worktree } = await child();
    write("README.md", LINES);
    fs.mkdirSync(join(worktree.path, "empty/inner"), { recursive: true });
    expect(await worktrees.removeIfUnchanged(worktree)).toBe(true);
  });

  test("a git command that fails is an error, and removes nothing", async () => {
    const { child, worktrees } = site();
    const { has, worktree, write } = await child();
    write("../one.git/index", "damaged");
    await expect(worktrees.removeIfUnchanged(worktree)).rejects.toThrow(/git read-tree failed/);
    expect(has("README.md")).toBe(true);
  });
});

test("one that is gone is made again from its branch, or else from the parent's state", async () => {
  const { child, user, worktrees, root } = site();
  const { write, git, read, has, remove, worktree } = await child();
  write("work.txt", "committed");
  git("add", "-A");
  git("commit", "-qm", "work");
  remove(".");
  expect(await worktrees.removeIfUnchanged(worktree)).toBe(false);
  expect(await worktrees.restore(worktree)).toEqual({ worktree, from: "branch" });
  fs.rmSync(join(root, "the trees"), { recursive: true });
  expect(await worktrees.removeIfUnchanged(worktree)).toBe(false);
  expect(await worktrees.restore(worktree)).toEqual({ worktree, from: "branch" });
  expect(read("work.txt")).toBe("committed");

  await worktrees.commit(worktree, { message: "The rest" });
  remove(".");
  user.git("update-ref", "-d", "refs/heads/covey/one");
  user.write("later.txt", "");
  const restored = await worktrees.restore(worktree);
  expect([restored.from, has("later.txt"), has("work.txt")]).toEqual(["parent", true, false]);
  expect(await worktrees.removeIfUnchanged(restored.worktree)).toBe(true);
});

describe("applying", () => {
  test("brings the child's changes alone, committed or not, and merges them with the user's", async () => {
    const { child, user, worktrees, repository } = site();
    user.write("mine.txt", "before");
    user.write("old.txt", "old");
    const { write, git, remove, worktree } = await child();
    const bytes = Buffer.from([0, 255, 1, 254]);
    write("picture é.bin", bytes);
    git("add", "-A");
    git("commit", "-qm", "work");
    write("README.md", LINES.replace("one", "ONE  "));
    write("debug.log", "");
    remove("old.txt");
    user.write("mine.txt", "after");
    user.write("README.md", LINES.replace("three", "THREE"));
    const index = user.read(".git/index");

    const { files, conflicts, leftOut } = await worktrees.kept.apply(worktree, repository);
    expect(files.map(({ change, path }) => `${change} ${path}`)).toEqual([
      "modified README.md",
      "deleted old.txt",
      "added picture é.bin",
    ]);
    expect([conflicts, leftOut]).toEqual([[], ["debug.log"]]);
    expect(user.read("README.md")).toBe(LINES.replace("one", "ONE  ").replace("three", "THREE"));
    expect(fs.readFileSync(join(repository, "picture é.bin"))).toEqual(bytes);
    expect([user.read("mine.txt"), user.has("old.txt"), user.read(".git/index")]).toEqual(["after", false, index]);
    expect((await worktrees.kept.apply(worktree, repository)).files).toEqual([]);
  });

  test.each([
    ["the same line", "README.md", "README.md", "README.md"],
    ["a file that the user ignores", "local.env", "local.env", "local.env"],
    ["a file where the user has a folder", "thing", "thing/inside.txt", "thing"],
  ])("a conflict over %s changes nothing", async (_, theirs, ours, reported) => {
    const { child, user, worktrees, repository } = site();
    const { write, worktree } = await child();
    write(theirs, "the child's");
    write("harmless.txt", "x");
    user.write(ours, "the user's");
    user.write(".gitignore", "local.env\n");
    expect(await worktrees.kept.apply(worktree, repository)).toMatchObject({ files: [], conflicts: [reported] });
    expect([user.read(ours), user.has("harmless.txt")]).toEqual(["the user's", false]);
  });
});

test("one whose making was stopped gets no branch at a close, and later the parent's uncommitted files", async () => {
  const { user, worktrees, child, repository, at } = site();
  user.write("untracked.txt", "the parent's");
  const { worktree } = await child("one", repository, { signal: AbortSignal.abort() });
  await worktrees.commit(worktree, { message: "Work", unfinished: true });
  expect([user.git("branch"), await worktrees.kept.list()]).toEqual(["* main\n", []]);
  expect((await worktrees.restore(worktree)).from).toBe("parent");
  expect(at(worktree.path).read("untracked.txt")).toBe("the parent's");
});
