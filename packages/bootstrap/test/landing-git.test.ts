import * as fs from "node:fs";
import { describe, expect, test } from "vitest";
import { gitState, LandingSite, lines, setLine } from "./landing-site.js";

/** Every file's name, kind, mode and content. */
function listing(root: string, skip = ".git"): string[] {
  const walk = (folder: Buffer): string[] =>
    fs.readdirSync(folder, "buffer").flatMap((name) => {
      const path = Buffer.concat([folder, Buffer.from("/"), name]);
      const stats = fs.lstatSync(path);
      if (String(name) === skip) return [];
      const content = stats.isFile() ? fs.readFileSync(path, "hex") : stats.isSymbolicLink() && fs.readlinkSync(path);
      const own = `${path.toString("latin1").slice(root.length)} ${stats.mode & 0o170100} ${content}`;
      return [own, ...(stats.isDirectory() ? walk(path) : [])];
    });
  return walk(Buffer.from(root)).sort();
}

describe("into the files", () => {
  test("every kind of change arrives as the child left it", async () => {
    const site = new LandingSite({
      "old/a.txt": "a",
      "tool.sh": "",
      file: "f",
      "dir/deep/x": "x",
      plain: "p",
      "pic.bin": "\0\x01",
    });
    site.sh("ln -s old link; ln -s old way; echo x > run; chmod +x run; git add -A; git commit -qm links");
    await site.children({
      a: `git mv old new; chmod +x tool.sh; chmod -x run; rm file; mkdir file; echo in > file/in; rm -r dir; echo d > dir
        ln -sfn /nowhere link; rm way; mkdir way; echo w > way/a.txt; rm plain; ln -s README.md plain
        printf '\\000\\377\\001' > pic.bin; printf 'no end' > end.txt; : > empty
        for name in -rf 'a b' 'é"q\\' '*' ':(glob)x' '$(id)' "$(printf 'new\\nline')" ' lead'; do echo odd > "./$name"; done
        echo raw 2>/dev/null > "$(printf 'caf\\351')" || true`,
    });
    const before = gitState(site);
    expect(await site.states(["a"])).toEqual(["landed"]);
    expect(listing(site.cwd)).toEqual(listing(site.worktree("a").path));
    expect(gitState(site)).toBe(before);
  });

  test("staged, stashed and uncommitted work stays, and an edit follows the person's rename", async () => {
    const site = new LandingSite();
    site.sh(`echo s >> README.md; git stash -q; ${setLine(10, "STAGED")}; git add -A; ${setLine(20, "EARLY")}`);
    await site.children({ a: setLine(2, "A") });
    site.sh(`${setLine(28, "LATE")}; mv list.txt moved.txt; chmod 600 moved.txt`);
    const before = gitState(site);
    expect((await site.land(["a"])).landed[0]?.files).toEqual([{ change: "modified", path: "moved.txt" }]);
    expect(site.read("moved.txt")).toBe(lines({ 2: "A", 10: "STAGED", 20: "EARLY", 28: "LATE" }));
    expect([gitState(site), site.has("list.txt"), fs.statSync(site.path("moved.txt")).mode & 0o777]).toEqual([
      before,
      false,
      0o600,
    ]);
  });

  test("line ends and filters are the checkout's", async () => {
    const site = new LandingSite({ "raw.txt": lines({}, "\r\n") });
    site.git("config", "filter.rot.clean", "tr a-z n-za-m");
    site.git("config", "filter.rot.smudge", "tr a-z n-za-m");
    site.write(".gitattributes", "*.bat text eol=crlf\n*.secret filter=rot\n");
    site.write("go.bat", lines({}, "\r\n"));
    site.write("a.secret", lines());
    site.sh("git add -A; git commit -qm more");
    const each = (at: number, text: string): string =>
      ["raw.txt", "go.bat", "a.secret"].map((file) => setLine(at, text, file)).join(";");
    await site.children({ a: each(2, "child") });
    site.sh(each(20, "mine"));
    await site.land(["a"]);
    const both = { 2: "child", 20: "mine" };
    expect(["raw.txt", "go.bat", "a.secret"].map((name) => site.read(name))).toEqual([
      lines(both, "\r\n"),
      lines(both, "\r\n"),
      lines(both),
    ]);
  });

  test.each([
    ["an ignored file", "echo mine > x", "echo child > x"],
    ["an ignored file where a folder goes", "echo mine > x", "mkdir x; echo child > x/y"],
    ["an ignored link where a folder goes", "mkdir ../elsewhere; ln -s ../elsewhere x", "mkdir x; echo child > x/y"],
    ["an ignored file in a folder that a file replaces", "echo mine > dir/x", "rm -r dir; echo child > dir"],
  ])("%s keeps the whole change out, and no other", async (_, mine, childs) => {
    const site = new LandingSite({ "dir/tracked": "t" });
    await site.children({ a: `${childs}; echo 1 > also.txt`, b: "echo 1 > b.txt" });
    site.sh(`echo x >> .git/info/exclude; ${mine}`);
    const before = listing(site.root, "b.txt").filter((line) => !/^\/home|\/\.git\b/.test(line));
    const { landed, left } = await site.land(["a", "b"]);
    expect([landed.map(({ id }) => id), left[0]?.state]).toEqual([["b"], "conflict"]);
    expect(left[0]?.reason).toMatch(/x is in the way/);
    expect(listing(site.root, "b.txt").filter((line) => !/^\/home|\/\.git\b/.test(line))).toEqual(before);
  });

  test.each(["--assume-unchanged", "--skip-worktree"])("an edit that %s hides from git is kept", async (flag) => {
    const site = new LandingSite();
    await site.children({ a: setLine(2, "A") });
    site.sh(`git update-index ${flag} list.txt; ${setLine(20, "HIDDEN")}`);
    await site.land(["a"]);
    expect(site.read("list.txt")).toBe(lines({ 2: "A", 20: "HIDDEN" }));
  });

  test("a change lands once, even if the person takes it out, and later work lands alone", async () => {
    const site = new LandingSite({ ".gitignore": "*.gen\n" });
    await site.children({ a: `${setLine(2, "A")}; echo 1 > x.gen; git add -f x.gen; git commit -qm x` });
    await site.land(["a"]);
    site.write("list.txt", lines());
    expect((await site.land(["a"])).landed).toMatchObject([{ files: [], reason: "It had landed already." }]);
    await site.children({ a: `${setLine(20, "LATER")}; echo 2 >> x.gen` });
    expect(await site.states(["a"])).toEqual(["landed"]);
    expect([site.read("list.txt"), site.read("x.gen")]).toEqual([lines({ 20: "LATER" }), "1\n2\n"]);
  });

  test("new conflict markers never land, while old ones may move and a heading is no marker", async () => {
    const markers = "<<<<<<< ours\n1\n=======\n2\n>>>>>>> theirs\n";
    const site = new LandingSite({ "fixture.txt": markers });
    await site.children({
      a: "printf '<<<<<<< HEAD\\r\\nx\\r\\n' >> list.txt; git commit -qam 'half a merge'",
      b: "git mv fixture.txt moved.txt; printf 'Heading\\n=======\\n' > doc.md",
    });
    expect(await site.states(["a", "b"])).toEqual(["conflict", "landed"]);
    expect(site.read("list.txt")).toBe(lines());
  });

  test("apply takes what a landing would not: a change that was taken out, and a fixture with markers", async () => {
    const site = new LandingSite();
    await site.children({ a: "echo '<<<<<<< ours' > fixture.txt" });
    const { kept } = (await site.covey()).ports.worktrees;
    for (const _ of ["first", "again"]) {
      await kept?.apply(site.worktree("a"), site.cwd);
      expect(site.read("fixture.txt")).toBe("<<<<<<< ours\n");
      site.sh("rm fixture.txt");
    }
  });

  test("a change of line-end attributes does not convert other files, and autocrlf does not double them", async () => {
    const site = new LandingSite({ "other.txt": "lf\n" });
    site.git("config", "core.autocrlf", "true");
    await site.children({
      a: `echo 'list.txt eol=lf' > .gitattributes; ${setLine(2, "A")}; printf 'x\\r\\n' > new.txt`,
    });
    await site.land(["a"]);
    expect(["list.txt", "other.txt", "new.txt"].map((name) => site.read(name))).toEqual([
      lines({ 2: "A" }),
      "lf\n",
      "x\r\n",
    ]);
  });

  test.each([
    ["true", "\n"],
    ["input", "\r\n"],
  ])("with autocrlf %s, a file keeps the line ends that it has", async (setting, end) => {
    const site = new LandingSite();
    site.git("config", "core.autocrlf", setting);
    site.write("list.txt", lines({ 20: "MINE" }, end));
    await site.children({ a: setLine(2, "A") });
    await site.land(["a"]);
    expect(site.read("list.txt")).toBe(lines({ 2: "A", 20: "MINE" }, end));
  });

  test("a child's own change of line ends lands", async () => {
    const site = new LandingSite({ "dos.txt": "a\r\nb\r\n" });
    await site.children({ a: "printf 'a\\nb\\n' > dos.txt" });
    await site.land(["a"]);
    expect(site.read("dos.txt")).toBe("a\nb\n");
  });

  test("two landings at once take turns, so what passes is checked together", async () => {
    const site = new LandingSite();
    await site.children({ a: "echo 1 > a.txt", b: "echo 1 > b.txt", c: "echo once >> list.txt" });
    const check = "! test -f a.txt -a -f b.txt";
    const states = await Promise.all([site.states(["a", "c"], { check }), site.states(["b", "c"], { check })]);
    expect(states.flat().sort()).toEqual(["failed_check", "landed", "landed", "landed"]);
    expect(site.read("list.txt")).toBe(`${lines()}once\n`);
  });
});

describe("the check", () => {
  test("edits made while it runs are kept, and it runs again if they touch what lands", async () => {
    const site = new LandingSite();
    await site.children({ a: setLine(2, "A"), b: "echo child > new.txt" });
    const edits = [`${setLine(20, "MINE")}; echo mine > new.txt`, "echo more >> README.md"];
    const { left, check } = await site.land(["a", "b"], {
      check: "true",
      onProgress: () => site.sh(edits.shift() ?? ""),
    });
    expect([site.read("list.txt"), site.read("new.txt")]).toEqual([lines({ 2: "A", 20: "MINE" }), "mine\n"]);
    expect([site.read("README.md"), left[0]?.state, check?.runs]).toEqual(["# scratch\nmore\n", "conflict", 2]);
  });

  test("has the dependencies and git, and leaves nothing behind", async () => {
    const site = new LandingSite({
      ".gitignore": "node_modules\n",
      "node_modules/tiny/index.js": "module.exports = 1",
    });
    await site.children({ a: `echo 'require("tiny")' > use.js` });
    const check = 'node use.js && test -z "$(git status --porcelain)" && echo junk > junk.txt';
    expect((await site.land(["a"], { check })).left).toEqual([]);
    expect([site.has("junk.txt"), fs.readdirSync(site.path("~/.covey/worktrees/.landing/copies"))]).toEqual([
      false,
      [],
    ]);
  });

  test("that fails without the changes blames none of them", async () => {
    const site = new LandingSite({ "~/.covey/settings.json": { worktrees: { check: "echo BROKEN_BEFORE; exit 3" } } });
    await site.children({ a: "echo 1 > a.txt", b: "echo 1 > b.txt" });
    const { left, check } = await site.land(["a", "b"]);
    expect([left.map(({ state }) => state), check?.runs, site.has("a.txt")]).toEqual([["ready", "ready"], 2, false]);
    expect(check?.failsWithoutChanges).toMatch(/BROKEN_BEFORE/);
  });

  test("that a rule denies lands nothing", async () => {
    const site = new LandingSite({ "~/.covey/settings.json": { permissions: { deny: ["Bash(curl:*)"] } } });
    await site.children({ a: "echo 1 > a.txt" });
    const { left } = await site.land(["a"], { check: "true || curl --version" });
    expect([left[0]?.reason, site.has("a.txt")]).toEqual([
      expect.stringMatching(/could not be run.*Bash\(curl/),
      false,
    ]);
  });
});

describe("onto a branch", () => {
  const log = (site: LandingSite, format: string): string => site.git("log", `--format=${format}`, "main..out");

  test("each child is one commit of the person's, without their uncommitted work, and no hook runs", async () => {
    const site = new LandingSite();
    site.sh(setLine(28, "MINE"));
    await site.children({ a: `${setLine(2, "A")}; git commit -qam one; echo 1 > a.txt`, b: setLine(15, "B") });
    for (const hook of ["pre-commit", "commit-msg", "post-commit", "reference-transaction"])
      fs.writeFileSync(site.path(`.git/hooks/${hook}`), "#!/bin/sh\nexit 1\n", { mode: 0o755 });
    const before = gitState(site) + listing(site.cwd);
    const { landed } = await site.land(["a", "b"], { into: "out" });
    expect(log(site, "%H %an")).toBe(`${landed[1]?.commit} test\n${landed[0]?.commit} test\n`);
    expect(site.git("show", "out:list.txt")).toBe(lines({ 2: "A", 15: "B" }));
    await site.land(["a", "b"], { into: "out" });
    expect([log(site, "tformat:x"), gitState(site) + listing(site.cwd)]).toEqual(["x\nx\n", before]);
  });

  test("a branch that moves during the check keeps its new commit, and one that was deleted is filled again", async () => {
    const site = new LandingSite();
    await site.children({ a: "echo 1 > a.txt" });
    const moves = ["git branch out $(git commit-tree -p HEAD -m theirs HEAD^{tree})"];
    await site.land(["a"], { into: "out", check: "true", onProgress: () => site.sh(moves.shift() ?? "") });
    expect(log(site, "%s")).toMatch(/^.+\ntheirs\n$/);
    const { landings } = (await site.covey()).ports.worktrees;
    const status = () => landings?.status(site.worktree("a"));
    expect(await status()).toEqual({ state: "landed", removable: true });
    site.git("branch", "-D", "out");
    expect(await status()).toEqual({ state: "ready", removable: false });
    await site.land(["a"], { into: "out" });
    expect(site.git("show", "out:a.txt")).toBe("1\n");
  });

  test.each([
    ["main", /is checked out in/],
    ["other", /is checked out in/],
    ["main/x", /cannot have a branch/],
    ["covey", /cannot have a branch/],
    ["-f", /cannot be the name/],
    ["HEAD", /cannot be the name/],
    ["a..b", /cannot be the name/],
  ])("%s is refused", async (into, message) => {
    const site = new LandingSite();
    site.git("worktree", "add", "-q", "../other");
    await site.children({ a: "echo 1 > a.txt" });
    await expect(site.land(["a"], { into })).rejects.toThrow(message);
  });

  test("needs no identity, signs if the person does, and says so if that fails", async () => {
    const site = new LandingSite();
    await site.children({ a: "echo 1 > a.txt", b: "echo 1 > b.txt" });
    for (const name of Object.keys(site.env).filter((each) => /^GIT_(AUTHOR|COMMITTER)/.test(each)))
      delete site.env[name];
    const gpg = "#!/bin/sh\ncat > /dev/null; printf '\\n[GNUPG:] SIG_CREATED \\n' >&2; echo SIGNATURE\n";
    fs.writeFileSync(site.path("~/gpg"), gpg, { mode: 0o755 });
    site.git("config", "commit.gpgSign", "true");
    site.git("config", "gpg.program", site.path("~/gpg"));
    expect((await site.land(["a"], { into: "out" })).warnings).toEqual([]);
    expect(site.git("cat-file", "commit", "out")).toMatch(/author Covey[\s\S]*gpgsig SIGNATURE/);
    site.git("config", "gpg.program", "false");
    expect((await site.land(["b"], { into: "out" })).warnings).toEqual([expect.stringMatching(/not signed/)]);
    expect(site.git("show", "out:b.txt")).toBe("1\n");
  });
});
