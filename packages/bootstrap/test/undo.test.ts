// Whose changes an undo takes back, whom it stops, and what the models hear.
import { CONTEXT, protocolSchemas } from "@covey/contracts";
import { bash, call, delegate, together } from "@covey/testing";
import { describe, expect, test } from "vitest";
import { sessionClient, WorktreeActions } from "../../services/src/index.js";
import { createCovey, sessionDiff } from "../src/index.js";
import { once, running, uniqueSleep, until } from "./app.js";
import { lines, setLine } from "./landing-site.js";
import { childNamed, edit, opaque, UndoSite, write } from "./undo-site.js";

const waitFor = (name: string): string => `until test -e ~/${name}; do sleep 0.02; done`;
const DEEP = { settings: { subagents: { maxDepth: 2 } } };

describe("prompts", () => {
  test("each undo goes one prompt further back, and redo comes forward", async () => {
    const site = new UndoSite();
    await site.model({
      one: edit(2, "ONE"),
      two: edit(3, "TWO"),
      talk: "Only words.",
      tidy: [bash("touch t"), bash("rm t")],
    });
    const session = await site.session();
    for (const marker of ["one", "two", "talk", "tidy"]) await session.send(`[[${marker}]] go`);
    expect([(await session.undo()).subject, site.read("list.txt")]).toEqual([
      'prompt 2 ("[[two]] go")',
      lines({ 2: "ONE" }),
    ]);
    await session.undo();
    expect([(await session.undo()).status, site.read("list.txt")]).toEqual(["nothing", lines()]);
    await session.redo();
    expect(site.read("list.txt")).toBe(lines({ 2: "ONE" }));
    await session.redo();
    expect([(await session.redo()).status, site.read("list.txt")]).toEqual(["nothing", lines({ 2: "ONE", 3: "TWO" })]);
  });

  test("one that the person has put back by hand is passed over, and stays out of the way", async () => {
    const site = new UndoSite();
    await site.model({ one: [write("a", "1")], two: [bash("echo 2 > a; git add a")], three: [bash("echo 3 > a")] });
    const session = await site.session();
    for (const marker of ["one", "two", "three"]) await session.send(`[[${marker}]] go`);
    site.write("a", "2\n");
    expect((await session.undo()).warnings.join()).toMatch(/staged or committed stays so: git has 1 file/);
    expect([site.read("a"), (await session.undo()).status, site.has("a")]).toEqual(["1", "done", false]);
  });

  test("a background child's changes belong to the prompt that started it", async () => {
    const site = new UndoSite();
    await site.model({
      one: [delegate("a", { run_in_background: true }), "Started."],
      a: [once(() => site.has("two"), write("late", "x"))],
      two: [write("two", "x")],
    });
    const session = await site.session();
    await session.send("[[one]] go", { until: "turn" });
    await session.send("[[two]] go");
    await session.undo();
    expect([site.has("two"), site.has("late")]).toEqual([false, true]);
  });

  test("they still fit when the project has moved", async () => {
    const site = new UndoSite();
    await site.run({ root: edit(2, "A") }, { session: { permissionMode: "acceptEdits" } });
    site.sh("mv ../repo ../moved");
    await (await site.session({ resume: true, cwd: "../moved" })).undo();
    expect(site.read("../moved/list.txt")).toBe(lines());
  });
});

describe("the person's changes stay", () => {
  test("from before, between the calls and since, in the same file and on the next line", async () => {
    const site = new UndoSite();
    const mine = (at: number): void => site.write("list.txt", site.read("list.txt").replace(`line ${at}\n`, "MINE\n"));
    const between = () => {
      mine(3);
      site.write("new/mine", "x");
      return bash(opaque(setLine(4, "B")));
    };
    mine(1);
    await site.model({ root: [...edit(2, "A"), write("new/made", "x"), between] });
    const session = await site.session();
    await session.send("[[root]] go");
    mine(5);
    await session.undo();
    expect([site.read("list.txt"), site.has("new/mine"), site.has("new/made")]).toEqual([
      lines({ 1: "MINE", 3: "MINE", 5: "MINE" }),
      true,
      false,
    ]);
    mine(2);
    expect(await session.redo()).toMatchObject({ status: "conflict", conflicts: ["list.txt"] });
    expect(site.has("new/made")).toBe(false);
  });

  test("during a command that names what it writes", async () => {
    const site = new UndoSite();
    await site.model({ root: [bash("touch begun; sleep 0.5; echo x > made")] });
    const session = await site.session();
    const done = session.send("[[root]] go");
    await until(() => site.has("begun"), "the command");
    site.write("mine", "x");
    await done;
    expect((await session.undo()).files.map(({ path }) => path)).toEqual(["begun", "made"]);
  });

  test("while a server runs in the background, which does not put later commands in doubt", async () => {
    const site = new UndoSite();
    const server = uniqueSleep(60);
    await site.model({
      one: [bash(opaque(`echo x > log; ${server}`), { run_in_background: true }), "Started."],
      two: [bash(opaque("echo x > made"))],
    });
    const session = await site.session();
    await session.send("[[one]] go", { until: "turn" });
    await until(() => site.has("log"), "the server");
    site.write("mine", "x");
    await session.send("[[two]] go", { until: "turn" });
    expect(await session.undo()).toMatchObject({ files: [{ path: "made" }], stopped: [], left: [] });
    const { status, left } = await session.undo();
    expect([status, left]).toEqual(["nothing", ["log", "mine"].map((path) => ({ path, reason: "unattributed" }))]);
    expect([site.has("mine"), running(server)]).toEqual([true, false]);
    expect((await session.redo()).files).toEqual([{ change: "added", path: "made" }]);
  });

  test("and so do another session's", async () => {
    const site = new UndoSite();
    await site.model({
      slow: [bash(opaque(`touch ~/begun; ${waitFor("go")}`))],
      quick: [write("edited", "x"), bash(opaque("touch made"))],
    });
    const [first, second] = [await site.session(), await site.session()];
    const done = first.send("[[slow]] go");
    await until(() => site.has("~/begun"), "the command");
    await second.send("[[quick]] go");
    site.write("~/go", "");
    await done;
    expect(await first.undo()).toMatchObject({ files: [], left: [{ path: "made", reason: "unattributed" }] });
  });

  test("a formatter's rewrite in a hook is part of the edit", async () => {
    const site = new UndoSite();
    const hook = { type: "command", command: "tr a-z A-Z < made > t; cat t > made; rm t" };
    site.write("~/.covey/settings.json", { hooks: { PostToolUse: [{ matcher: "Write", hooks: [hook] }] } });
    await site.model({ root: [write("made", "low")] });
    const session = await site.session();
    await session.send("[[root]] go");
    expect([site.read("made"), (await session.undo()).status, site.has("made")]).toEqual(["LOW", "done", false]);
  });
});

describe("one child", () => {
  test("with all below it, though siblings and a fork edit the same file at once", async () => {
    const site = new UndoSite();
    const append = (text: string) => bash(`echo ${text} >> log`);
    await site.model({
      root: [delegate("a", { name: "first" }), delegate("b", { subagent_type: "fork" }), append("root")],
      a: [...edit(2, "A"), delegate("below"), append("a")],
      below: [...edit(4, "BELOW"), write("dir/below", "x")],
      b: [...edit(3, "B"), append("b"), write("dir/b", "x")],
    });
    site.write("log", "start\n");
    const session = await site.session(DEEP);
    await session.send("[[root]] go");
    expect((await session.diff({ agent: "first" })).files.map(({ path }) => path)).toEqual([
      "dir/below",
      "list.txt",
      "log",
    ]);
    await session.undo({ agent: "first" });
    expect([site.read("list.txt"), site.read("log"), site.has("dir/b")]).toEqual([
      lines({ 3: "B" }),
      "start\nb\nroot\n",
      true,
    ]);
    await session.undo();
    expect([site.read("list.txt"), site.read("log"), site.has("dir")]).toEqual([lines(), "start\n", false]);
    await expect(session.undo({ agent: "nobody" })).rejects.toThrow(/no child "nobody". It has:\n {2}a/);
  });

  test("what commands did at once is named and left, until all who may have done it are undone", async () => {
    const site = new UndoSite();
    const both = (own: string, other: string) => [
      write(`${own}.edit`, "x"),
      bash(opaque(`touch ~/${own}; ${waitFor(other)}; touch ${own}.made ~/${own}2; ${waitFor(`${other}2`)}`)),
    ];
    await site.model({ root: [together(delegate("a"), delegate("b"))], a: both("a", "b"), b: both("b", "a") });
    const before = site.files;
    const session = await site.session();
    await session.send("[[root]] go");
    const left = ["a.made", "b.made"].map((path) => ({ path, reason: "unattributed" }));
    expect(await session.undo({ agent: childNamed(session, "a") })).toMatchObject({
      files: [{ path: "a.edit" }],
      left,
    });
    await session.undo({ agent: childNamed(session, "b") });
    expect(site.files).toEqual(before);
    await session.redo();
    await session.undo({ agent: childNamed(session, "a"), unattributed: true });
    expect([site.has("a.made"), site.has("b.made"), site.has("b.edit")]).toEqual([false, false, true]);
  });

  test("it is stopped first, while a sibling on other files and its parent go on", async () => {
    const site = new UndoSite();
    const work = uniqueSleep(60);
    const model = await site.model({
      root: [together(delegate("a"), delegate("b")), "Done."],
      a: [bash(opaque(`touch made; ${work}; touch late`))],
      b: [once(() => site.has("~/go"), write("b", "x"))],
    });
    const session = await site.session();
    const done = session.send("[[root]] go");
    await until(() => site.has("made"), "the command");
    const a = childNamed(session, "a");
    expect([(await session.undo({ agent: a, dryRun: true })).stopped, running(work)]).toEqual([[a], true]);
    expect(await session.undo({ agent: a })).toMatchObject({ status: "done", stopped: [a] });
    site.write("~/go", "");
    expect([(await done).status, running(work), site.has("made"), site.has("b")]).toEqual([
      "completed",
      false,
      false,
      true,
    ]);
    expect(model.heardBy("root")).toMatch(/The user undid what the agent .*\nFiles that changed:\nmade/);
  });

  test("undoing a prompt stops its whole tree, and wakes nobody", async () => {
    const site = new UndoSite();
    const model = await site.model({
      root: [delegate("a", { run_in_background: true }), "Started."],
      a: [write("made", "x"), { hang: true }],
    });
    const session = await site.session();
    await session.send("[[root]] go", { until: "turn" });
    await until(() => model.of("a").length === 2, "the child");
    await session.undo();
    expect([
      session
        .agents()
        .map(({ status }) => status)
        .includes("running"),
      model.of("root").length,
      site.has("made"),
    ]).toEqual([false, 2, false]);
  });
});

describe("landings", () => {
  const isolated = (name: string) => delegate(name, { isolation: "worktree", name });
  const children = {
    a: [bash(`${setLine(2, "A")}; mkdir -p new/deep; echo a > new/deep/a; rm old; mkdir old; echo x > old/x`)],
    b: [bash(`${setLine(20, "B")}; rm -r dir; echo b > dir`)],
  };
  const FILES = { old: "old", "dir/x": "x", ".gitattributes": "list.txt eol=crlf\n", "list.txt": lines({}, "\r\n") };

  async function start(site: UndoSite, ...more: ReturnType<typeof call>[]) {
    await site.model({ root: [isolated("a"), isolated("b"), ...more], ...children });
    const session = await site.session({ allowedTools: ["Bash"] });
    await session.send("[[root]] go");
    const covey = await createCovey({ cwd: site.cwd, env: site.env });
    const actions = new WorktreeActions(covey);
    const states = async () => (await actions.list()).map(({ state }) => state);
    return { session, covey, actions, states };
  }

  test("one child's is undone alone, is ready again, and can be redone or landed anew", async () => {
    const site = new UndoSite(FILES);
    const before = site.files;
    const { session, covey, actions, states } = await start(site, call("Land", { agents: ["a", "b"] }));
    const landed = site.files;
    expect((await session.undo({ agent: "a" })).landings).toEqual([childNamed(session, "a")]);
    expect([site.read("list.txt"), site.has("new"), await states()]).toEqual([
      lines({ 20: "B" }, "\r\n"),
      false,
      ["ready", "landed"],
    ]);
    await session.redo();
    expect([site.files, await states()]).toEqual([landed, ["landed", "landed"]]);
    await session.undo();
    expect([site.files, await states()]).toEqual([before, ["ready", "ready"]]);
    await actions.land(session, "all");
    expect(site.files).toEqual(landed);
    await covey.close();
  });

  test("the person's own, from another Covey, is a step of the child's session", async () => {
    const site = new UndoSite(FILES);
    const before = site.files;
    const { session, covey, actions, states } = await start(site, write("root", "x"));
    expect((await session.undo({ agent: "a" })).warnings.join()).toMatch(/works in a worktree/);
    await actions.apply(childNamed(session, "a"));
    await actions.land(await covey.openSession(), [childNamed(session, "b")]);
    expect((await sessionDiff(covey, session.id, { agent: "b" })).files.map(({ path }) => path)).toEqual([
      "dir",
      "dir/x",
      "list.txt",
    ]);
    expect([(await session.undo()).subject, await states()]).toEqual(["your landing", ["landed", "ready"]]);
    await session.undo();
    expect(site.files).toEqual({ ...before, "/root": expect.any(String) });
    await covey.close();
  });
});

describe("rewind", () => {
  async function twoPrompts() {
    const site = new UndoSite();
    const model = await site.model({ one: edit(2, "ONE"), two: [...edit(9, "TWO"), bash(opaque("touch made"))] });
    const session = await site.session();
    for (const marker of ["one", "two"]) await session.send(`[[${marker}]] go`);
    const [first = 0, second = 0] = (await session.rewindPoints()).map(({ seq }) => seq);
    const next = () => session.send("[[next]] go").then(() => model.heardBy("next"));
    return { site, session, first, second, next };
  }

  test("by default leaves the files and says which, and they can still be undone", async () => {
    const { site, session, second, next } = await twoPrompts();
    await session.rewind(second);
    expect(await next()).toMatch(/rewound this conversation, but not the files.*\n.*\nlist.txt\nmade/);
    expect([(await session.undo()).subject, site.read("list.txt")]).toEqual([
      'a rewound prompt ("[[two]] go")',
      lines({ 2: "ONE" }),
    ]);
  });

  test("takes back both, or on an overlap neither", async () => {
    const { site, session, first, next } = await twoPrompts();
    site.write("made", "mine");
    expect([(await session.rewind(first, { files: true }))?.conflicts, (await session.rewindPoints()).length]).toEqual([
      ["made"],
      2,
    ]);
    site.write("made", "");
    await session.rewind(first, { files: true });
    expect([site.read("list.txt"), site.has("made"), await next()]).toEqual([lines(), false, "[[next]] go"]);
  });

  test("takes back the files alone", async () => {
    const { site, session, second, next } = await twoPrompts();
    await session.rewind(second, { files: true, conversation: false });
    expect([site.read("list.txt"), await next()]).toEqual([
      lines({ 2: "ONE" }),
      expect.stringMatching(/\[\[two]].*The user undid/s),
    ]);
  });

  test("is offered three ways by the slash command", async () => {
    const { site, session } = await twoPrompts();
    const covey = await createCovey({ cwd: site.cwd, env: site.env });
    const client = sessionClient(covey, session);
    const choose = async (argument: string, index: number): Promise<string> => {
      const result = await client.request("command", { name: "rewind", argument });
      return (result.kind === "choice" && result.options[index]?.value) || "";
    };
    const argument = await choose(await choose("", 0), 1);
    expect(await client.request("command", { name: "rewind", argument })).toMatchObject({
      kind: "done",
      draft: "[[two]] go",
    });
    const { methods } = protocolSchemas();
    expect(methods.changes.result.parse(await client.request("changes", {})).patch).toMatch(/^\+ONE$/m);
    expect(methods.redo.result.parse(await client.request("redo", {})).files).toHaveLength(2);
    await covey.close();
  });

  test("with no checkpoints, still names what file tools and children changed", async () => {
    const site = new UndoSite();
    const model = await site.model({ root: [write("own", "x"), delegate("a")], a: [bash(opaque("touch made"))] });
    const session = await site.session({ settings: { checkpoints: false } });
    await session.send("[[root]] go");
    await session.rewind((await session.rewindPoints())[0]?.seq ?? 0);
    await session.send("[[next]] go");
    expect(model.heardBy("next")).toMatch(/but not the files.*\n.*\nown\nmade</);
  });

  test("tells again of an undo whose notice it has cut away", async () => {
    const { session, next } = await twoPrompts();
    await session.undo();
    await next();
    await session.rewind((await session.rewindPoints())[2]?.seq ?? 0);
    expect(await next()).toMatch(/The user undid.*\nmade/s);
  });
});

test("a denied file is undone but never named to a model, though the undo ran without the session's rules", async () => {
  const site = new UndoSite({ "hidden.key": "SECRET" });
  const model = await site.model({ root: [bash(opaque("rm h*; touch made"))], next: "ok" });
  const first = await site.session();
  await first.send("[[root]] go");
  await first.close();
  const idle = await site.session({ resume: true, session: { keep: "none" } });
  await idle.undo();
  await idle.close();
  await (await site.session({ resume: true, disallowedTools: ["Read(*.key)"] })).send("[[next]] go");
  expect([site.read("hidden.key"), model.heardBy("next")]).toEqual([
    "SECRET",
    expect.stringMatching(/changed:\nmade</),
  ]);
  expect(model.heardBy("next")).not.toMatch(/hidden|SECRET/);
});

test("after compaction the root is reminded of what its commands changed", async () => {
  const site = new UndoSite();
  const model = await site.model({
    root: ({ step, toolNames }) =>
      toolNames.length > 0 && step === 0
        ? bash(opaque("touch $(echo by)-command"))
        : "Words. ".repeat(toolNames.length > 0 ? 900 : 1),
  });
  const session = await site.session();
  await session.send("[[root]] go");
  await session.use(CONTEXT)?.compact({ signal: AbortSignal.timeout(60_000) });
  await session.send("[[next]] go");
  expect(model.requests.at(-1)?.heard).toMatch(/by commands too: by-command/);
});
