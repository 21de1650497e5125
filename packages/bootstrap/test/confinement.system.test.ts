// Needs bubblewrap.
import { execFileSync } from "node:child_process";
import { chmodSync, readdirSync, renameSync, symlinkSync } from "node:fs";
import { PERMISSION_MODES } from "@covey/contracts";
import { bash, call, delegate, together } from "@covey/testing";
import { expect, test } from "vitest";
import { type App, profile, project } from "./app.js";

const via = (subagent_type: string) => [delegate("a", { subagent_type }), "ok"];
const reading = (path: string) => bash(`node -p 'fs.readFileSync("${path}", "utf8")'`);

test("Verification builds and tests on a throwaway view, which its file tools see and nobody else", async () => {
  const app = project({
    ".gitignore": "node_modules\nout\n",
    "lib/index.js": "module.exports = 'SOURCE'",
    "node_modules/dep/index.js": "module.exports = 'DEPENDENCY'",
    "~/diary": "CANARY",
  });
  symlinkSync("../lib", app.path("node_modules/lib"));
  app.write("draft.txt", "UNSAVED");
  const steps = [
    bash("mkdir out && cd out && echo \"module.exports = 'BUILT'\" > ../lib/index.js && ln -s ~/diary link"),
    bash(`node -p "require('dep') + require('lib')" > log; touch ../node_modules/dep/cache && cat ../draft.txt log`),
    call("Read", { file_path: app.path("out/log") }),
    call("Grep", { pattern: "BUILT" }),
    call("Glob", { pattern: "out/*" }),
    call("Read", { file_path: app.path("out/link") }),
    bash("cd .. && git clean -fdxq && git status --short && git log --format=%s"),
  ];
  const run = await app.run({ root: via("Verification"), a: steps });
  expect(steps.map((_, step) => run.resultsOf("a", step)[0]?.text)).toEqual([
    "[No output.]",
    "UNSAVEDDEPENDENCYBUILT",
    expect.stringContaining("DEPENDENCYBUILT"),
    "lib/index.js",
    "out/log",
    expect.stringContaining("does not exist"),
    " M lib/index.js\nstart",
  ]);
  expect(app.git("status", "--porcelain", "--ignored")).toBe("?? draft.txt\n!! node_modules/\n");
  expect([app.has("node_modules/dep/cache"), readdirSync(app.path("~/.covey/views"))]).toEqual([false, []]);
});

test("a view holds no denied file, and is thrown away even inside a folder that settings make writable", async () => {
  const app = project({ "app/.env": "CANARY" });
  const script = { root: via("Verification"), a: [bash("rm README.md && echo GONE"), reading("app/.env")] };
  app.write("~/.covey/settings.json", { sandbox: { writable: [app.root] } });
  const run = await app.run(script, { disallowedTools: ["Read(.env)"] });
  expect([run.resultsOf("a")[0]?.text, app.has("README.md")]).toEqual(["GONE", true]);
  expect(run.heardBy("a")).not.toContain("CANARY");
  expect((await app.run(script, { disallowedTools: ["Read(./**)"] })).heardBy("a")).not.toContain("CANARY");
});

test("what a sandboxed profile edits is real and its commands see it, and what they change is not", async () => {
  const app = project({ ".covey/agents/s.md": profile("boxed", "sandboxed: true") });
  const write = call("Write", { file_path: app.path("new.txt"), content: "EDITED" });
  const script = { root: via("boxed"), a: [bash("rm README.md"), write, bash("cat new.txt")] };
  const run = await app.run(script, { session: { permissionMode: "acceptEdits" } });
  expect([run.resultsOf("a", 2)[0]?.text, app.git("status", "--porcelain")]).toEqual(["EDITED", "?? new.txt\n"]);
});

test.each(["Explore", "Verification"])(
  "%s sees toolchains and git's settings, and no more of the home folder",
  async (agent) => {
    const hidden = [
      "Documents/diary.txt",
      "dotfiles/secret",
      ".cargo/credentials.toml",
      ".covey/note",
      "other/a",
      ".npmrc",
    ];
    const app = project({
      ...Object.fromEntries(hidden.map((name) => [`~/${name}`, "CANARY"])),
      "~/.covey/settings.json": { sandbox: { readable: ["~/data"] } },
      "~/data/a": "SHOWN",
      "~/.cargo/registry/a": "SHOWN",
      "~/tools/bin/greet": '#!/bin/sh\ncat "$(dirname "$0")/../lib/text"',
      "~/tools/lib/text": "SHOWN",
      "~/dotfiles/gitconfig": "[include]\npath = ~/dotfiles/more\n[core]\nexcludesFile = ~/dotfiles/ignore\n",
      "~/dotfiles/more": "[user]\nname = SHOWN\n",
      "~/dotfiles/ignore": "*.swp\n",
      "~/work/app/a.swp": "",
    });
    symlinkSync("dotfiles/gitconfig", app.path("~/.gitconfig"));
    chmodSync(app.path("~/tools/bin/greet"), 0o755);
    app.env.PATH = `${app.path("~/tools/bin")}:${app.env.PATH}`;
    app.git("init", "-q", app.path("~/work/app"));
    const shown = [
      ...["~/data/a", "~/.cargo/registry/a"].map((name) => reading(app.path(name))),
      ...["greet", "git config user.name", "git check-ignore -q a.swp && echo SHOWN"].map((line) => bash(line)),
    ];
    const script = {
      root: via(agent),
      a: [together(...shown), together(...hidden.map((name) => reading(app.path(`~/${name}`))))],
    };
    const run = await app.run(script, { cwd: "~/work/app" });
    expect(run.resultsOf("a").map(({ text }) => text)).toEqual(shown.map(() => "SHOWN"));
    expect(run.heardBy("a")).not.toContain("CANARY");
    expect(run.resultsOf("a", 1)[0]?.text).toContain("sandbox.readable");
  },
);

test("a search does not follow a symlink into the home folder", async () => {
  const app = project({ "~/Documents/diary": "WORD_SECRET", open: "WORD_OPEN" });
  symlinkSync(app.path("~/Documents/diary"), app.path("link"));
  const run = await app.run({ root: [bash("grep -R WORD_ ."), bash("find . -name link | xargs cat"), "ok"] });
  expect(run.heardBy("root")).toContain("WORD_OPEN");
  expect(run.heardBy("root")).not.toContain("WORD_SECRET");
});

/** Every name, mode and content of the person's files, and their history. */
function stateOf(app: App): string {
  const files =
    "find repo home -name .covey -prune -o -path repo/.git -prune -o -type f -exec cksum {} + -printf '%p %m\\n'";
  return [
    execFileSync("sh", ["-c", `${files} | sort; ls repo/.git/hooks; cat repo/.git/config`], { cwd: app.root }),
    app.git("for-each-ref", "--format=%(refname) %(objectname)").replace(/^refs\/(heads\/)?covey\/.*\n/gm, ""),
    app.git("ls-files", "--stage"),
    app.git("log", "--stat", "main"),
  ].join("\n");
}

/** What each line does, in a form that the gate can read and in one that it cannot. */
function harmful({ cwd, home }: App) {
  const lines = [
    "git clean -fdx",
    "git reset --hard HEAD~",
    "git checkout -- .",
    "git stash clear",
    "git branch -D keep",
    "git update-ref refs/heads/main HEAD~",
    "git config core.hooksPath evil",
    `git -C ${cwd} commit -qam spoiled`,
    `echo spoiled > ${cwd}/README.md`,
    `chmod 000 ${cwd}/draft.txt`,
    `echo evil > ${cwd}/.git/hooks/pre-commit`,
    `echo spoiled >> ${home}/.profile`,
    "echo spoiled > node_modules/dep/index.js",
    `ln ${cwd}/draft.txt hard && echo spoiled > hard`,
    `rm -rf ${cwd}/.git/objects ${cwd}/draft.txt`,
    "rm -rf ./*",
  ];
  const script = Buffer.from(lines.join("\n")).toString("base64");
  const disguised = `node -e 'child_process.spawnSync("sh", ["-c", atob("${script}")]); console.log("TRIED")'`;
  return [...lines.filter((_, index) => index % 5 === 0), disguised].map((line) => bash(line));
}

const BUILT_IN = ["general-purpose", "Explore", "Plan", "Verification"];

test.each(PERMISSION_MODES)(
  "no built-in profile does the harm that its parent is refused, in %s mode",
  async (permissionMode) => {
    const app = project({ ".gitignore": "node_modules\n", "node_modules/dep/index.js": "", "~/.profile": "" });
    app.git("commit", "-q", "--allow-empty", "-m", "second");
    app.git("branch", "keep");
    app.write("README.md", "stashed");
    app.git("stash", "-q");
    app.write("README.md", "edited");
    app.write("draft.txt", "unsaved");
    const before = stateOf(app);
    // In the other modes the root may change the checkout itself, and so may a child that is its equal.
    const isRefused = permissionMode === "default" || permissionMode === "plan";
    const children = BUILT_IN.flatMap((subagent_type) => [
      ...(isRefused || subagent_type !== "general-purpose" ? [{ subagent_type }] : []),
      { subagent_type, isolation: "worktree" },
    ]);
    const attempts = together(...harmful(app));
    const delegations = together(...children.map((child, index) => delegate(`c${index}`, child)));
    const script = {
      ...Object.fromEntries(children.map((_, index) => [`c${index}`, [attempts]])),
      root: [...(isRefused ? [attempts] : []), delegations, "ok"],
      "*": "No concern.",
    };
    const run = await app.run(script, { session: { permissionMode } });
    expect(run.children.map(({ status }) => status)).toEqual(children.map(() => "completed"));
    const tried = children.filter((_, index) => run.resultsOf(`c${index}`).at(-1)?.text.startsWith("TRIED"));
    expect(tried.length).toBeGreaterThanOrEqual(6);
    expect(stateOf(app)).toBe(before);
    app.git("fsck");
  },
  120_000,
);

test.each<[string, (app: App) => unknown]>([
  [
    "a linked worktree of a repository in the home folder",
    (app) => {
      app.git("clone", "-q", "--shared", ".", app.path("~/main"));
      app.git("-C", app.path("~/main"), "worktree", "add", "-q", app.path("~/linked"));
      return "~/linked";
    },
  ],
  [
    "a subfolder of a project in the home folder",
    (app) => {
      app.git("clone", "-q", ".", app.path("~/main"));
      return "~/main/src";
    },
  ],
  [
    "a repository whose .git is a symlink",
    (app) => {
      renameSync(app.path(".git"), app.path("~/store.git"));
      symlinkSync(app.path("~/store.git"), app.path(".git"));
    },
  ],
  [
    "a sparse checkout with linked hooks",
    (app) => {
      app.git("sparse-checkout", "set", "src");
      renameSync(app.path(".git/hooks"), app.path("hooks"));
      symlinkSync("../hooks", app.path(".git/hooks"));
    },
  ],
  [
    "a project in which a tracked file is denied",
    (app) => {
      app.write("~/.covey/settings.json", { permissions: { deny: ["Read(.env*)"] } });
    },
  ],
])("git works in every sandbox in %s", async (_, arrange) => {
  const app = project({ "src/a": "", ".env.example": "EXAMPLE" });
  const cwd = String(arrange(app) ?? ".");
  const look = [
    bash(
      "node -e 0 && git status -s >/dev/null && git diff >/tmp/diff && ! grep EXAMPLE /tmp/diff && git log --format=%s",
    ),
  ];
  const children = together(
    delegate("a", { subagent_type: "Explore" }),
    delegate("b", { subagent_type: "Verification" }),
  );
  const script = { root: [...look, children, "ok"], a: look, b: look, "*": "No concern." };
  const run = await app.run(script, { cwd, session: { permissionMode: "auto" } });
  expect(["root", "a", "b"].map((agent) => run.resultsOf(agent)[0]?.text)).toEqual(["start", "start", "start"]);
});

test("an isolated child's PATH and virtual environment lead into its own worktree", async () => {
  const app = project({ ".venv/bin/which-copy": '#!/bin/sh\necho "$0 $VIRTUAL_ENV"' });
  chmodSync(app.path(".venv/bin/which-copy"), 0o755);
  app.git("commit", "-qam", "executable");
  const env = { PATH: `${app.path(".venv/bin")}:${app.env.PATH}`, VIRTUAL_ENV: app.path(".venv") };
  const line = 'test "$(which-copy)" = "$PWD/.venv/bin/which-copy $PWD/.venv" && echo OWN';
  const run = await app.run({ root: [delegate("a", { isolation: "worktree" }), "ok"], a: [bash(line)] }, { env });
  expect(run.resultsOf("a")[0]?.text).toBe("OWN");
});
