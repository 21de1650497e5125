import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { type Ceiling, DEFAULT_SETTINGS, type Profile } from "@covey/contracts";
import { describe, expect, test } from "vitest";
import { bash, read, rig, write } from "../../test/authority-rig.js";

const BYPASS = { mode: "bypassPermissions" } as const;

describe("the sandbox", () => {
  test("a read-only agent runs any command where it can write nothing, or else only known ones", async () => {
    const walled = rig({ sandbox: true });
    const explorer = walled.child({ readOnly: true });
    expect((await walled.call(bash("node x.js"), explorer)).sandbox).toMatchObject({ writable: [], network: false });
    expect(await walled.decide(bash("ls", true), explorer)).toBe("deny");
    expect(await walled.decide(bash("cat ~/notes.txt"), explorer)).toBe("ask");
    const { decide, child } = rig({ ...BYPASS, allow: ["Bash"] });
    expect(await decide(bash("node x.js"), child({ readOnly: true }))).toBe("deny");
    expect(await decide(bash("git log"), child({ readOnly: true }))).toBe("allow");
  });

  test("auto mode confines commands, asks to leave, and asks when there is no sandbox", async () => {
    const files = { "src/.env": "", "../home/.covey/settings.json": "" };
    const { call, decide, cwd, home } = rig({
      mode: "auto",
      sandbox: true,
      deny: ["Read(.env)", "Edit(./dist)"],
      files,
    });
    const { sandbox } = await call(bash("make"));
    expect(sandbox).toMatchObject({
      writable: [cwd],
      hidden: [join(home, ".covey/settings.json"), join(cwd, "src/.env"), home, join(home, ".covey")],
    });
    expect(sandbox?.protected).toEqual(
      expect.arrayContaining([".git", ".covey", "dist"].map((name) => join(cwd, name))),
    );
    expect(await decide(bash("ls", true))).toBe("ask");
    expect(await rig({ mode: "auto" }).decide(bash("make"))).toBe("ask");
  });

  test("a sandboxed agent builds unasked, unless its profile is a project's or a plugin's", async () => {
    const sandboxIn = async (options: Parameters<typeof rig>[0], source: Profile["source"] = "built-in") => {
      const { call, child } = rig({ sandbox: true, ...options });
      const { decision, sandbox } = await call(bash("make > log"), child({ sandboxed: true, source }));
      return [decision, sandbox && [sandbox.writable.length, sandbox.views?.length]];
    };
    expect(await sandboxIn({})).toEqual(["allow", [0, 1]]);
    expect(await sandboxIn({ ask: ["Bash(make)"] })).toEqual(["ask", undefined]);
    expect(await sandboxIn({ mode: "plan", allow: ["Bash"] })).toEqual(["deny", undefined]);
    expect(await sandboxIn({ ...BYPASS, sandbox: false })).toEqual(["ask", undefined]);
    expect(await sandboxIn({}, "project")).toEqual(["ask", undefined]);
    expect(await sandboxIn({}, "plugin")).toEqual(["ask", undefined]);
    expect(await sandboxIn({ mode: "acceptEdits" }, "project")).toEqual(["allow", [0, 1]]);
  });

  test("an isolated agent's commands run unasked in its sandbox, and its file tools keep to the mode", async () => {
    const decisionsOf = async (options: Parameters<typeof rig>[0]) => {
      const { decide, child, root, home } = rig({ files: { "../home/w/a": "" }, ...options });
      const cwd = join(home, "w");
      const agent = child({}, root, { cwd, ceiling: { confinedTo: { root: cwd, gitWritable: [] } } as never });
      return [await decide(bash("rm a; make > log"), agent), await decide(write("b"), agent)];
    };
    expect(await decisionsOf({ sandbox: true })).toEqual(["allow", "ask"]);
    expect(await decisionsOf({ sandbox: true, mode: "plan" })).toEqual(["deny", "deny"]);
    expect(await decisionsOf({ mode: "acceptEdits" })).toEqual(["ask", "allow"]);
  });

  test.each([
    ["git config -f .gitmodules submodule.a.url ../a", "allow"],
    ["git config --file=.gitmodules --remove-section submodule.a", "allow"],
    ["git config set -f .gitmodules submodule.a.branch main", "allow"],
    ["git config core.pager x", "deny"],
    ["echo x > ~/.gitconfig", "ask"],
    ["git config -f .git/config core.pager x", "deny"],
    ["git config -f ~/.gitconfig user.name x", "ask"],
    ["git config core.pager x --file=.gitmodules", "deny"],
    ["git config -f .gitmodules --no-file core.pager x", "deny"],
    ["git config -f .gitmodules $OPTION core.pager x", "deny"],
    ["git config --comment -f core.pager x", "deny"],
  ])("an isolated agent's %s is judged by the file that it writes", async (line, decision) => {
    const { decide, child, root, home } = rig({ files: { "../home/w/a": "" }, sandbox: true });
    const cwd = join(home, "w");
    const agent = child({}, root, { cwd, ceiling: { confinedTo: { root: cwd, gitWritable: [] } } as never });
    expect(await decide(bash(line), agent)).toBe(decision);
  });

  test("nested repositories and settings are guarded, and git asks in a repository that came later", async () => {
    const files = { "libs/a/.git/config": "", "libs/b/.git": "", "app/.claude/settings.json": "" };
    const { call, decide, child, cwd } = rig({ sandbox: true, files });
    expect((await call(bash("make"), child({ permissionMode: "auto" }))).sandbox?.protected).toEqual(
      expect.arrayContaining(["libs/a/.git", "libs/b/.git", "app/.claude"].map((name) => join(cwd, name))),
    );
    mkdirSync(join(cwd, "src/.git"));
    const decisions = [];
    for (const folder of [".", "libs/a", "src"]) decisions.push(await decide(bash(`git -C ${folder} status`)));
    expect(decisions).toEqual(["allow", "allow", "ask"]);
  });

  test("an isolated agent stays in its worktree, where the project's rules hold", async () => {
    const settings = { ...DEFAULT_SETTINGS, sandbox: { writable: ["/"] } };
    const files = { "../home/.covey/worktrees/w/private/key.txt": "" };
    const options = {
      mode: "acceptEdits",
      sandbox: true,
      deny: ["Read(private/**)"],
      files,
      configuration: { settings },
    };
    const { call, decide, child, root, cwd, home } = rig(options as Parameters<typeof rig>[0]);
    const worktree = join(home, ".covey/worktrees/w");
    const confinedTo = { root: worktree, gitWritable: [join(cwd, ".git/objects")] };
    const agent = child({}, root, { cwd: worktree, ceiling: { confinedTo } as Ceiling });
    const decisions = [];
    for (const probe of [
      write("a"),
      write(join(cwd, "a")),
      write(".covey/x"),
      read("private/key.txt"),
      bash(`echo > ${cwd}/a`),
    ]) {
      decisions.push(await decide(probe, agent));
    }
    expect(decisions).toEqual(["allow", "deny", "ask", "deny", "deny"]);
    // If a `cd` fails, the sandbox stops what then leads out.
    const moves = [
      "cd sub; sed -i s/a/b/ ../x; cd ..; cat x",
      "cd sub && sed -i s/a/b/ ../../x",
      "cd sub; cat ../private/key.txt > y",
    ];
    for (const line of moves) decisions.push(await decide(bash(line), agent));
    expect(decisions.slice(-3)).toEqual(["allow", "ask", "deny"]);
    const { sandbox } = await call(bash("git commit -am x"), agent);
    expect(sandbox?.writable).toEqual([worktree, ...confinedTo.gitWritable]);
    expect(sandbox?.hidden).toContain(join(worktree, "private"));
  });

  test("a search through denied files runs with them hidden", async () => {
    const { call, cwd, home } = rig({ sandbox: true, deny: ["Read(private/**)"] });
    expect((await call(bash("grep -r x ."))).sandbox).toMatchObject({
      writable: [],
      hidden: [join(cwd, "private"), home],
    });
    expect(await call(bash("grep -r x src"))).toMatchObject({ decision: "allow", sandbox: undefined });
    expect((await call(bash("git ls-files | xargs wc -l"))).sandbox?.hidden).toEqual([join(cwd, "private"), home]);
    expect((await call(bash("cat $f"))).decision).toBe("ask");
    const wide = rig({ ...BYPASS, sandbox: true, deny: ["Read(//**/notes.txt)"] });
    expect((await wide.call(bash("grep -r x .."))).sandbox?.hidden).toEqual([join(wide.home, "notes.txt")]);
  });
});
