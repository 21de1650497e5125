// Each way back into a session keeps its flags and guards.
import { rmSync } from "node:fs";
import { bash, delegate } from "@covey/testing";
import { expect, test } from "vitest";
import { BYPASS, until, workspace } from "./harness.js";
import { MODEL, Tui } from "./tui-harness.js";

const NO_RM = [...BYPASS.args, "--disallowedTools", "Bash(rm:*)"];
const FILES = { "keep.txt": "x", "guard/.claude-plugin/plugin.json": { name: "guard" } };

test("after a kill, a child is still bound by the flags, wherever the session is resumed from", async () => {
  const ws = workspace(FILES);
  const root = [delegate("a"), "ok"];
  const first = await ws.model({ root, a: { hang: true } });
  const id = "00000000-0000-4000-8000-000000000001";
  const { child, done } = ws.start(ws.headless({ args: ["--session-id", id, "--plugin-dir", "guard", ...NO_RM] }));
  await until(() => first.of("a").length > 0, "the child");
  child.kill("SIGKILL");
  await done;

  const model = await ws.model({ root, a: [bash("rm keep.txt")] });
  const { code, stderr } = await ws.start(["-p", "--resume", id], { cwd: "~/" }).done;
  expect([code, model.resultsOf("a")[0].isError, ws.has("keep.txt")]).toEqual([0, true, true]);
  expect(stderr).toContain(`bypassPermissions, --disallowedTools Bash(rm:*), --plugin-dir ${ws.path("guard")}\n`);
});

test("a lost guard stops --continue before any call; a rewind works without it, and forgets nothing", async () => {
  const ws = workspace(FILES);
  const { json } = await ws.run({}, { args: ["--plugin-dir", "guard", ...NO_RM] });
  rmSync(ws.path("guard"), { recursive: true });
  expect((await ws.covey("sessions", "rewind", json.session_id, "1")).code).toBe(0);
  const model = await ws.model({ next: [bash("rm keep.txt")] });
  const stopped = await ws.covey("-p", "[[next]] go", "--continue");
  expect([stopped.code, stopped.stderr, model.requests]).toEqual([
    1,
    expect.stringContaining("--drop plugin:guard"),
    [],
  ]);
  expect((await ws.covey("-p", "[[next]] go", "--continue", "--drop", "plugin:guard")).code).toBe(0);
  expect([model.resultsOf("next")[0].isError, ws.has("keep.txt")]).toEqual([true, true]);
  expect((await ws.covey("-p", "go", "--drop", "trust")).code).toBe(2);
});

test("a batch that is run again keeps its mode and its rules", async () => {
  const ws = workspace({ ...FILES, items: "one\n" });
  const batch = ["batch", "--items", "items", "--prompt", "[[item]] {item}", ...MODEL];
  await ws.model({});
  await ws.covey(...batch, ...NO_RM);
  ws.write("items", "one\ntwo\n");
  await ws.model({ item: [bash("rm keep.txt"), bash("touch made")] });
  const { code, stderr } = await ws.covey(...batch);
  expect([code, ws.has("keep.txt"), ws.has("made")]).toEqual([0, true, true]);
  expect(stderr).toContain("Kept: --permission-mode bypassPermissions, --disallowedTools Bash(rm:*)");
});

test("/resume adds the process's rules to the session's, and /clear keeps both with the mode", async () => {
  const ws = workspace(FILES);
  const { json } = await ws.run({}, { args: NO_RM });
  const tries = (name: string) => [bash("rm keep.txt"), bash("mkdir denied"), bash(`touch ${name}`), `END ${name}`];
  await ws.model({ resumed: tries("resumed"), cleared: tries("cleared") });
  const tui = new Tui(ws, [...MODEL, "--disallowedTools", "Bash(mkdir:*)"], { rows: 40, columns: 140 });
  await tui.send(`/resume ${json.session_id}`);
  await tui.sees("--disallowedTools Bash(rm:*) Bash(mkdir:*)");
  await tui.send("[[resumed]] go");
  await tui.sees("END resumed", "Give a task");
  await tui.send("/clear");
  await tui.loses("END resumed");
  await tui.send("[[cleared]] go");
  await tui.sees("END cleared");
  expect(["keep.txt", "denied", "resumed", "cleared"].map((name) => ws.has(name))).toEqual([true, false, true, true]);
});
