import { bash, call, delegate } from "@covey/testing";
import { expect, test } from "vitest";
import { project, until } from "../../bootstrap/test/app.js";
import { editor, pick } from "./editor.js";

const ASK = "session/request_permission";
const write = (file_path: string) => call("Write", { file_path, content: "new\n" });
const option = (label: string) => ({ label, description: `About ${label}` });
const questions = [
  { question: "Which store?", header: "Store", options: [option("SQLite"), option("Postgres")] },
  { question: "Which parts?", header: "Parts", multiSelect: true, options: [option("API"), option("UI")] },
];

test("an edit is asked about with its diff, and can be denied, allowed, or allowed with all later ones", async () => {
  const app = project();
  await app.model({ root: [write("a"), write("b"), write("c"), write("d"), "ok"] });
  const zed = await editor(app);
  const kinds = ["reject_once", "allow_once", "allow_always"];
  zed.answer = (params) => pick(kinds.shift() ?? "")(params);
  const id = await zed.open();
  await zed.prompt(id);

  expect(["a", "b", "c", "d"].map((name) => app.has(name))).toEqual([false, true, true, true]);
  expect(zed.sent(ASK)).toHaveLength(3);
  expect(zed.sent(ASK)[0].toolCall.content).toContainEqual({
    type: "diff",
    path: app.path("a"),
    oldText: null,
    newText: "new\n",
  });
  expect(zed.calls(id).map(({ status }) => status)).toEqual(["failed", "completed", "completed", "completed"]);
  expect(zed.updates(id, "current_mode_update")).toMatchObject([{ currentModeId: "acceptEdits" }]);
});

test("a command allowed for the session is not asked about again, and no file of settings is written", async () => {
  const app = project();
  await app.model({ root: [bash("node --eval 1"), bash("node --eval 1"), "ok"] });
  const zed = await editor(app);
  zed.answer = pick("allow_always");
  await zed.prompt(await zed.open());
  expect([zed.sent(ASK).length, app.has(".covey")]).toEqual([1, false]);
});

test.each([
  ["an option that was not offered", { outcome: { outcome: "selected", optionId: "allow" } }],
  ["a cancelled request", { outcome: { outcome: "cancelled" } }],
  ["an error", { error: { code: -32601, message: "Method not found" } }],
])("%s denies the call", async (_, answer) => {
  const app = project();
  await app.model({ root: [write("a"), "ok"] });
  const zed = await editor(app);
  zed.answer = () => answer;
  expect(await zed.prompt(await zed.open())).toBe("end_turn");
  expect(app.has("a")).toBe(false);
});

test("a cancel withdraws an open request", async () => {
  const app = project();
  await app.model({ root: [write("a")] });
  const zed = await editor(app);
  const id = await zed.open();
  zed.answer = () => zed.notify("session/cancel", { sessionId: id });
  expect(await zed.prompt(id)).toBe("cancelled");
  expect([zed.sent("$/cancel_request").length, zed.calls(id)[0].status, app.has("a")]).toEqual([1, "failed", false]);
});

test("a request that was open when the editor quit is asked again by the next one", async () => {
  const app = project();
  const model = await app.model({ root: [delegate("a"), "ok"], a: [write("a")] });
  const first = await editor(app);
  first.answer = () => undefined;
  const id = await first.open();
  void first.prompt(id);
  await until(() => first.sent(ASK).length > 0, "the request");
  await first.quit();

  const second = await editor(app);
  await second.load(id);
  await until(() => second.text(id).includes("2 agents are unfinished"), "the warning");
  expect(await second.prompt(id, "/continue")).toBe("end_turn");
  expect([second.sent(ASK).length, app.has("a"), model.requests.length]).toEqual([1, true, 4]);
  expect(second.calls(id).map(({ status }) => status)).toEqual(["completed", "completed"]);
});

test("a plan is shown whole, and approving it changes the mode", async () => {
  const app = project();
  await app.model({ root: [call("ExitPlanMode", { plan: "# THE_PLAN" }), write("a"), "ok"] });
  const zed = await editor(app, {}, { session: { permissionMode: "plan" } });
  zed.answer = pick("allow_always");
  await zed.prompt(await zed.open());
  expect(zed.sent(ASK)).toMatchObject([
    { toolCall: { kind: "switch_mode", content: [{ content: { text: "# THE_PLAN" } }] } },
  ]);
  expect(app.has("a")).toBe(true);
});

test("questions come as one form, which also takes the person's own words", async () => {
  const app = project();
  const model = await app.model({ root: [call("AskUserQuestion", { questions }), "ok"] });
  const zed = await editor(app, { elicitation: { form: {} } });
  zed.answer = () => ({ action: "accept", content: { other0: "MY_OWN", choice1: ["API", "UI"] } });
  await zed.prompt(await zed.open());
  expect(zed.sent("elicitation/create")).toHaveLength(1);
  expect(model.of("root")[1]?.latest).toMatch(/MY_OWN.*API, UI/s);
});

test("an editor without forms gets each question as a choice", async () => {
  const app = project();
  const model = await app.model({ root: [call("AskUserQuestion", { questions }), "ok"] });
  const zed = await editor(app);
  zed.answer = ({ options }) => ({ outcome: { outcome: "selected", optionId: options[1].optionId } });
  await zed.prompt(await zed.open());
  expect(zed.sent(ASK).map(({ toolCall }) => toolCall.title)).toEqual(["Which store?", "Which parts?"]);
  expect(model.of("root")[1]?.latest).toMatch(/Postgres.*UI/s);
});
