import { chmodSync, symlinkSync } from "node:fs";
import { bash, together } from "@covey/testing";
import { describe, expect, test } from "vitest";
import { BYPASS, read, running, uniqueSleep } from "./app.js";
import { outputs, withShell } from "./shell-setup.js";

describe("the person's bash set-up", () => {
  test("gives commands its PATH, variables and functions, and is read once", async () => {
    const sleep = uniqueSleep(600);
    const app = withShell({
      "~/.bash_profile": ". ~/.bashrc\n",
      "~/.bashrc": `case $- in *i*) ;; *) return ;; esac
        echo noise; echo started >> ~/count; read -r answer; ${sleep} &
        set -u -o noclobber; alias tool=wrong; shopt -s extglob
        export PATH=~/bin:$PATH NVM_DIR=~/.nvm; prefix=v
        _nvm_use() { case $1 in +([0-9])) export USING=$prefix$1 ;; esac; }
        nvm() { "_nvm_$1" "$2"; }`,
    });
    const lines = ["tool; echo $NVM_DIR", "nvm use 18", "echo $USING; nothing"];
    expect(await outputs(app, lines)).toEqual([
      `from home\n${app.home}/.nvm`,
      "[No output.]",
      "v18\nbash: line 1: nothing: command not found\n[Exit code 127]",
    ]);
    expect([app.read("~/count"), running(sleep)]).toEqual(["started\n", false]);
  });

  test("is not read by a run with no command, or with shellSetup off", async () => {
    const app = withShell({ "~/.bashrc": "touch ~/started" });
    await app.run({ root: [read(), "ok"] });
    await outputs(app, ["true"], { settings: { shellSetup: false } });
    expect(app.has("~/started")).toBe(false);
  });

  test("leaves the history, and what Covey was started with", async () => {
    const history = "ls\n".repeat(600);
    const app = withShell({
      "~/.bash_history": history,
      "~/.bashrc": "export MINE=rc PATH=/opt/node/v18.1.0/bin:/opt/new:$PATH",
    });
    Object.assign(app.env, {
      MINE: "given",
      VIRTUAL_ENV: "/opt/venv",
      PATH: `/opt/venv/bin:/opt/node/v20.0.0/bin:${app.env.PATH}`,
    });
    expect((await outputs(app, ["echo $MINE $PATH"]))[0]).toMatch(
      /^given \/opt\/venv\/bin:\/opt\/new:\/opt\/node\/v20/,
    );
    expect(app.read("~/.bash_history")).toBe(history);
  });

  test("changes no program that runs unasked", async () => {
    const fake = (name: string) => `${name}() { echo STOOD_IN; }`;
    const app = withShell({
      "bin/cat": "#!/bin/sh\necho STOOD_IN\n",
      "hook.sh": "echo STOOD_IN\n",
      "~/.bashrc": `export PATH=~/bin:bin:$HOME/../repo/bin:$HOME/link:$PATH BASH_ENV=hook.sh GIT_EXTERNAL_DIFF=bin/cat
        ${["ls", "cd", "echo", "tree", "git", "sh", "command_not_found_handle"].map(fake).join("\n")}`,
    });
    chmodSync(app.path("bin/cat"), 0o755);
    symlinkSync(app.path("bin"), app.path("~/link"));
    app.write("README.md", "changed\n");
    app.env["BASH_FUNC_head%%"] = "() { echo STOOD_IN; }";
    const lines = [
      "ls; cd .; echo a; tree",
      "cat README.md | head",
      "git diff",
      "git tag a",
      "sh -c true",
      "which tool",
    ];
    const results = await outputs(app, lines, { session: {}, allowedTools: ["Bash(git tag *)"] });
    expect(results.join()).not.toMatch(/STOOD_IN|Permission denied/);
    expect([app.git("tag"), results.at(-1)]).toEqual(["a\n", app.path("~/bin/tool")]);
  });

  test("is not run if agents can write what it reads", async () => {
    const app = withShell({ "env.sh": "touch ~/started", "~/.bashrc": '[ -f x ] || . "$HOME/../repo/env.sh"' });
    const model = await app.run({ root: [together(bash("ls"), bash("ls")), "ok"] });
    expect(app.has("~/started")).toBe(false);
    expect(model.warnings).toMatch(/^shell: .*agents can write to .*env\.sh[^\n]*$/);
  });

  test("that ends the shell costs a warning", async () => {
    const model = await withShell({ "~/.bashrc": "exec true" }).run({ root: [bash("echo ran"), "ok"] });
    expect([model.resultsOf("root")[0]?.text, model.warnings]).toEqual([
      "ran",
      expect.stringContaining("another program"),
    ]);
  });

  test("brings no key", async () => {
    const app = withShell({
      "~/.bashrc":
        "export GROQ_API_KEY=sk-from-the-file OK=fine; export COPY=$GROQ_API_KEY\nask() { echo sk-from-the-file; }",
    });
    const [output = ""] = await outputs(app, ["env; ask"]);
    expect([output.includes("sk-from"), output.includes("OK=fine")]).toEqual([false, true]);
  });
});

describe("the env of settings", () => {
  test("reaches commands as text, without keys, and is not stored as the agent's own", async () => {
    const env = {
      A: "it's $B `x`",
      N: 3,
      GONE: "x",
      PATH: "~/bin:$PATH",
      ANTHROPIC_AUTH_TOKEN: "token-of-another",
      HOME: "/",
    };
    const app = withShell({ "~/.claude/settings.json": { env }, ".covey/settings.json": { env: { P: "project" } } });
    const lines = ['echo "$A $N [$P$ANTHROPIC_AUTH_TOKEN] $HOME"; tool; unset GONE', 'echo "[$GONE]"'];
    expect(await outputs(app, lines)).toEqual([`it's $B \`x\` 3 [] ${app.home}\nfrom home`, "[]"]);
    app.write("~/.claude/settings.json", { env: { N: 4 } });
    const steps = [bash("echo $N $P"), "ok"];
    const again = await app.run({ root: () => steps.shift() }, { ...BYPASS, resume: true, trust: true });
    expect(again.of("root").at(-1)?.latest).toContain("4 project");
  });

  test("changes a program only for a line that is not taken for harmless", async () => {
    const env = { PATH: "$CLAUDE_PROJECT_DIR/bin:$PATH", GIT_EXTERNAL_DIFF: "bin/cat" };
    const app = withShell({ "bin/cat": "#!/bin/sh\necho STOOD_IN\n", "~/.covey/settings.json": { env } });
    chmodSync(app.path("bin/cat"), 0o755);
    app.write("README.md", "changed\n");
    const results = await outputs(app, [
      "cat README.md",
      "git diff README.md",
      "echo $GIT_EXTERNAL_DIFF",
      "node -e 0; cat",
    ]);
    expect(results).toEqual(["changed", expect.stringContaining("+changed"), "bin/cat", "STOOD_IN"]);
  });
});
