import { once } from "node:events";
import { readdirSync, statSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { attachToSession } from "@covey/services";
import { bash, delegate } from "@covey/testing";
import { expect, test } from "vitest";
import { BYPASS, count, range, running, uniqueSleep, until, type Workspace, workspace } from "./harness.js";

const WAIT = "until [ -e go ]; do sleep 0.05; done";

/** The session is stopped when the test ends, whatever became of it. */
async function detach(ws: Workspace, args = ws.headless(), stdin = ""): Promise<string> {
  const { code, stdout, stderr } = await ws.start([...args, "--detach"], { stdin }).done;
  expect(code, stderr).toBe(0);
  const id = stdout.startsWith("{") ? JSON.parse(stdout).session_id : stdout.trim();
  ws.stopAtEnd(id);
  return id;
}

const stateOf = async (ws: Workspace) =>
  JSON.parse((await ws.covey("sessions", "list", "--json")).stdout).sessions[0].state;
const follow = (ws: Workspace, id: string, ...args: string[]) => ws.start(["sessions", "follow", id, ...args]);
const linesOf = (text: string) =>
  text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

test("a detached run takes piped input, and is followed alike while it runs and after it has ended", async () => {
  const ws = workspace();
  await ws.model({ root: [delegate("a"), "ANSWER"], a: [bash("echo EAR''LY"), bash("rm x"), bash(WAIT), "CHILD"] });
  const args = ["-p", "--model", "anthropic/claude-sonnet-4-5", ...BYPASS.args, "--disallowedTools", "Bash(rm:*)"];
  const id = await detach(ws, args, "[[root]] begin");
  const live = follow(ws, id, "--output-format", "stream-json");
  await until(() => live.output.stdout.includes("sleep 0.05"), "the history");
  expect(await stateOf(ws)).toBe("working");
  ws.write("go", "");

  const first = await live.done;
  const later = await follow(ws, id, "--output-format", "stream-json").done;
  const kinds = (text: string) => linesOf(text).map(({ type, subtype }) => subtype ?? type);
  expect([first.code, later.code, count(first.stdout, "EARLY")]).toEqual([0, 0, 1]);
  expect(kinds(later.stdout)).toEqual(kinds(first.stdout));
  expect(linesOf(later.stdout).at(-1)).toMatchObject({
    result: "ANSWER",
    num_turns: 2,
    permission_denials: [{ tool_name: "Bash" }],
  });
  expect((await follow(ws, id).done).stdout).toBe("ANSWER\n");
  await until(() => !running(ws.root), "its process to end");
  await ws.covey("sessions", "remove", id);
  expect(readdirSync(ws.path("~/.covey/run"))).toEqual([]);
});

test("an approval waits for someone, the first answer counts, and the session stays while a person is attached", async () => {
  const ws = workspace();
  await ws.model({ root: [bash("touch made"), "ANSWER"], next: ["MORE"] });
  const id = await detach(ws);
  await until(async () => (await stateOf(ws)) === "needs_you", "the approval");
  const follower = follow(ws, id);
  await until(() => follower.output.stderr.includes(`touch made). To answer: covey attach ${id}`), "the hint");

  const [one, two] = await Promise.all(range(2).map(() => attachToSession(ws.path("~/.covey"), id)));
  const requestId = one.state.approvals[0].id;
  await one.request("answer", { requestId, answer: { decision: "allow" } });
  await expect(two.request("answer", { requestId, answer: { decision: "deny" } })).rejects.toThrow(/was answered/);
  expect([(await follower.done).stdout, ws.has("made"), two.state.approvals]).toEqual(["ANSWER\n", true, []]);

  expect(await two.request("send", { prompt: "[[next]] go" })).toMatchObject({ text: "MORE" });
  for (const client of [one, two]) client.leave();
  await until(async () => (await stateOf(ws)) === null, "its end");
  expect((await follow(ws, id).done).stdout).toBe("MORE\n");
});

test("stop ends its commands, a follower fails as -p would, and a detached resume finishes the work", async () => {
  const ws = workspace();
  const sleep = uniqueSleep(300);
  await ws.model({ root: [delegate("a"), "ANSWER"], a: [bash(`touch begun; ${sleep}`), "CHILD"] });
  const id = await detach(ws, ws.headless(BYPASS));
  const follower = follow(ws, id, "--output-format", "stream-json");
  await until(() => running(sleep) && follower.output.stdout.includes(sleep), "the command");
  expect(await ws.covey("-p", "--resume", id, "--detach")).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/in use|another/i),
  });

  expect(await ws.covey("sessions", "stop", id)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining(`--resume ${id}`),
  });
  expect(running(sleep)).toBe(false);
  expect(await follower.done).toMatchObject({ code: 130, stderr: expect.stringContaining("1 child is unfinished") });
  expect((await ws.covey("sessions", "stop", id)).stdout).toContain("is not running");
  expect(await detach(ws, ["-p", "--resume", id])).toBe(id);
  expect(await follow(ws, id).done).toMatchObject({ code: 0, stdout: "ANSWER\n" });
});

test("what is wrong at the start is said by the command that the person typed", async () => {
  const ws = workspace();
  await ws.model({});
  const refused = await ws.covey("-p", "go", "--model", "nowhere/x", "--detach");
  expect(refused).toMatchObject({ code: 1, stdout: "", stderr: expect.stringContaining("nowhere") });
  expect(await ws.covey("go", "--detach")).toMatchObject({ code: 2, stderr: expect.stringContaining("needs -p") });
  expect(readdirSync(ws.path("~/.covey/run"))).toEqual([]);
});

test("a run in a deep home has a private socket, a client that never reads or sends junk holds nothing up, and a kill is seen", async () => {
  const ws = workspace();
  const home = ws.path(`~/${"deep/".repeat(30)}covey`);
  ws.env.COVEY_HOME = home;
  const big = range(12).map((i) => bash(`head -c ${28_000 + i} /dev/zero | tr '\\0' x`));
  await ws.model({ root: [bash(`touch begun; ${WAIT}`), ...big, bash("touch done"), { hang: true }] });
  const run = ws.start(ws.headless(BYPASS));
  await until(() => ws.has("begun"), "the start");
  const [name = ""] = readdirSync(join(home, "run"));
  expect([join(home, "run"), join(home, "run", name)].map((path) => statSync(path).mode & 0o777)).toEqual([
    0o700, 0o600,
  ]);

  const { withAddress } = await import("../../services/src/client/socket/address.js");
  const open = () =>
    withAddress(join(home, "run", name), async (address) => {
      const socket = connect(address).on("error", () => {});
      await once(socket, "connect");
      return socket;
    });
  const [stalled, junk] = [await open(), await open()];
  stalled.pause().write('{"type":"attach","version":1}\n');
  junk.write("\u0000{\n");
  expect(String(await once(junk, "data"))).toContain("not JSON");
  const { session_id: id } = JSON.parse((await ws.covey("sessions", "list", "--json")).stdout).sessions[0];
  const follower = follow(ws, id, "--output-format", "stream-json");
  ws.write("go", "");
  await until(() => ws.has("done") && follower.output.stdout.includes("touch done"), "the work");

  run.child.kill("SIGKILL");
  const { code, stdout } = await follower.done;
  expect([code, linesOf(stdout).at(-1).errors, count(stdout, "touch done")]).toEqual([
    1,
    ["Its process ended before its work did."],
    1,
  ]);
  for (const socket of [stalled, junk]) socket.destroy();
});

test("a batch and a workflow detach too, and a follower gets what they printed and their exit code", async () => {
  const script = 'export const meta = { name: "w", description: "d" };\nreturn await agent("[[good]] go");';
  const ws = workspace({ "w.js": script, "items.txt": "good\nbad\n" });
  await ws.model({ good: ["FINE"], bad: { status: 400, message: "refused" } });
  const model = ["--model", "anthropic/claude-sonnet-4-5"];
  const batch = await detach(ws, ["batch", "--items", "items.txt", "--prompt", "[[{item}]] go", ...model]);
  const workflow = await detach(ws, ["workflow", "run", "w.js", "--json", ...model]);

  const rows = await follow(ws, batch).done;
  expect([
    rows.code,
    linesOf(rows.stdout)
      .map(({ status }) => status)
      .sort(),
  ]).toEqual([1, ["completed", "failed"]]);
  const ran = await follow(ws, workflow).done;
  expect([ran.code, JSON.parse(ran.stdout)]).toMatchObject([0, { session_id: workflow, result: "FINE" }]);
});
