// Random work in a folder that is used again and again. What Covey finds from change times must be what git finds by going
// over every file, and the next child must get what a new folder has. `REUSE_RUNS=200` runs that many children.
import * as fs from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { contentsOf, site } from "../../test/repository.js";
import { nextTick, touchedSince } from "./touched.js";

const RUNS = Number(process.env.REUSE_RUNS ?? 4);
const ITEM = { pool: "session", willCommit: true, recycles: true };
const FOLDERS = [
  "a",
  "b",
  "a/x",
  "b/x",
  "a/x/deep",
  "b/x/deep",
  "é *",
  "build",
  "new",
  "a/new",
  "node_modules/cache",
  "b/x/module",
  "a/absent",
];
const FILES = ["f", "g.rot", "h.log", ".gitignore", 'q"\\\n'];
const TRACKED = FOLDERS.slice(0, 7).flatMap((folder) =>
  folder.length === 1 ? [] : [`${folder}/f`, `${folder}/g.rot`],
);

const folder = fc.constantFrom(...FOLDERS);
const file = fc.tuple(fc.constantFrom(".", ...FOLDERS), fc.constantFrom(...FILES)).map((parts) => join(...parts));
const path = fc.oneof(folder, file, fc.constantFrom(...TRACKED));
const step = fc.tuple(
  fc.constantFrom(
    'mkdir -p "$(dirname "$1")" && echo "$2" > "$1"',
    'mkdir -p "$(dirname "$1")" && echo f > "$1"',
    // The same size, inode and time.
    'touch -r "$1" ../time && tr a-y b-z < "$1" > ../text && cat ../text > "$1" && touch -r ../time "$1"',
    'rm -rf "$1"',
    'rm -rf "$1" && mkdir -p "$1"',
    'rm -rf "$1" && echo file > "$1"',
    'rm -rf "$1" && ln -s "$PWD/$2" "$1"',
    'rm -rf "$2" && mv "$1" "$2"',
    'mv "$1" ../aside && { mv "$2" "$1"; mv ../aside "$2"; }; rm -rf ../aside',
    'cp -pR "$1" "$2"',
    'ln "$1" "$2"',
    'chmod 750 "$1"',
    "git add -A && git commit -m all",
    'git add -f "$1" && git commit -m forced',
    'git rm -r --cached "$1" && git commit -m dropped',
  ),
  path,
  path,
);

/** It gives the next child other files to start from, and keeps clear of packages and submodules. */
const personsStep = step.filter(
  ([script, name]) => !/git |ln |mv |cp /.test(script) && !/^(a|b|b\/x)$|module|absent|gitignore/.test(name),
);

function scriptOf(steps: readonly string[][]): string {
  const lines = steps.map(([script, ...names]) => `set -- '${names.join("' '")}'; { ${script}; } || :`);
  return lines.join("\n");
}

test("a child's changes are all found, and none reaches the next child", { timeout: 60_000 * RUNS }, async () => {
  const { user, worktrees, open, child, repository, at } = site();
  user.git("config", "filter.rot.clean", "tr a-z n-za-m");
  user.git("config", "filter.rot.smudge", "tr a-z n-za-m");
  user.write(".gitattributes", "*.rot filter=rot\n");
  user.write(".gitignore", "*.log\nbuild/\nnode_modules\n");
  user.write("node_modules/pkg/index.js", "installed");
  for (const name of TRACKED) user.write(name, name.toLowerCase());
  user.sh(`git init -q ../module; cd ../module; echo m > f; git add f; git commit -qm module; cd "$OLDPWD"
    for name in b/x/module a/absent; do git -c protocol.file.allow=always submodule -q add ../module $name; done
    git add -A; git commit -qm more; git submodule -q deinit -f a/absent`);
  const runs = fc.sample(
    fc.tuple(fc.array(step, { minLength: 1, maxLength: 8 }), fc.array(personsStep, { maxLength: 2 })),
    {
      numRuns: RUNS,
      seed: Number(process.env.REUSE_SEED ?? 1),
    },
  );

  for (const [run, [steps, meanwhile]] of runs.entries()) {
    const { worktree } = await child(`item${run}`, repository, { ...ITEM, recycles: false });
    const story = JSON.stringify(runs.slice(Math.max(0, run - 1), run + 1));
    user.sh(`git worktree add -q --detach ../plain ${worktree.base}`);
    const tracked = (root: string) =>
      contentsOf(root).filter(([name]) => !/^(\.git$|node_modules|b\/x\/module\/)/.test(name));
    expect(tracked(worktree.path), story).toEqual(tracked(join(repository, "../plain")));
    expect(at(worktree.path).sh("git diff-files --name-only; ls -A node_modules"), story).toBe("pkg\n");
    user.sh("git worktree remove --force ../plain");

    at(worktree.path).sh(scriptOf(steps));
    // With no index, git reads every file.
    at(`${worktree.path}.git`).sh("rm index");
    const expected = await open().kept.changes(worktree);
    const patch = String(await open().kept.diff(worktree));
    const found = [await worktrees.kept.changes(worktree), String(await worktrees.kept.diff(worktree))];
    expect(found, story).toEqual([expected, patch]);
    if (!(await worktrees.removeIfUnchanged(worktree, ITEM))) {
      await worktrees.commit(worktree, { ...ITEM, message: "Work" });
      expect(String(await open().kept.diff(worktree)), story).toBe(patch);
    }
    user.sh(scriptOf(meanwhile));
  }
});

test.each([1, 2, 3])("%i workers find the same entries, each folder before what it holds", async (workers) => {
  const { shell, root, at } = site();
  const tree = join(root, "tree");
  const { write, sh } = at(tree);
  const tops = ["-name", "!", "(", "é *\n", ...Array.from({ length: 30 }, (_, n) => `top${n}`)];
  for (const top of tops) for (const name of ["idle/file", "in/deep/file"]) write(`${top}/${name}`, "old");
  sh("ln -s top1 link");
  const since = await nextTick(root);
  for (const top of tops) write(`${top}/in/deep/file`, "new");
  write("top2/new/folder/file", "new");
  fs.chmodSync(join(tree, "top3"), 0o700);

  const touched = (await touchedSince(shell, tree, since, workers)) ?? [];
  const made = ["top2", "top2/new", "top2/new/folder", "top2/new/folder/file"];
  expect(touched.toSorted()).toEqual([...tops.map((top) => `${top}/in/deep/file`), ...made, "top3"].sort());
  expect(touched.filter((name) => made.includes(name))).toEqual(made);
});
