import * as fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { contentsOf, site } from "../../test/repository.js";
import { findCheckout } from "./checkout.js";
import { MAX_WORKERS } from "./concurrency.js";
import { writeInParallel } from "./parallel-checkout.js";

/** Enough files for three parts, which share folders. */
function large(script = "") {
  const place = site({ env: (repository) => ({ GIT_TRACE: join(repository, "../trace") }) });
  const { user, root, repository, shell, at } = place;
  for (let n = 0; n < 1300; n++) user.write(`src/folder-${n % 7}/deep/${n}.${n % 100 ? "txt" : "rot"}`, `file\n${n}\n`);
  user.sh(`${script}
    git add -A; git commit -qm many`);
  const [files, index] = [join(root, "files"), join(root, "index")];
  fs.mkdirSync(files);
  return {
    ...place,
    files,
    write: async () =>
      writeInParallel(
        await findCheckout(shell, repository),
        { root: files, index },
        user.git("rev-parse", "@").trim(),
        3,
      ),
    git: (script: string) =>
      at(files).sh(`export GIT_DIR='${repository}/.git' GIT_WORK_TREE=. GIT_INDEX_FILE='${index}'; ${script}`),
    plain() {
      user.git("worktree", "add", "-q", "--detach", "../plain");
      return filesIn(join(root, "plain"));
    },
  };
}

const filesIn = (folder: string) => contentsOf(folder).filter(([name]) => name !== ".git");

test("the files and the index are those that one git would write", async () => {
  const { write, files, plain, git, user } = large(`
    git config filter.rot.clean 'tr a-z n-za-m'; git config filter.rot.smudge 'tr a-z n-za-m'; git config index.version 4
    echo '*.rot filter=rot' > .gitattributes
    echo '*.txt eol=crlf' > src/folder-2/.gitattributes
    ln -s ../README.md src/link; ln -s folder-1 src/folder-1-link; chmod +x src/folder-3/deep/3.txt
    echo odd > 'src/é "*\\
'; echo dash > ./-a
    mkdir src/module; git update-index --add --cacheinfo 160000,$(git rev-parse @),src/module`);
  expect(await write()).toBe(true);
  expect(filesIn(files)).toEqual(plain());
  expect(git("cat src/folder-2/deep/2.txt src/folder-0/deep/0.rot; readlink src/link")).toBe(
    "file\r\n2\r\nfile\n0\n../README.md\n",
  );
  // `diff-files` goes by the times in the index, and `fsck` checks its checksum.
  expect(git("git diff-files --name-only; git fsck --no-dangling; git write-tree")).toBe(
    user.git("rev-parse", "@^{tree}"),
  );
});

test("attributes are read as committed, though a filter would make their file say something else", async () => {
  const { write, files, plain } = large(`
    git config filter.rot.smudge 'tr a-z n-za-m'
    echo 'src/.gitattributes filter=rot' > .gitattributes; echo '*.txt eol=crlf' > src/.gitattributes`);
  expect(await write()).toBe(true);
  expect(filesIn(files)).toEqual(plain());
  expect(fs.readFileSync(join(files, "src/folder-6/deep/6.txt"), "utf8")).toBe("file\r\n6\r\n");
});

test("if a part fails, no symlink is made, and the index tells git what is left to write", async () => {
  const { write, files, plain, git, at } = large("ln -s README.md link");
  at(files).write("src/folder-6/deep/6.txt", "in the way");
  expect(await write()).toBe(false);
  expect(at(files).has("link")).toBe(false);
  expect(git("git diff-files --name-only -- src/folder-0 link")).toBe("link\n");
  git("git read-tree --reset -u HEAD");
  expect(filesIn(files)).toEqual(plain());
});

test("a large worktree is written so where there are cores for it, unless the person has chosen git's workers", async () => {
  const { child, user } = large();
  const parts = (): number => user.read("../trace").match(/ checkout-index /g)?.length ?? 0;
  await child("one");
  const first = parts();
  expect(first > 1).toBe(MAX_WORKERS > 1);
  user.git("config", "checkout.workers", "1");
  await child("two");
  expect(parts()).toBe(first);
});

test.runIf(process.platform === "linux")("a large worktree has a file whose name is not UTF-8", async () => {
  const { child, worktrees } = large("echo odd > $(printf 'caf\\351')");
  const { sh, worktree } = await child("one", undefined, { pool: "session" });
  expect(sh("cat caf*; git status --short; git ls-files | wc -l")).toBe("odd\n1303\n");
  expect(await worktrees.removeIfUnchanged(worktree)).toBe(true);
});

test("a required filter that fails is named, and leaves no worktree", async () => {
  const { child, user, worktrees } = large("echo '*.rot filter=broken' > .gitattributes");
  user.sh(
    "git config filter.broken.clean cat; git config filter.broken.smudge false; git config filter.broken.required true",
  );
  await expect(child()).rejects.toThrow(/smudge filter broken failed/);
  expect(await worktrees.kept.list()).toEqual([]);
});
