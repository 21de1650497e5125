import { copyFileSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { runFiles } from "@covey/internal/run-files";
import { bash, delegate } from "@covey/testing";
import { expect, test } from "vitest";
import { lines } from "../../bootstrap/test/landing-site.js";
import { edit, opaque, snapshot, write } from "../../bootstrap/test/undo-site.js";
import { BYPASS, until, workspace } from "./harness.js";
import { KEY, MODEL, Tui } from "./tui-harness.js";

const SESSION = "0c0c0c0c-0c0c-4c0c-8c0c-0c0c0c0c0c0c";
const NEW = { args: [...BYPASS.args, "--session-id", SESSION] };

test("diff, undo, redo and rewind, as text and as JSON, and removal with the session", async () => {
  const ws = workspace({ "list.txt": lines() });
  const repository = snapshot(ws.path(".git"));
  await ws.run(
    { root: [...edit(2, "ROOT"), delegate("a", { name: "a" })], a: [bash(opaque("echo MADE > made"))] },
    NEW,
  );
  const sessions = (command: string, ...args: string[]) => ws.covey("sessions", command, "0c0c", ...args);
  const json = async (command: string, ...args: string[]) =>
    JSON.parse((await sessions(command, ...args, "--json")).stdout);

  expect((await sessions("diff")).stdout).toMatch(/^-line 2\n\+ROOT$.*^\+MADE$/ms);
  expect((await json("diff", "--agent", "a")).files).toEqual([{ path: "made", status: "added", added: 1, removed: 0 }]);
  expect(await json("undo", "--dry-run")).toMatchObject({ session_id: SESSION, dry_run: true, status: "ready" });
  expect((await sessions("undo", "--agent", "b")).code).toBe(2);
  expect((await sessions("undo", "--agent", "a")).stdout).toMatch(
    /^Undid the changes of a.*: 1 file.\n {2}deleted {2}made\n$/,
  );
  expect(await json("redo")).toMatchObject({ status: "done", files: [{ change: "added", path: "made" }] });
  expect(await sessions("redo")).toMatchObject({ code: 1, stdout: "There is nothing to redo.\n" });

  ws.write("list.txt", lines({ 2: "MINE" }));
  expect(await sessions("rewind", "1", "--files")).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("\n  list.txt\n"),
  });
  ws.write("list.txt", lines({ 2: "ROOT", 3: "MINE" }));
  expect(await json("rewind", "1", "--files")).toMatchObject({ rewound_to: { number: 1 }, files: { status: "done" } });
  expect([ws.read("list.txt"), ws.has("made"), snapshot(ws.path(".git"))]).toEqual([
    lines({ 3: "MINE" }),
    false,
    repository,
  ]);

  await sessions("remove");
  expect(readdirSync(ws.path("~/.covey/checkpoints"))).toEqual([]);
});

test("a session in use is undone by its own process, though that ends with the turn", async () => {
  const ws = workspace();
  await ws.model({
    root: [delegate("a", { name: "a" }), bash(opaque("echo x > second; sleep 60"))],
    a: [write("first", "x"), "ok"],
  });
  const { done } = ws.start(ws.headless(NEW));
  await until(() => ws.has("second"), "the command");
  const sessions = (command: string, ...args: string[]) => ws.covey("sessions", command, SESSION, ...args);
  const files = () => [ws.has("first"), ws.has("second")];
  expect((await sessions("diff")).stdout).toContain("+++ b/second");
  expect((await sessions("undo", "--agent", "b")).code).toBe(2);
  expect([(await sessions("undo", "--agent", "a")).code, files()]).toEqual([0, [false, true]]);
  expect([(await sessions("redo")).code, files()]).toEqual([0, [true, true]]);
  expect(await sessions("undo")).toMatchObject({ code: 0, stdout: expect.stringContaining("Stopped first: root") });
  await done;
  expect(files()).toEqual([false, false]);
  expect([(await sessions("redo")).code, files()]).toEqual([0, [true, true]]);
});

test("a session out of reach shows its diff and refuses an undo; after a kill, later edits are named and left", async () => {
  const ws = workspace({ "draft.txt": "draft" });
  const model = await ws.model({
    root: [
      write("first", "x"),
      bash(opaque("mkdir d; echo x > d/second; : > draft.txt; sleep 0.05; touch ~/begun; sleep 60")),
    ],
  });
  const { child, done } = ws.start(ws.headless(NEW));
  await until(() => ws.has("~/begun"), "the command");
  rmSync(runFiles(ws.path("~/.covey"), SESSION).socket);
  expect((await ws.covey("sessions", "diff", SESSION)).stdout).toContain("+++ b/first");
  expect(await ws.covey("sessions", "undo", SESSION)).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/cannot be reached.*Use undo there/),
  });
  child.kill("SIGKILL");
  await done;
  await until(() => ws.has(`~/.covey/checkpoints/${SESSION}/live/died`), "the mark of the kill");
  ws.write("mine", "x");
  const { stdout } = await ws.covey("sessions", "undo", SESSION);
  expect(stdout).toMatch(/Stopped first: root.\nLeft as it is, the change cannot be attributed.*\n {2}mine\n$/);
  expect([ws.read("draft.txt"), ws.has("first"), ws.has("d"), ws.has("mine"), model.requests.length]).toEqual([
    "draft",
    false,
    false,
    true,
    2,
  ]);
});

test("an interrupted command's changes are kept too", async () => {
  const ws = workspace();
  await ws.model({ root: [bash(opaque("rm README.md; sleep 60"))] });
  const { child, done } = ws.start(ws.headless(NEW));
  await until(() => !ws.has("README.md"), "the command");
  child.kill("SIGTERM");
  await done;
  expect([(await ws.covey("sessions", "undo", SESSION)).code, ws.has("README.md")]).toEqual([0, true]);
});

test("a session that the first release stored has no checkpoints, and says so", async () => {
  const ws = workspace();
  mkdirSync(ws.path("~/.covey/store"), { recursive: true });
  copyFileSync(
    new URL("../../store/test/fixtures/format-1.db", import.meta.url),
    ws.path("~/.covey/store/sessions.db"),
  );
  const listed = JSON.parse((await ws.covey("sessions", "list", "--json")).stdout);
  for (const { session_id, id = session_id } of listed.sessions ?? listed)
    expect(await ws.covey("sessions", "undo", id)).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("no checkpoints"),
    });
  expect.hasAssertions();
});

test("the terminal UI shows, undoes and redoes, for the session and for a child", async () => {
  const ws = workspace();
  await ws.model({
    root: [write("root.txt", "BY_ROOT\n"), delegate("a"), "Done."],
    a: [bash("echo BY_CHILD | tr _ - > a.txt")],
  });
  const tui = new Tui(ws, ["[[root]] go", ...MODEL, ...BYPASS.args]);
  const step = async (keys: string[], ...seen: (string | RegExp)[]): Promise<void> => {
    tui.type(...keys);
    await tui.sees(...seen);
  };
  await tui.sees("Done.");
  await step(["/diff", KEY.enter], "Changes of this session: 2 files", /\+ ?BY-CHILD/);
  await step([KEY.escape], "Give a task");
  await step(["/undo", KEY.enter], "Undid the changes of prompt 1");
  expect([ws.has("root.txt"), ws.has("a.txt")]).toEqual([false, false]);
  await step(["/redo", KEY.enter], "Redid the changes");
  await step([KEY.tab, KEY.up], "d diff · u undo");
  await step(["d"], /\+ ?BY-CHILD/);
  await step([KEY.escape], "d diff · u undo");
  await step(["u"], "Undo these changes?", /delete +a.txt/);
  await step([KEY.down, KEY.enter], /Undid the changes of a/);
  expect([ws.has("root.txt"), ws.has("a.txt")]).toEqual([true, false]);
});
