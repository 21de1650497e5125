import { bash, delegate } from "@covey/testing";
import { expect, test } from "vitest";
import { project, read, running, uniqueSleep, until } from "../../bootstrap/test/app.js";
import { type Editor, editor } from "./editor.js";

const SUBAGENTS = { subagents: {} };
const BYPASS = { session: { permissionMode: "bypassPermissions" } } as const;
const DEEP = { "~/.covey/settings.json": { subagents: { maxDepth: 2 } } };
const NESTED = {
  root: [delegate("a"), "ROOT"],
  a: [delegate("b"), "A"],
  b: [read("README.md"), bash("touch made"), "B"],
};
const statesOf = (zed: Editor, parent: string) =>
  zed.updates(parent, "subagent_update").map(({ state }) => state.stopReason ?? state.state);

test("each child is a session that its parent announces first, and that asks for itself", async () => {
  const app = project(DEEP);
  await app.model(NESTED);
  const zed = await editor(app, SUBAGENTS);
  const id = await zed.open();
  await zed.prompt(id);

  const [a = ""] = zed.children(id);
  const [b = ""] = zed.children(a);
  expect([id, a, b].map((each) => zed.text(each))).toEqual(["ROOT", "A", "B"]);
  expect(zed.sent("session/update").find((params) => JSON.stringify(params).includes(b))).toMatchObject({
    sessionId: a,
    update: { sessionUpdate: "subagent_update", capabilities: { cancel: {} } },
  });
  expect(zed.updates(b, "session_message")).toMatchObject([
    { senderSessionId: a, content: [{ text: expect.stringContaining("[[b]]") }] },
  ]);
  expect(zed.calls(id)).toMatchObject([{ status: "completed", content: [{ type: "session", sessionId: a }] }]);
  expect(zed.sent("session/request_permission")).toMatchObject([{ sessionId: b }]);
  expect(statesOf(zed, a)).toEqual(["running", "requires_action", "running", "end_turn"]);
  await expect(zed.prompt(a)).rejects.toThrow(/only be watched and cancelled/);

  await zed.quit();
  const later = await editor(app, SUBAGENTS);
  await later.load(id);
  expect([id, a, b].map((each) => later.text(each))).toEqual(["ROOT", "A", "B"]);
  for (const each of [id, a, b])
    expect(later.calls(each)).toEqual(zed.calls(each).map((call) => ({ ...call, sessionUpdate: expect.anything() })));
  expect(statesOf(later, a).at(-1)).toBe("end_turn");
});

test("without that capability a child is one tool call with progress, and its request is asked in the root's session", async () => {
  const app = project(DEEP);
  await app.model(NESTED);
  const zed = await editor(app);
  const id = await zed.open();
  await zed.prompt(id);

  expect(new Set(zed.sent("session/update").map(({ sessionId }) => sessionId))).toEqual(new Set([id]));
  expect([zed.text(id), app.has("made")]).toEqual(["ROOT", true]);
  const [child, asked] = zed.calls(id);
  expect(child).toMatchObject({ status: "completed", content: [{ content: { text: "A" } }] });
  const progress = zed.updates(id, "tool_call_update").filter(({ toolCallId }) => toolCallId === child.toolCallId);
  expect(JSON.stringify(progress)).toContain("Read README.md");
  expect(asked).toMatchObject({
    status: "completed",
    title: expect.stringMatching(/^general-purpose \(.*\): touch made$/),
  });
  expect(zed.sent("session/request_permission")).toMatchObject([
    { sessionId: id, toolCall: { toolCallId: asked.toolCallId } },
  ]);
});

test("cancelling a child stops it alone", async () => {
  const app = project();
  const sleep = uniqueSleep(300);
  await app.model({ root: [delegate("a"), "ROOT"], a: [bash(sleep)] });
  const zed = await editor(app, SUBAGENTS, BYPASS);
  const id = await zed.open();
  const prompt = zed.prompt(id);
  await until(() => running(sleep), "the command");
  zed.notify("session/cancel", { sessionId: zed.children(id)[0] });
  expect([await prompt, running(sleep), zed.text(id), statesOf(zed, id).at(-1)]).toEqual([
    "end_turn",
    false,
    "ROOT",
    "cancelled",
  ]);
});

test("a background child keeps its call and the prompt open, and a cancel stops it and wakes nobody", async () => {
  const app = project();
  const sleep = uniqueSleep(300);
  const model = await app.model({ root: [delegate("a", { run_in_background: true }), "WAITING"], a: [bash(sleep)] });
  const zed = await editor(app, {}, BYPASS);
  const id = await zed.open();
  const prompt = zed.prompt(id);
  await until(
    () => running(sleep) && zed.updates(id, "usage_update").length > 0 && zed.text(id) === "WAITING",
    "the work",
  );
  expect(zed.calls(id)).toMatchObject([{ status: "in_progress" }]);
  zed.notify("session/cancel", { sessionId: id });
  expect([await prompt, running(sleep), zed.calls(id)[0].status]).toEqual(["cancelled", false, "failed"]);
  await zed.prompt(id, "[[next]] go");
  expect(model.of("root")).toHaveLength(2);
});

test("an isolated child's places are in its worktree", async () => {
  const app = project();
  await app.model({ root: [delegate("a", { isolation: "worktree" }), "ok"], a: [read("README.md")] });
  const zed = await editor(app, SUBAGENTS);
  const id = await zed.open();
  await zed.prompt(id);
  const { sessionId, cwd } = zed.updates(id, "subagent_update")[0];
  expect(cwd).toContain("worktrees");
  expect(zed.calls(sessionId)[0].locations).toEqual([{ path: `${cwd}/README.md` }]);
});
