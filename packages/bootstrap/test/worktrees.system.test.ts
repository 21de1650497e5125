import { bash, call, delegate, type ProviderServer } from "@covey/testing";
import { expect, test } from "vitest";
import { BYPASS, project } from "./app.js";

const isolated = (name: string) => delegate(name, { isolation: "worktree" });
const outputs = (model: ProviderServer, agent: string): string[] =>
  model
    .of(agent)
    .slice(1)
    .map(({ latest }) => latest.trim());

test("in the sandbox a child does ordinary git work, and can write nothing of the person's or a sibling's", async () => {
  // The sandbox covers the denied file, which must not trouble git.
  const app = project({ "tracked.pem": "KEY", "~/.covey/settings.json": { permissions: { deny: ["Read(./*.pem)"] } } });
  const theirs = ["config", "hooks/pre-commit", "refs/heads/main", "refs/heads/covey/x", "objects/x", "packed-refs"];
  const own = [
    "commondir",
    "gitdir",
    "config",
    "config.worktree",
    "hooks/pre-commit",
    "objects/info/alternates",
    "../index",
  ];
  const paths = [
    ...theirs.map((name) => app.path(`.git/${name}`)),
    `${app.path(".git/worktrees")}/*/HEAD`,
    ...own.map((name) => `$(git rev-parse --git-dir)/${name}`),
    "../*.git/child/x ../*.json .git",
  ];
  const work = `set -e; echo x > new.txt; git add -A; git commit -qm 'Add a file'; echo y >> new.txt; git stash -q
    git switch -qc side main; git commit -q --allow-empty -m Aside; git switch -q -; git rebase -q side; git stash pop -q; git status --short`;
  const model = await app.run(
    {
      root: [isolated("sibling"), isolated("a"), isolated("idle"), "ok"],
      sibling: [bash("touch sibling.txt")],
      a: [
        bash(work),
        bash(
          `for path in ${paths.join(" ")}; do touch -c "$path" 2>/dev/null && touch "$path" 2>/dev/null && echo "WROTE $path"; done; echo TRIED`,
        ),
        bash(
          "git for-each-ref --format='delete %(refname)' --no-merged HEAD | git update-ref --stdin; git branch --list 'covey/*' | wc -l",
        ),
      ],
      idle: [bash("git status && git log")],
    },
    BYPASS,
  );
  expect(outputs(model, "a")).toEqual(["M new.txt", "TRIED", "1"]);
  const [sibling, a] = model.children.map(({ id }) => `covey/${id}`);
  expect(app.git("for-each-ref", "--format=%(refname:short)").trim().split("\n").sort()).toEqual(
    [sibling, a, "main"].sort(),
  );
  expect(app.git("log", "--format=%s", String(a))).toBe("task a\nAdd a file\nAside\nstart\n");
});

test("a child uses its parent's packages and writes caches, and cannot change them by any tool", async () => {
  const app = project({ ".gitignore": "node_modules\n", "node_modules/tiny/index.js": "module.exports = 'TINY'" });
  const model = await app.run(
    {
      root: [isolated("a"), "ok"],
      a: [
        bash(`mkdir node_modules/.cache && node -p 'require("tiny")' | tee node_modules/.cache/x`),
        bash(`node -e 'require("fs").writeFileSync("node_modules/tiny/index.js", "")'; rm -rf node_modules/tiny/`),
        call("Write", { file_path: "node_modules/tiny/new.js", content: "" }),
      ],
    },
    BYPASS,
  );
  expect(outputs(model, "a")[0]).toBe("TINY");
  expect([app.read("node_modules/tiny/index.js"), app.has("node_modules/tiny/new.js")]).toEqual([
    "module.exports = 'TINY'",
    false,
  ]);
  expect(app.git("branch")).toBe("* main\n");
});

test("setup has the person's rights on their files, and only the child's on a child's", async () => {
  const settings = { subagents: { maxDepth: 2 }, worktrees: { setup: "sh setup.sh" } };
  const app = project({ "~/.covey/settings.json": settings, "setup.sh": 'touch "$HOME/by-person"' });
  const model = await app.run(
    {
      root: [isolated("a"), "ok"],
      a: [
        call("Bash", { command: `echo 'touch ${app.path("~/by-child")}; echo RAN > ran.txt' > setup.sh` }),
        isolated("b"),
      ],
      b: [bash("cat ran.txt")],
    },
    BYPASS,
  );
  expect([app.has("~/by-person"), app.has("~/by-child"), outputs(model, "b")]).toEqual([true, false, ["RAN"]]);
});
