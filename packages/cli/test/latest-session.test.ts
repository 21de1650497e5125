import { delegate } from "@covey/testing";
import { expect, test } from "vitest";
import { write } from "../../bootstrap/test/undo-site.js";
import { BYPASS, until, workspace } from "./harness.js";

test("with no id, show, diff, undo and redo mean this folder's latest session", async () => {
  const ws = workspace();
  expect(await ws.covey("sessions", "undo")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("No session was begun in"),
  });
  await ws.run({ root: [write("first.txt", "1")] }, BYPASS);
  await ws.run({ root: [write("second.txt", "2")] }, BYPASS);

  const { session_id, files } = JSON.parse((await ws.covey("sessions", "diff", "--json")).stdout);
  expect(files).toMatchObject([{ path: "second.txt" }]);
  expect((await ws.covey("sessions", "show")).stdout).toContain(session_id);
  await ws.covey("sessions", "undo");
  expect([ws.has("first.txt"), ws.has("second.txt")]).toEqual([true, false]);
  await ws.covey("sessions", "redo");
  expect(ws.has("second.txt")).toBe(true);
});

test("after a landing, they mean its child's session, though others are newer", async () => {
  const ws = workspace();
  await ws.run({ root: [delegate("a", { isolation: "worktree" })], a: [write("landed.txt", "1")] }, BYPASS);
  await ws.run({ root: [write("newer.txt", "2")] }, BYPASS);
  await ws.covey("worktrees", "land", "--all");
  await ws.run({ root: ["Only an answer."] });
  expect(ws.has("landed.txt")).toBe(true);

  await ws.covey("sessions", "undo");
  expect([ws.has("landed.txt"), ws.has("newer.txt")]).toEqual([false, true]);
});

test("a running session is not undone unless it is named", async () => {
  const ws = workspace();
  const model = await ws.model({ root: [write("made.txt", "1"), { hang: true }] });
  const { child, done } = ws.start(ws.headless(BYPASS));
  await until(() => model.requests.length === 2, "the second request");
  const { code, stderr } = await ws.covey("sessions", "undo");
  child.kill("SIGTERM");
  await done;
  expect([code, stderr, ws.has("made.txt")]).toEqual([1, expect.stringContaining("here is running"), true]);
});
