import { bash, type Script, type ServerRequest } from "@covey/testing";
import { expect, test } from "vitest";
import { gitState, lines, setLine } from "../../bootstrap/test/landing-site.js";
import { MODELS } from "../../bootstrap/test/repository.js";
import { until, type Workspace, workspace } from "./harness.js";

/** With no sandbox, an isolated child's commands and the check need the rule. */
const SHELL = ["--allowedTools", "Bash"];
const BATCH = ["batch", "--items", "items.txt", "--prompt", "[[{item}]] work", "--model", MODELS.anthropic, ...SHELL];

async function project(script: Script<ServerRequest>) {
  const ws = workspace({ "list.txt": lines(), "items.txt": Object.keys(script).join("\n") });
  return { ws, model: await ws.model(script) };
}

const rowsOf = (stdout: string) =>
  stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

async function states(ws: Workspace): Promise<Record<string, string>> {
  const { worktrees } = JSON.parse((await ws.covey("worktrees", "list", "--json")).stdout);
  return Object.fromEntries(worktrees.map((row: Record<string, string>) => [row.description, row.state]));
}

test("one command takes a batch with a conflict and a broken item to one green branch, and a second adds nothing", async () => {
  const { ws, model } = await project({
    a: [bash(setLine(2, "A"))],
    b: [bash(setLine(2, "B")), "Done.", bash("grep -v '^[<=>]' list.txt > new; mv new list.txt")],
    broken: [bash("touch broken")],
    idle: ["Nothing to do."],
  });
  const before = gitState(ws);
  const run = () => ws.covey(...BATCH, "--check", "! test -f broken", "--into", "out");
  const { code, stdout, stderr } = await run();
  expect(rowsOf(stdout).map(({ item, status, landing }) => [item, status, landing?.state, landing?.returns])).toEqual([
    ["a", "completed", "landed", undefined],
    ["b", "completed", "landed", 1],
    ["broken", "partial", undefined, undefined],
    ["idle", "completed", undefined, undefined],
  ]);
  expect([code, stderr]).toEqual([1, expect.stringMatching(/2 landed on out/)]);
  expect(ws.git("show", "out:list.txt")).toBe(lines({ 2: "B\nA" }));
  expect([gitState(ws), ws.git("status", "--porcelain")]).toEqual([before, ""]);

  await ws.covey("worktrees", "prune");
  expect(await states(ws)).toEqual({ broken: "failed_check" });
  const asked = model.of("b").length;
  await run();
  expect([ws.git("log", "--format=%s", "main..out"), model.of("b").length]).toEqual([
    "[[b]] work\n[[a]] work\n",
    asked,
  ]);
});

test("a branch that is checked out is refused before any model is called", async () => {
  const { ws, model } = await project({ a: ["Done."] });
  const { code, stderr } = await ws.covey(...BATCH, "--into", "main");
  expect([code, stderr, model.requests]).toEqual([2, expect.stringMatching(/main is checked out/), []]);
});

test("Ctrl-C while a child mends its work prints the rows, and the same command goes on", async () => {
  let hangs = true;
  const mend = () => (hangs ? { hang: true } : bash("grep -v '^[<=>]' list.txt > new; mv new list.txt"));
  const { ws, model } = await project({ a: [bash(setLine(2, "A"))], b: [bash(setLine(2, "B")), "Done.", mend] });
  const { child, done } = ws.start([...BATCH, "--land"]);
  await until(() => model.of("b").length === 3);
  child.kill("SIGINT");
  const { code, stdout } = await done;
  expect([code, rowsOf(stdout).length, ws.read("list.txt")]).toEqual([130, 2, lines({ 2: "A" })]);
  hangs = false;
  expect((await ws.covey(...BATCH, "--land")).code).toBe(0);
  expect(ws.read("list.txt")).toBe(lines({ 2: "B\nA" }));
});

test("worktrees land needs no model or key, keeps no session, and prune takes only what landed and is unchanged", async () => {
  const { ws } = await project({
    a: [bash(setLine(2, "A"))],
    b: [bash(setLine(2, "B"))],
    c: [bash("echo 1 > c.txt")],
    d: [bash("echo 1 > d.txt")],
  });
  const [a, b, c, d] = rowsOf((await ws.covey(...BATCH, "--worktree", "--max-concurrent-agents", "1")).stdout);
  for (const name of Object.keys(ws.env).filter((each) => /_(KEY|URL)$/.test(each))) delete ws.env[name];
  const sessions = (await ws.covey("sessions", "list", "--json")).stdout;
  for (const args of [[], ["--all", a.agent_id], ["--all", "--check", " "]])
    expect((await ws.covey("worktrees", "land", ...args)).code).toBe(2);
  expect((await ws.covey("worktrees", "land", a.agent_id, "nobody")).stderr).toMatch(/no worktree "nobody"/);
  expect(ws.git("status", "--porcelain")).toBe("");

  const refused = await ws.covey("worktrees", "land", a.agent_id, "--check", "true", "--disallowedTools", "Bash");
  expect(refused.stdout).toMatch(/check could not be run/);

  await ws.covey("worktrees", "apply", d.agent_id);
  const { code, stdout } = await ws.covey("worktrees", "land", "--all", "--json");
  expect([code, JSON.parse(stdout)]).toMatchObject([
    1,
    { landed: [{ id: a.agent_id }, { id: c.agent_id }], left: [{ id: b.agent_id, state: "conflict" }] },
  ]);
  expect((await ws.covey("sessions", "list", "--json")).stdout).toBe(sessions);
  ws.write(`~/.covey/worktrees/${c.agent_id}/later.txt`, "more");
  expect(await states(ws)).toEqual({ a: "landed", b: "conflict", c: "ready", d: "landed" });
  await ws.covey("worktrees", "prune");
  expect(await states(ws)).toEqual({ b: "conflict", c: "ready" });
});

test("a child that was killed at work is `working`, and does not land", async () => {
  const { ws, model } = await project({ a: [bash("echo half > a.txt"), { hang: true }] });
  const { child, done } = ws.start([...BATCH, "--worktree"]);
  await until(() => model.of("a").length === 2);
  child.kill("SIGKILL");
  await done;
  const { code, stdout } = await ws.covey("worktrees", "land", "--all");
  expect([code, stdout, ws.has("a.txt")]).toEqual([1, expect.stringMatching(/\[working\].*resume/), false]);
});

test("a landing with no check says that the children's own did not cover the merge", async () => {
  const { ws } = await project({ a: [bash("touch a")], b: [bash("touch b")] });
  await ws.covey(...BATCH, "--worktree", "--check", "true");
  expect((await ws.covey("worktrees", "land", "--all")).stdout).toMatch(/Landed 2[\s\S]*none ran on the merged result/);

  await ws.covey("worktrees", "prune");
  const { stdout } = await ws.covey("sessions", "undo");
  expect([ws.has("a"), stdout.includes("ready to land again")]).toEqual([false, false]);
});

test("a person is told why a check was refused, but not what a model would be", async () => {
  const { ws } = await project({ a: [bash("touch a")] });
  await ws.covey(...BATCH, "--worktree");
  const { stdout } = await ws.covey("worktrees", "land", "--all", "--check", "make", "--disallowedTools", "Bash(make)");
  expect(stdout).toContain("The check could not be run. Permission denied");
  expect(stdout).not.toContain("That is final");
});

test("--into warns of uncommitted edits, and an undo after it does not guess at earlier work", async () => {
  const { ws } = await project({ a: [bash(setLine(2, "A")), "Done."] });
  await ws.covey(...BATCH, "--land");
  // Git logs a branch's moves in whole seconds.
  const second = Math.floor(Date.now() / 1000);
  await until(() => Date.now() >= (second + 1) * 1000, "the next second");
  await ws.model({ a: [bash("touch later")] });
  const { stderr } = await ws.covey(...BATCH, "--fresh", "--into", "out");
  expect(stderr).toMatch(/uncommitted changes in list.txt.* out will not have them/);

  const refused = await ws.covey("sessions", "undo");
  expect([refused.code, ws.read("list.txt")]).toEqual([1, lines({ 2: "A" })]);
  const [, id = ""] = /on the branch out.*sessions undo (\S+)/.exec(refused.stderr) ?? [];
  expect([(await ws.covey("sessions", "undo", id)).code, ws.read("list.txt")]).toEqual([0, lines()]);
  expect(await ws.covey("undo")).toMatchObject({ code: 2, stderr: expect.stringContaining("covey sessions undo") });
});
