import { spawn } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Worktree, WorktreeOptions } from "@covey/contracts";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { contentsOf, LINES, site } from "../../test/repository.js";
import { AbridgedIndex } from "./abridged-index.js";

const ITEM = { pool: "session", willCommit: true, recycles: true } satisfies WorktreeOptions;

function batch(options?: Parameters<typeof site>[0]) {
  const place = site(options);
  const { user, worktrees, child, repository, root } = place;
  for (const name of ["idle/file.txt", "src/a.txt", "src/b.txt", "lib/c.txt", "lib/deep/d.txt"]) user.write(name, name);
  user.write(".gitignore", "*.log\nbuild/\nnode_modules\n");
  user.write("node_modules/pkg/index.js", "installed");
  user.sh("git add -A; git commit -qm more");
  async function end(worktree: Worktree, options: WorktreeOptions = ITEM) {
    if (await worktrees.removeIfUnchanged(worktree, options)) return [];
    return (await worktrees.commit(worktree, { ...options, message: "Work" })).warnings;
  }
  const item = (id: string, options: WorktreeOptions = ITEM) => child(id, repository, options);
  return { ...place, item, end, spares: join(root, "the trees/.spares") };
}

/** Tells a folder from one that is made after it is deleted, which may get its inode. */
function identityOf({ path }: Pick<Worktree, "path">, folder = "idle"): string {
  const { ino, birthtimeNs } = fs.statSync(join(path, folder), { bigint: true });
  return `${ino} ${birthtimeNs}`;
}

const MESS = `
  echo changed > src/a.txt; rm src/b.txt; mkdir src/b.txt; echo new > src/b.txt/new; chmod 600 README.md; chmod 700 . lib
  ln lib/c.txt ../outside; mkfifo src/pipe; mkdir -p empty/inner build; echo out > build/out; echo log > src/run.log
  mkdir node_modules/.cache; echo cached > node_modules/.cache/x; mv lib/deep node_modules/moved`;

describe("a folder that is used again", () => {
  test("is as good as new, whatever the last child did", async () => {
    const { item, end, user } = batch();
    const first = await item("first");
    const identity = identityOf(first.worktree);
    first.sh(`git commit -q --allow-empty -m own; ${MESS}`);
    expect(await end(first.worktree)).toEqual([]);
    user.write("lib/later.txt", "the person's");

    const second = await item("second", { pool: ITEM.pool });
    const fresh = await item("fresh", {});
    expect(identityOf(second.worktree)).toBe(identity);
    expect(contentsOf(second.worktree.path)).toEqual(contentsOf(fresh.worktree.path));
    expect(fs.statSync(second.worktree.path).mode).toBe(fs.statSync(fresh.worktree.path).mode);
    expect([second.git("status", "--short"), second.git("log", "--format=%s")]).toEqual([
      "",
      fresh.git("log", "--format=%s"),
    ]);
  });

  test("also after a deletion that leaves folders empty has landed", async () => {
    const { item, end, user } = batch();
    user.write("lib/a/b/c/only.txt", "only");
    user.sh("git add -A; git commit -qm deep");
    const first = await item("first");
    first.sh("rm lib/a/b/c/only.txt");
    await end(first.worktree);
    user.sh("git rm -q lib/a/b/c/only.txt");
    const second = await item("second", { pool: ITEM.pool });
    expect(fs.readdirSync(join(second.worktree.path, "lib")).sort()).toEqual(["c.txt", "deep"]);
  });

  test("also after edits that keep a file's size and time, or that only swap folders", async () => {
    const { item, end, user, worktrees } = batch();
    for (const name of ["one", "two"]) user.write(`${name}/in/deep/same.txt`, name);
    user.sh("git add -A; git commit -qm twins; git config core.trustctime false");
    const first = await item("first");
    const [identity, before] = [identityOf(first.worktree), contentsOf(first.worktree.path)];
    first.sh("mv one spare; mv two one; mv spare two");
    first.sh("touch -r src/a.txt ../time; printf SRC/A.TXT > src/a.txt; touch -r ../time src/a.txt");
    await end(first.worktree);
    const paths = (await worktrees.kept.tally(first.worktree)).map(({ path }) => path);
    expect(paths).toEqual(["one/in/deep/same.txt", "src/a.txt", "two/in/deep/same.txt"]);
    const { worktree, git } = await item("second");
    expect([identityOf(worktree), contentsOf(worktree.path), git("diff-files")]).toEqual([identity, before, ""]);
  });

  test("also after its child stopped tracking a file, which is set aside with its ignored ones", async () => {
    const { item, end } = batch();
    const first = await item("first");
    const [identity, before] = [identityOf(first.worktree), contentsOf(first.worktree.path)];
    first.sh("echo deep >> .gitignore; git rm -qr --cached lib/deep; git commit -qam untrack");
    await end(first.worktree);
    const { worktree } = await item("second");
    expect([identityOf(worktree), contentsOf(worktree.path)]).toEqual([identity, before]);
  });

  test("also if git leaves an index that cannot be made whole again", async () => {
    const { item, end, user } = batch();
    user.sh("git config filter.up.clean 'tr A-Z a-z'; git config filter.up.smudge 'tr a-z A-Z'");
    user.write(".gitattributes", "file.txt filter=up\n");
    const first = await item("first");
    const before = contentsOf(first.worktree.path);
    first.write("src/a.txt", "work");
    await end(first.worktree);
    const complete = vi.spyOn(AbridgedIndex.prototype, "complete").mockReturnValue(false);
    onTestFinished(() => complete.mockRestore());
    const { worktree, git, read } = await item("second");
    expect([contentsOf(worktree.path), git("status", "--short")]).toEqual([before, ""]);
    expect(read("idle/file.txt")).toBe("IDLE/FILE.TXT");
  });

  test("also where `find` is not GNU's", async () => {
    const { item, end, at, root } = batch({ env: (folder) => ({ PATH: `${folder}/../bin:${process.env.PATH}` }) });
    at(root).sh("mkdir bin; printf '#!/bin/sh\\nexit 1' > bin/find; chmod +x bin/find");
    const first = await item("first");
    const [identity, before] = [identityOf(first.worktree), contentsOf(first.worktree.path)];
    first.sh(MESS);
    await end(first.worktree);
    const { worktree } = await item("second");
    expect([identityOf(worktree), contentsOf(worktree.path)]).toEqual([identity, before]);
  });

  test("has the last item's copies of packages, but for those that it or the person touched", async () => {
    const { item, end, user } = batch();
    const names = ["kept", "patched", "updated", "@a/swapped", "@b/swapped"].map((name) => `node_modules/${name}/x.js`);
    for (const name of names) user.write(name, name);
    // Packages that were installed just now are always copied anew.
    await sleep(2050);
    const options = { ...ITEM, hasSetup: true };
    const first = await item("first", options);
    const kept = (worktree: Worktree): string => identityOf(worktree, "node_modules/kept");
    const [identity, before] = [kept(first.worktree), contentsOf(first.worktree.path)];
    first.sh("cd node_modules; echo x > patched/x.js; mv @a @c; mv @b @a; mv @c @b");
    user.write("node_modules/updated/x.js", "newer");
    await end(first.worktree, options);
    const { worktree, read, write } = await item("second", options);
    expect([kept(worktree), read("node_modules/updated/x.js")]).toEqual([identity, "newer"]);
    write("node_modules/updated/x.js", "node_modules/updated/x.js");
    expect(contentsOf(worktree.path)).toEqual(before);
  });

  test.each([
    ["nobody touched them", "", ".", true],
    ["the child added to them", "mkdir node_modules/@a/own", ".", false],
    ["the child led one elsewhere", "ln -sfn /tmp node_modules/p1", ".", false],
    ["the child changed a script", "echo bad > node_modules/.bin/where", ".", false],
    ["the child swapped the folders above", "mv src aside; mv lib src; mv aside lib", "src", false],
    ["the next item is denied one", "", "lib", false],
  ])("has the last item's links to packages, if they are as good as new: %s", async (_, script, above, isKept) => {
    const { item, end, user, shell } = batch();
    // Packages are linked only where there is a sandbox. No command runs in it here.
    vi.spyOn(shell, "sandboxStatus").mockResolvedValue({ kind: "bubblewrap" });
    for (const folder of [".", "src", "lib"])
      user.sh(`mkdir -p ${folder}/node_modules; cd ${folder}/node_modules; mkdir -p .bin @a/b $(seq -f p%g 25)`);
    user.sh('ln -s ../src node_modules/own; echo "$PWD/src" > node_modules/.bin/where');
    const first = await item("first");
    const identity = identityOf(first.worktree, `${above}/node_modules`);
    first.sh(`echo work > idle/file.txt; ${script}`);
    await end(first.worktree);

    const isDenied = (path: string): boolean => path.endsWith("lib/node_modules/p2");
    const [second, fresh] = [await item("second", { ...ITEM, isDenied }), await item("fresh", { isDenied })];
    expect(identityOf(second.worktree, `${above}/node_modules`) === identity).toBe(isKept);
    const look = "find . -path ./.git -prune -o -exec ls -dF {} + | sort; find . -type l | sort | xargs readlink";
    expect(second.sh(look)).toBe(fresh.sh(look));
    expect(second.read("node_modules/.bin/where")).toBe(`${second.worktree.path}/src\n`);
  });

  test("comes from any child that changed nothing, and shows the next one's edit of the same size", async () => {
    const { item, end, worktrees } = batch();
    const options = { ...ITEM, recycles: false };
    const first = await item("first", options);
    const identity = identityOf(first.worktree);
    await end(first.worktree, options);
    const { worktree, write, has } = await item("second", options);
    write("src/a.txt", "SRC/A.TXT");
    await end(worktree, options);
    expect([identityOf(worktree), has("README.md")]).toEqual([identity, true]);
    expect(await worktrees.kept.tally(worktree)).toMatchObject([{ path: "src/a.txt", added: 1, removed: 1 }]);
  });

  test("is not one whose files were written under other attributes, or for another pool", async () => {
    const { item, end, user } = batch();
    const first = await item("first");
    const identity = identityOf(first.worktree);
    await end(first.worktree);
    expect(identityOf((await item("stranger", { pool: "other" })).worktree)).not.toBe(identity);
    user.write(".gitattributes", "* text eol=crlf\n");
    expect((await item("second", { pool: ITEM.pool })).read("README.md")).toBe(LINES.replaceAll("\n", "\r\n"));
  });

  test("is deleted with its pool, as is one of a killed process", async () => {
    const { item, end, worktrees, spares, at } = batch();
    await end((await item("first")).worktree);
    const [own = ""] = fs.readdirSync(spares);
    at(spares).write(`${own.replace(`-${process.pid}-`, "-99999999-")}/files/x`, "");
    await worktrees.closePool(ITEM.pool);
    await expect.poll(() => fs.existsSync(spares), { timeout: 20_000 }).toBe(false);
  });
});

describe("a worktree keeps its folder", () => {
  test.each([
    ["a nested repository", "git init -q other; touch other/x"],
    ["a repository in a tracked folder", "git init -q src"],
    ["a stash", "echo x > src/b.txt; git stash -q"],
    ["a denied file", "echo x > secret"],
  ])("if it holds %s", async (_, script) => {
    const { item, end } = batch();
    const options = { ...ITEM, isDenied: (path: string) => path.endsWith("/secret") };
    const { worktree, sh, read } = await item("first", options);
    sh(`${script}; echo work > src/a.txt; echo log > run.log`);
    await end(worktree, options);
    expect([read("src/a.txt"), read("run.log")]).toEqual(["work\n", "log\n"]);
  });

  test("if the clock was set meanwhile, since change times then prove nothing", async () => {
    const { item, end } = batch();
    const { worktree, write, read } = await item("first");
    write("src/a.txt", "work");
    const now = vi.spyOn(Date, "now").mockReturnValue(Date.now() - 3_600_000);
    await end(worktree).finally(() => now.mockRestore());
    expect(read("src/a.txt")).toBe("work");
  });

  test.each(["works in it", "has a file open there"])("if a process still %s", async (how) => {
    const { item, end } = batch();
    const { worktree, write, read } = await item("first");
    write("src/a.txt", "work");
    const file = fs.openSync(join(worktree.path, "README.md"), "r");
    const place = how === "works in it" ? { cwd: join(worktree.path, "src") } : { stdio: [file] };
    const leftover = spawn("sleep", ["60"], place);
    fs.closeSync(file);
    onTestFinished(() => void leftover.kill());
    await end(worktree);
    expect(read("src/a.txt")).toBe("work");
  });
});

describe("a worktree that has handed on its folder", () => {
  const WORK = "echo work > src/a.txt; mkdir build; echo out > build/out; echo log > src/run.log";
  const CHANGES = { files: [{ change: "modified", path: "src/a.txt" }], leftOut: ["build/", "src/run.log"] };

  test("has all its work for another process, and gets it back for its child's next run", async () => {
    const { item, end, open, user } = batch();
    const { worktree, sh, has, read, git } = await item("first");
    sh(WORK);
    await end(worktree);
    expect([has("."), user.git("worktree", "list")]).toEqual([false, expect.not.stringContaining("first")]);

    const later = open();
    user.git("branch", "-D", "covey/first");
    expect(await later.kept.changes(worktree)).toEqual(CHANGES);
    expect(await later.removeIfUnchanged(worktree)).toBe(false);
    expect((await later.restore(worktree)).from).toBe("present");
    const names = ["src/a.txt", "build/out", "src/run.log", "node_modules/pkg/index.js"];
    expect([...names.map(read), git("status", "--short")]).toEqual(["work\n", "out\n", "log\n", "installed", ""]);
    expect(await later.kept.changes(worktree)).toEqual(CHANGES);
  });

  test("is not taken for unchanged if its child wrote only ignored files", async () => {
    const { item, end, worktrees } = batch();
    const { worktree, write } = await item("first");
    write("report.log", "findings");
    await end(worktree);
    expect(await worktrees.removeIfUnchanged(worktree)).toBe(false);
  });

  test("loses nothing to a kill on the way, even if something then writes to its path", async () => {
    const { item, end, open, at } = batch();
    const { worktree, sh, read, write } = await item("first");
    sh(WORK);
    await end(worktree, { ...ITEM, recycles: false });
    at(`${worktree.path}.git`).sh("mv ../first parked; mkdir left-out; mv parked/build left-out");
    write("stray", "");
    const later = open();
    await later.restore(worktree);
    expect([read("build/out"), await later.kept.changes(worktree)]).toEqual(["out\n", CHANGES]);
  });
});

test("a worktree that was made again is known to be unchanged, though a crash lost its new base", async () => {
  const { item, worktrees, user } = batch();
  const { worktree: old } = await item("one", {});
  await worktrees.removeIfUnchanged(old);
  user.write("src/a.txt", "new");
  expect((await worktrees.restore(old)).worktree.base).not.toBe(old.base);
  expect(await worktrees.removeIfUnchanged((await worktrees.restore(old)).worktree)).toBe(true);
});
