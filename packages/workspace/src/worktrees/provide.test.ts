import * as fs from "node:fs";
import { join } from "node:path";
import { ShellGit } from "@covey/internal/git";
import { describe, expect, test } from "vitest";
import { site } from "../../test/repository.js";
import { carryOut, listIgnored, planDependencies } from "./dependencies.js";

const END = { message: "The rest" };

describe.each([false, true])("dependencies, with copy %s", (copy) => {
  /** The checkout's `util` says OLD, and the copy's NEW. */
  async function given(install: string) {
    const { user, shell, repository, root, at } = site();
    user.write(".gitignore", "node_modules/\n.venv\n");
    user.write("packages/util/index.js", "module.exports = 'OLD'");
    user.sh(install);
    const other = at(join(root, "the copy"));
    other.write("packages/util/index.js", "module.exports = 'NEW'");
    other.write("packages/app/index.js", "");
    const plan = planDependencies(repository, await listIgnored(new ShellGit(shell, { cwd: repository })));
    return { made: await carryOut(plan, join(root, "the copy"), { copy }), user, root, ...other };
  }
  const make = (folder: string, code: string): string =>
    `mkdir -p ${folder}; echo "module.exports = ${code}" > ${folder}/index.js`;

  test("npm: workspace packages are the copy's, also for a package that needs one, and caches are its own", async () => {
    const { sh, user, made, has } = await given(`${make("node_modules/tiny", "'TINY'")}
      ${make("node_modules/plugin", "require('@my/util')")}; ${make("node_modules/preset", "require('plugin')")}
      cd node_modules; mkdir @my .bin .cache; ln -s ../../packages/util @my/util; ln -s ../preset/index.js .bin/preset; touch .cache/old
      echo '{"peerDependencies": {"@my/util": "*"}}' > plugin/package.json; echo '{"dependencies": {"plugin": "*"}}' > preset/package.json`);
    expect(sh(`node -p "['tiny', '@my/util', 'preset', './node_modules/.bin/preset'].map(require).join()"`)).toBe(
      "TINY,NEW,NEW,NEW\n",
    );
    sh("mkdir node_modules/.cache; touch node_modules/.cache/new");
    expect([made, has("node_modules/.cache/old"), user.has("node_modules/.cache/new")]).toEqual([
      ["node_modules"],
      false,
      false,
    ]);
    expect(sh("test -L node_modules/tiny && echo link || echo copy")).toBe(copy ? "copy\n" : "link\n");
  });

  test("pnpm: the same through its store, and its scripts name the copy", async () => {
    const store = "node_modules/.pnpm";
    const { sh, root } = await given(`${make(`${store}/tiny@1/node_modules/tiny`, "'TINY'")}
      ${make(`${store}/plugin@1/node_modules/plugin`, "require('tiny') + require('util-pkg')")}
      ln -s ../../tiny@1/node_modules/tiny ${store}/plugin@1/node_modules/; ln -s ../../../../packages/util ${store}/plugin@1/node_modules/util-pkg
      mkdir -p packages/app/node_modules/.bin; touch packages/app/index.js; printf '#!/bin/sh\\necho "%s/x"' "$PWD" > packages/app/node_modules/.bin/where
      cd packages/app/node_modules; chmod +x .bin/where; ln -s ../../util util-pkg; ln -s ../../../${store}/plugin@1/node_modules/plugin .`);
    expect(sh(`cd packages/app; node -p "require('util-pkg') + require('plugin')"; node_modules/.bin/where`)).toBe(
      `NEWTINYNEW\n${root}/the copy/x\n`,
    );
  });

  test("a virtual environment's editable installs and scripts lead to the copy", async () => {
    const packages = ".venv/lib/python3.12/site-packages";
    const { read, root } =
      await given(`mkdir -p .venv/bin ${packages}/tiny; touch .venv/pyvenv.cfg; echo TINY > ${packages}/tiny/a.py
      printf '%s/src\\n%s-other/src\\n' "$PWD" "$PWD" > ${packages}/app.pth; echo "M = '$PWD/app'" > ${packages}/__editable___app_finder.py
      echo "#!$PWD/.venv/bin/python" > .venv/bin/pytest; ln -s lib .venv/lib64`);
    expect(read(`${packages}/app.pth`)).toBe(`${root}/the copy/src\n${root}/my repo-other/src\n`);
    expect(read(`${packages}/__editable___app_finder.py`)).toBe(`M = '${root}/the copy/app'\n`);
    expect(read(".venv/bin/pytest")).toBe(`#!${root}/the copy/.venv/bin/python\n`);
    expect(read(".venv/lib64/python3.12/site-packages/tiny/a.py")).toBe("TINY\n");
  });
});

describe("what a child is given", () => {
  test(".worktreeinclude copies the ignored files that it names and no rule denies; only a change to one is work", async () => {
    const { child, user, worktrees, repository } = site();
    user.write(".gitignore", ".env*\nlocal/\nnode_modules\n");
    user.write(".worktreeinclude", "\uFEFF.env*\r\n# comment\r\n!.env.other\r\nlocal/deep/*.json  \r\n");
    const names = [
      ".env",
      "app/.env",
      "local/deep/a.json",
      "node_modules/a/index.js",
      ".env.other",
      ".env.denied",
      "local/b.json",
    ];
    for (const name of names) user.write(name, "x");
    const options = { isDenied: (path: string) => path.endsWith(".denied") };
    const [idle, busy] = await Promise.all([child("idle", repository, options), child("busy", repository, options)]);
    expect(names.filter(idle.has)).toEqual(names.slice(0, 4));
    expect(idle.worktree.shortfalls).toEqual([expect.stringContaining(".env.denied")]);
    idle.write("node_modules/.cache/x", "");
    expect(await worktrees.removeIfUnchanged(idle.worktree)).toBe(true);
    busy.write(".env", "changed");
    expect(await worktrees.kept.changes(busy.worktree)).toEqual({ files: [], leftOut: [".env"] });
    busy.remove(".gitignore");
    await worktrees.commit(busy.worktree, END);
    expect(user.git("diff", "--name-only", busy.worktree.base, "covey/busy")).toBe(".gitignore\n");
    expect([user.read(".env"), user.has("node_modules/a/index.js")]).toEqual(["x", true]);
  });

  test("a virtual environment that nobody ignored is given as packages, and is on no branch", async () => {
    const { child, user, worktrees } = site();
    user.sh('mkdir -p env/bin; touch env/pyvenv.cfg; echo "$PWD" > env/bin/where');
    const { sh, worktree } = await child();
    expect(sh("cat env/bin/where; touch work; git add -A; git commit -qm work")).toBe(`${worktree.path}\n`);
    expect(await worktrees.commit(worktree, END)).toEqual({ warnings: [] });
    expect(user.git("diff", "--name-only", "main", "covey/one")).toBe("work\n");
  });

  test("is not written through a symlink on its branch when the worktree is made again", async () => {
    const { child, user, worktrees, root } = site();
    user.sh("mkdir app ../elsewhere; touch app/main app/a.log; echo '*.log' > .worktreeinclude");
    const { sh, remove, worktree } = await child();
    sh(`rm -r app; ln -s '${root}/elsewhere' app`);
    await worktrees.commit(worktree, END);
    remove(".");
    await worktrees.restore(worktree);
    expect(fs.readdirSync(join(root, "elsewhere"))).toEqual([]);
  });

  test("submodules have their present files at any depth, and a change to one is kept and told", async () => {
    const { child, user, worktrees } = site();
    user.sh(`add() { git -c protocol.file.allow=always submodule -q "$@"; }; repo() { git init -q $1; (cd $1; echo $1 > f; git add f; git commit -qm f); }
      (cd ..; repo inner; repo lib; cd lib; add add ../inner; git commit -qm inner)
      add add ../lib vendor/lib; add update --init --recursive; git commit -qm lib; echo edited >> vendor/lib/f`);
    const [idle, busy] = await Promise.all([child("idle"), child("busy")]);
    expect(busy.sh("git submodule -q update --init; cat vendor/lib/f")).toBe("lib\nedited\n");
    expect(idle.sh("cat vendor/lib/f vendor/lib/inner/f; git -C vendor/lib log --format=%s")).toBe(
      "lib\nedited\ninner\ninner\nf\n",
    );
    expect(idle.worktree.shortfalls).toEqual([expect.stringContaining("vendor/lib")]);
    expect(await worktrees.removeIfUnchanged(idle.worktree)).toBe(true);
    busy.write("vendor/lib/inner/f", "work");
    expect(await worktrees.removeIfUnchanged(busy.worktree)).toBe(false);
    expect((await worktrees.commit(busy.worktree, END)).warnings).toEqual([
      expect.stringContaining("vendor/lib/inner"),
    ]);
    expect(user.read("vendor/lib/inner/f")).toBe("inner\n");
  });

  test("a sparse checkout stays sparse, and changes on both sides of its patterns are committed", async () => {
    const { child, user, worktrees } = site();
    user.sh(
      "mkdir in out; touch in/a in/gone out/b out/c; git add -A; git commit -qm more; git sparse-checkout set in",
    );
    const { sh, worktree } = await child();
    expect(sh("git status --short; ls; rm in/gone; mkdir out; echo x > out/b; echo y > out/new")).toBe(
      "README.md\nin\n",
    );
    await worktrees.commit(worktree, END);
    expect(user.git("diff", "--name-status", "main", "covey/one")).toBe("D\tin/gone\nM\tout/b\nA\tout/new\n");
    expect(sh("git status --short")).toBe("");
  });

  test("files that the child's own sparse patterns hide are not deleted, and one that git cannot add stops no other", async () => {
    const { child, user, worktrees } = site();
    user.sh("mkdir in out; touch in/a out/b; git add -A; git commit -qm more");
    const { sh, worktree } = await child();
    sh("git sparse-checkout set in; touch in/new in/git~1");
    expect((await worktrees.commit(worktree, END)).warnings).toEqual([expect.stringContaining("git~1")]);
    expect(user.git("diff", "--name-status", "main", "covey/one")).toBe("A\tin/new\n");
  });

  test("a filter works both ways, even if the child takes the attribute away", async () => {
    const { child, user, worktrees } = site();
    user.sh(`git config filter.rot.clean 'tr a-z n-za-m'; git config filter.rot.smudge 'tr a-z n-za-m'
      echo '*.key filter=rot' > .gitattributes; echo plain > 'é [*].key'; git add -A; git commit -qm key`);
    const { sh, worktree } = await child();
    expect(sh("cat *.key; git status --short; rm .gitattributes; echo abc > new.key")).toBe("plain\n");
    expect((await worktrees.commit(worktree, END)).warnings).toEqual([expect.stringContaining("filter")]);
    expect(user.sh("git diff --name-only main covey/one; git cat-file blob covey/one:new.key")).toBe(
      ".gitattributes\nnew.key\nnop\n",
    );
  });

  test.each([".git/hooks", "build/hooks"])(
    "its commits run the hooks in %s, under the person's name",
    async (folder) => {
      const { child, user } = site();
      user.sh(`mkdir -p ${folder}; printf '#!/bin/sh\\necho hooked >> "$1"' > ${folder}/commit-msg; chmod +x ${folder}/commit-msg
      git config --global 'includeIf.gitdir:~/my repo/.path' '~/work'; git config -f ~/work user.name Worker; git config commit.gpgSign true`);
      if (!folder.startsWith(".git")) user.git("config", "core.hooksPath", folder);
      const { sh } = await child();
      expect(sh("unset GIT_AUTHOR_NAME; git commit -q --allow-empty -m work; git log -1 --format='%an %s'")).toBe(
        "Worker work hooked\n",
      );
    },
  );
});
