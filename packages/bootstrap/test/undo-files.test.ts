// Whatever a command does to files, undo and redo give back the very same paths, modes and bytes.
import { readdirSync, statSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { type Access, definePlugin, defineTool, z } from "@covey/contracts";
import { bash, call } from "@covey/testing";
import { expect, test } from "vitest";
import { range } from "./app.js";
import { lines } from "./landing-site.js";
import { edit, opaque, snapshot, UndoSite, write } from "./undo-site.js";

const COMMIT = "git add -A; git commit -qm more";
/** Enough files that git's copies are used in place of Covey's own. */
const MANY = `mkdir -p 0; for n in $(seq 220); do echo $n > 0/$n; done; ${COMMIT}`;
const NESTED = "mkdir in; cd in; git init -q; echo out > .gitignore; echo a > a; git add -A; git commit -qm a; cd ..";

const CASES: Record<string, [setUp: string, command: string]> = {
  "binary files": ["head -c 70000 /dev/urandom > a.bin", "head -c 9 /dev/urandom >> a.bin; cp a.bin b.bin"],
  "links, also dangling": ["ln -s list.txt a; ln -s gone b; echo c > c", "ln -sf README.md a; rm b c; ln -s /none c"],
  "a write through a link": ["ln -s list.txt a", "echo more >> a"],
  modes: [
    "echo s > key; chmod 600 key; mkdir -m 750 d; echo x > d/x",
    "chmod 751 list.txt; chmod 640 README.md; rm -r key d",
  ],
  "a read-only folder": ["mkdir d; echo x > d/x; chmod 555 d", "chmod 755 d; rm -r d"],
  "empty folders": ["mkdir -p kept gone/deep", "rmdir gone/deep gone; mkdir -p made/deep; touch kept/x"],
  renames: ["mkdir -p a/b; echo 1 > a/b/1", "mv a z; mv list.txt z/list; echo more >> z/list; mv README.md readme.md"],
  "a file and a folder swap": ["mkdir d; echo x > d/x; echo f > f", "rm -r d f; echo d > d; mkdir f; echo y > f/y"],
  "a folder becomes a link to its files": ["mkdir d; echo x > d/x", "mv d e; ln -s e d"],
  "a change that keeps the size and the time": [MANY, "touch -r 0/99 t; echo 00 > 0/99; touch -r t 0/99; rm t"],
  "odd names": [
    "echo a > \"$(printf 'caf\\351')\"; echo b > 'é \"q\"'",
    "rm caf* é*; echo c > \"$(printf 'a\\nb')\"; echo d > -- ",
  ],
  "line ends that git converts": [
    `printf '* text=auto eol=lf\\n*.bat eol=crlf\\n' > .gitattributes; printf 'a\\r\\nb\\n' > x; printf 'a\\r\\n' > x.bat; ${MANY}`,
    "rm x; echo new > x.bat",
  ],
  "a filter that keeps the size": [
    `git config filter.up.clean 'tr a-z A-Z'; git config filter.up.smudge cat; echo 'x filter=up' > .gitattributes; echo low > x; ${MANY}`,
    "echo other > x",
  ],
  "files that git is told to overlook": [
    `echo a > a; echo b > b; ${MANY}; git update-index --assume-unchanged a; git update-index --skip-worktree b; echo mine | tee a > b`,
    "rm a b 0/99",
  ],
  "tracked files that match an ignore rule": [
    `mkdir -p out/in; echo a > out/in/a; ${COMMIT}; echo out > .gitignore`,
    "echo b > out/in/a",
  ],
  "a commit, and a reset that drops uncommitted work": [
    `${MANY}; echo mine >> 0/99`,
    `git reset -q --hard; echo x > 0/98; ${COMMIT}`,
  ],
  "a nested repository": [`${NESTED}; echo mine > in/b`, "rm in/a; echo more >> in/b; echo c > in/c"],
  "a submodule": [`${NESTED}; git add in 2>&1; git commit -qm in`, "echo b >> in/a"],
  "no repository": ["rm -rf .git; mkdir d; echo x > d/x", "rm -r d; echo more >> list.txt; echo n > n"],
  "no commit yet": ["rm -rf .git; git init -q", "rm list.txt"],
  "the repository is removed too": ["true", "rm -rf .git list.txt"],
};

test.each(Object.entries(CASES))("%s", async (_name, [setUp, command]) => {
  const site = new UndoSite();
  site.sh(setUp);
  await site.model({ root: [bash(opaque(command)), "ok"] });
  const before = site.files;
  const session = await site.session();
  await session.send("[[root]] go");
  const after = site.files;
  expect(after).not.toEqual(before);
  expect([await session.undo(), site.files]).toMatchObject([{ status: "done", left: [] }, before]);
  expect(site.files).toEqual(before);
  expect([(await session.redo()).status, site.files]).toEqual(["done", after]);
});

test.each([
  "sed -i.bak s/line/LINE/ list.txt",
  "sed -i.orig s/x/X/ d/*",
  "mkdir -p a/b/c && cp list.txt a/b/c",
  "cp -r d e && mv list.txt d",
  "mv d/x d/y .",
  "rm d/*",
  "mv -b d/x d/y; cp --backup=numbered list.txt README.md",
  "chmod -R go-r d; ln -s d/x link; touch t",
  "cd d && echo z | tee z > ../w",
  "git mv list.txt moved.txt",
])("a command whose paths the gate may know: %s", async (command) => {
  const site = new UndoSite({ "d/x": "x", "d/y": "y" });
  await site.model({ root: [bash(command), "ok"] });
  const before = site.files;
  const session = await site.session();
  await session.send("[[root]] go");
  expect([(await session.undo()).status, site.files]).toEqual(["done", before]);
});

test("in a large tree git finds what was touched, and nothing is written to the repository", async () => {
  const site = new UndoSite(Object.fromEntries(range(1300).map((n) => [`d${n % 13}/${n}`, `${n}\n`])));
  // Git compares whole seconds, so only older files are left to it.
  await sleep(1200);
  site.sh("git status");
  const commands = [
    "chmod 640 d1/1",
    "touch -r d2/2 t; echo 3 > d2/2; touch -r t d2/2; rm t",
    "mv d3 e; ln -s e d3",
    "rm d4/4",
    "echo new > d4/4",
  ];
  await site.model({ root: [...commands.map((each) => bash(opaque(each))), "ok"] });
  const [before, repository] = [site.files, snapshot(site.path(".git"))];
  const session = await site.session();
  await session.send("[[root]] go");
  expect(site.has(`~/.covey/checkpoints/${session.id}/live/index-0/index`)).toBe(true);
  expect([(await session.undo()).status, site.files]).toEqual(["done", before]);
  expect(snapshot(site.path(".git"))).toEqual(repository);
});

test("ignored files are covered when a file tool changes them or a command names them, and else left alone", async () => {
  const site = new UndoSite({ ".gitignore": "out/\n*.env\n" });
  site.sh("echo KEY > a.env; echo OTHER > b.env; mkdir out; echo old > out/old");
  const steps = [call("Read", { file_path: "a.env" }), write("a.env", "new"), bash(opaque("echo more >> a.env"))];
  await site.model({
    root: [...steps, bash("rm b.env"), write("out/deep/new", "x"), bash(opaque("echo built > out/built")), "ok"],
  });
  const before = site.files;
  const session = await site.session();
  await session.send("[[root]] go");
  await session.undo();
  expect(site.files).toEqual({ ...before, "/out/built": expect.stringContaining("built") });
});

test("an ignored file that was changed stays watched after a resume", async () => {
  const site = new UndoSite({ ".gitignore": "*.env\n" });
  await site.run({ root: [write("a.env", "one\n")] }, { session: { permissionMode: "acceptEdits" } });
  await site.model({ next: [bash(opaque("echo two >> a.env"))] });
  const session = await site.session({ resume: true });
  await session.send("[[next]] go");
  expect([(await session.undo()).status, site.read("a.env")]).toEqual(["done", "one\n"]);
});

test("files that come into view when an ignore rule goes are not taken for new", async () => {
  const site = new UndoSite({ ".gitignore": "data/\n*.csv\n", "src/a": "a" });
  site.sh("mkdir data; echo only > data/copy; echo only > src/b.csv");
  await site.model({ root: [bash(opaque(": > .gitignore")), bash(opaque("echo more >> data/copy")), "ok"] });
  const before = site.files;
  const session = await site.session();
  await session.send("[[root]] go");
  expect((await session.undo()).files.map(({ path }) => path)).toEqual([".gitignore", "data/copy"]);
  expect(site.files).toEqual(before);
});

test("a file that was moved in from elsewhere is its only copy, and stays", async (context) => {
  const site = new UndoSite({ ".gitignore": "data/\n" });
  site.sh("mkdir data; echo only > data/copy; echo only too > ~/download");
  if (statSync(site.path("data/copy")).birthtimeMs === 0) context.skip();
  await sleep(20);
  await site.model({ root: [bash(opaque("mv data kept; mv ~/download .; echo x > made")), "ok"] });
  const session = await site.session();
  await session.send("[[root]] go");
  const { left } = await session.undo();
  expect(left.map(({ path, reason }) => `${path} ${reason}`).sort()).toEqual([
    "download moved_in",
    "kept/copy moved_in",
  ]);
  expect([site.read("kept/copy"), site.has("download"), site.has("made")]).toEqual(["only\n", true, false]);
});

test("nothing is written through a link that the person has put in a folder's place", async () => {
  const site = new UndoSite({ "d/x": "x", "d/y": "y" });
  await site.model({ root: [bash("rm d/x"), "ok"] });
  const session = await site.session();
  await session.send("[[root]] go");
  site.sh("mv d ~/elsewhere; ln -s ~/elsewhere d");
  expect(await session.undo()).toMatchObject({ status: "conflict", conflicts: ["d/x"] });
  expect(site.has("~/elsewhere/x")).toBe(false);
});

test("the diff has only the agents' changes, and git applies it", async () => {
  const site = new UndoSite({ "no end": "a\nb", "crlf.txt": "a\r\nb\r\n", gone: "x\n", empty: "" });
  const mine = (): string => {
    site.write("list.txt", site.read("list.txt").replace("line 20", "MINE"));
    return "";
  };
  const command =
    "printf '\\nc' >> 'no end'; printf '\\351\\r\\n' >> crlf.txt; rm gone empty; ln -s x é; chmod +x README.md; touch new";
  await site.model({
    root: [...edit(2, "A"), () => ({ ...bash(opaque(command)), text: mine() }), ...edit(12, "B"), "ok"],
  });
  const session = await site.session();
  await session.send("[[root]] go");
  const { patch, files } = await session.diff();
  expect(files.find(({ path }) => path === "list.txt")).toEqual({
    path: "list.txt",
    status: "modified",
    added: 2,
    removed: 2,
  });
  const after = site.files;
  await session.undo();
  expect(site.read("list.txt")).toBe(lines({ 20: "MINE" }));
  writeFileSync(site.path("~/patch"), patch);
  site.git("apply", "--whitespace=nowarn", site.path("~/patch"));
  expect([site.files, (await session.diff()).files]).toEqual([after, []]);
});

test("a file that is too large is named and left, and the rest is undone", async () => {
  const site = new UndoSite({ big: "b".repeat(5000) });
  await site.model({ root: [bash(opaque("echo more >> big; head -c 9000 /dev/zero > huge; echo x > small")), "ok"] });
  const session = await site.session({ settings: { checkpoints: { maxFileBytes: 4000 } } });
  await session.send("[[root]] go");
  const left = ["big", "huge"].map((path) => ({ path, reason: "too_large" }));
  expect([(await session.undo({ dryRun: true })).left, (await session.diff()).left]).toEqual([left, left]);
  await session.undo();
  expect([site.read("big").length, site.has("huge"), site.has("small")]).toEqual([5005, true, false]);
});

test("the store keeps to its limit: other sessions go first, then this one's earliest prompts", async () => {
  const site = new UndoSite();
  const settings = { checkpoints: { maxStoreBytes: 600_000 } };
  await site.model({ fill: [bash(opaque("head -c 100000 /dev/urandom > noise")), "ok"] });
  const old = await site.session({ settings });
  await old.send("[[fill]] once");
  await old.close();
  const session = await site.session({ settings });
  for (const _ of range(9)) await session.send("[[fill]] again");
  expect(readdirSync(site.path("~/.covey/checkpoints"))).toEqual([session.id]);
  expect(Object.values(snapshot(site.path("~/.covey/checkpoints"))).join("").length).toBeLessThan(600_000);
  const reports = [];
  for (const _ of range(9)) reports.push(await session.undo());
  expect(reports.map(({ status }) => status).join()).toMatch(/^(done,){2,5}(nothing,?)+$/);
  expect(reports.at(-1)?.warnings.join()).toMatch(/pruned/);
});

test("checkpoints past their age go when another session writes", async () => {
  const site = new UndoSite();
  await site.model({ root: [write("a", "a"), "ok"] });
  site.sh("cd ~; mkdir -p .covey/checkpoints/old .covey/checkpoints/new; touch -t 200001010000 .covey/checkpoints/old");
  const session = await site.session();
  await session.send("[[root]] go");
  expect(readdirSync(site.path("~/.covey/checkpoints")).sort()).toEqual([session.id, "new"].sort());
});

test.each([
  ["a run that writes nothing", {}, [call("Read", { file_path: "list.txt" }), bash("ls | wc -l; git status")]],
  ["checkpoints: false", { checkpoints: false }, [write("a", "a"), bash(opaque("rm list.txt"))]],
])("%s stores nothing", async (_name, settings, steps) => {
  const site = new UndoSite();
  await site.model({ root: [...steps, "ok"] });
  const session = await site.session({ settings });
  await session.send("[[root]] go");
  const { status, warnings } = await session.undo();
  expect([status, site.has("~/.covey/checkpoints")]).toEqual(["nothing", false]);
  expect(warnings.join()).toMatch("checkpoints" in settings ? /turned off/ : /no checkpoints/);
});

test("a plugin's tool is covered for the paths that it declares, and one that declares none costs nothing", async () => {
  const site = new UndoSite();
  const tool = (name: string, access?: () => Access[]) =>
    defineTool({ name, description: name, input: z.object({}), access, run: () => site.sh(`touch ${name}`) });
  const tools = [tool("Plain"), tool("Declared", () => [{ kind: "write", path: site.path("Declared") }])];
  await site.model({});
  const session = await site.session({ plugins: [definePlugin({ name: "own", tools })] });
  await session.callTool("Plain", {});
  expect(site.has("~/.covey/checkpoints")).toBe(false);
  await session.callTool("Declared", {});
  expect((await session.undo()).files).toEqual([{ change: "deleted", path: "Declared" }]);
});

test("a store that cannot be written warns, and the work goes on", async () => {
  const site = new UndoSite();
  site.write("~/.covey/checkpoints", "in the way");
  const { warnings } = await site.run(
    { root: [write("a", "a"), "ok"] },
    { session: { permissionMode: "acceptEdits" } },
  );
  expect([site.read("a"), warnings]).toEqual(["a", expect.stringContaining("cannot be undone")]);
});

test("in the home folder, what programs keep in hidden folders is left alone", async () => {
  const site = new UndoSite();
  await site.model({ root: [bash(opaque("mkdir .cache; touch .cache/c .profile made")), "ok"] });
  const session = await site.session({ cwd: "~/" });
  await session.send("[[root]] go");
  expect((await session.undo()).files.map(({ path }) => path)).toEqual([".profile", "made"]);
});

test("an added folder is covered too, and a workspace that cannot be watched is said to be so", async () => {
  const site = new UndoSite();
  site.sh("mkdir ../other; ln -s other ../link");
  await site.model({ root: [write("a", "a"), bash(opaque("touch ../other/made")), "ok"] });
  const undoWith = async (folder: string) => {
    const session = await site.session({ addDirs: [folder] });
    await session.send("[[root]] go");
    return session.undo();
  };
  expect((await undoWith("../link")).files.map(({ path }) => path)).toEqual([site.path("../other/made"), "a"]);
  expect(await undoWith("/")).toMatchObject({
    files: [{ path: "a" }],
    warnings: [expect.stringContaining("could not be recorded")],
  });
});
