import { bash, call, delegate } from "@covey/testing";
import { expect, test } from "vitest";
import { BYPASS, running, uniqueSleep, until, type Workspace, workspace } from "./harness.js";
import { KEY, MODEL, Tui } from "./tui-harness.js";

const ID = "0b5e7a3c-1111-4222-8333-444455556666";
const START = [...MODEL, "--session-id", ID];
const WAIT = "touch begun; until [ -e go ]; do sleep 0.05; done; touch finished";

function scene(files?: Record<string, object>): Workspace {
  const ws = workspace(files);
  ws.stopAtEnd(ID);
  return ws;
}

const stateOf = async (ws: Workspace) =>
  JSON.parse((await ws.covey("sessions", "list", "--json")).stdout).sessions[0].state;

test("/detach gives the terminal back for good, and the running command goes on", async () => {
  const ws = scene();
  await ws.model({ root: [delegate("a"), "ANSWER"], a: [bash(WAIT)] });
  const script =
    '"$@"; echo "BACK $?"; stty raw; before=$(stty -g); echo RAW; read _; [ "$before" = "$(stty -g)" ] && echo UNTOUCHED';
  const tui = new Tui(ws, [...START, ...BYPASS.args, "[[root]] begin"], { script, columns: 120 });
  await until(() => ws.has("begun"), "the command");
  await tui.send("/detach");
  await tui.sees(`covey attach ${ID}`, "BACK 0", "RAW");
  expect([tui.isRestored, await stateOf(ws)]).toEqual([true, "working"]);

  ws.write("go", "");
  expect(await ws.covey("sessions", "follow", ID)).toMatchObject({ code: 0, stdout: "ANSWER\n" });
  await until(async () => (await stateOf(ws)) === null, "its end");
  tui.type("\n");
  await tui.sees("UNTOUCHED");
});

test("two terminals attach, the first answer closes the other's question, and leaving ends nothing", async () => {
  const ws = scene();
  await ws.model({ root: [delegate("a"), "ANSWER"], a: [bash("touch made")], next: [{ hang: true }] });
  await ws.covey("-p", "[[root]] begin", ...START, "--detach");
  await until(async () => (await stateOf(ws)) === "needs_you", "the approval");
  const [one, two] = [new Tui(ws, ["attach", ID.slice(0, 8)]), new Tui(ws, ["attach"])];
  await two.sees("Attach to which session?", "needs you · [[root]] begin");
  two.type(KEY.enter);
  for (const tui of [one, two]) await tui.sees("touch made", "1. Yes");

  two.type("1");
  await one.loses("1. Yes");
  await one.sees("[[root]] begin", "ANSWER");
  await one.send("[[next]] FROM_ONE");
  await two.sees("FROM_ONE");
  one.type("\x1b[Z\x1b[Z");
  await two.sees("plan · ");
  await one.send("/exit");
  expect([await one.exited, await stateOf(ws)]).toEqual([0, "working"]);
  expect(one.screen).toContain("It goes on in the background");

  await ws.covey("sessions", "stop", ID);
  expect([await two.exited, two.isRestored]).toEqual([0, true]);
  expect(two.screen).toContain("To carry on: covey --resume");
});

test.each([true, false])("when the terminal closes and keepRunning is %s", async (keepRunning) => {
  const ws = scene({ "~/.covey/settings.json": { keepRunning } });
  const sleep = uniqueSleep(300);
  await ws.model({ root: [call("Bash", { command: sleep, run_in_background: true }), bash(WAIT), "ANSWER"] });
  const tui = new Tui(ws, [...START, ...BYPASS.args, "[[root]] begin"]);
  await until(() => ws.has("begun"), "the command");
  (tui.pty as unknown as { destroy(): void }).destroy();
  await tui.exited;
  if (keepRunning) {
    ws.write("go", "");
    expect((await ws.covey("sessions", "follow", ID)).stdout).toBe("ANSWER\n");
    expect([ws.has("finished"), running(sleep), await stateOf(ws)]).toEqual([true, true, "working"]);
    await ws.covey("sessions", "stop", ID);
  }
  await until(async () => !running(sleep) && (await stateOf(ws)) === null, "its end");
});

test("attach says why it cannot", async () => {
  const ws = workspace();
  await ws.run({ root: ["ok"] }, { args: ["--session-id", ID] });
  const tui = new Tui(ws, ["attach", ID], { columns: 160 });
  expect(await tui.exited).toBe(1);
  expect(tui.screen).toContain(`is not running. To open it: covey --resume ${ID}`);
  expect(await ws.covey("attach")).toMatchObject({ code: 2, stderr: expect.stringContaining("sessions follow") });
});

test("a terminal that attaches during a batch shows its progress, and no more once it has ended", async () => {
  const ws = scene();
  for (const name of ["a.txt", "b.txt"]) ws.write(name, "");
  await ws.model({ "*": [bash(WAIT), "DONE"] });
  const one = new Tui(ws, [...START, ...BYPASS.args]);
  await one.sees("Give a task");
  await one.send("/batch *.txt Look at {item}");
  await one.sees("Run 2 children");
  one.type(KEY.enter);
  await one.sees("0/2");
  const two = new Tui(ws, ["attach", ID]);
  await two.sees("0/2");
  ws.write("go", "");
  await two.sees("a.txt: DONE", "b.txt: DONE");
  await two.loses("esc to stop");
});

test("what an attached terminal began in a detached session goes on when it leaves, though no agent is at work", async () => {
  const ws = scene();
  await ws.model({ root: [bash("touch made"), "ANSWER"] });
  await ws.covey("-p", "[[root]] begin", ...START, "--detach");
  const tui = new Tui(ws, ["attach", ID]);
  await tui.sees("1. Yes");
  tui.type("1");
  await tui.sees("ANSWER");
  await tui.send("!touch begun; until [ -e go ]; do sleep 0.05; done; sleep 1; touch finished");
  await until(() => ws.has("begun"), "the command");
  await tui.send("/exit");
  await tui.exited;
  ws.write("go", "");
  await until(async () => (await stateOf(ws)) === null, "its end");
  expect(ws.has("finished")).toBe(true);
});

test("a session that was detached from the UI ends with its work, though another terminal answered for it", async () => {
  const ws = scene();
  await ws.model({ root: [bash("touch made"), "ANSWER"] });
  const one = new Tui(ws, START);
  await one.sees("Give a task");
  await one.send("[[root]] begin");
  await one.sees("1. Yes");
  one.type("/detach", KEY.enter);
  await one.exited;
  const two = new Tui(ws, ["attach", ID]);
  await two.sees("1. Yes");
  two.type("1");
  await two.sees("ANSWER");
  two.type(KEY.ctrl("d"));
  await until(async () => (await stateOf(ws)) === null, "its end");
});
