import { mkdirSync, symlinkSync } from "node:fs";
import { bash, call } from "@covey/testing";
import { expect, test } from "vitest";
import { project, read, running, uniqueSleep, until } from "../../bootstrap/test/app.js";
import { editor, pick } from "./editor.js";

const SERVER = `require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  const result = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "ide", version: "1" } },
    "tools/list": { tools: [{ name: "title", inputSchema: { type: "object" } }] },
    "tools/call": { content: [{ type: "text", text: process.env.WORD }] },
  }[method];
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...(result ? { result } : { error: { code: -32601, message: "no" } }) }));
});`;

test("a load shows the conversation without what was rewound, and a resume shows nothing", async () => {
  const app = project();
  const model = await app.model({ root: [read("README.md"), "FIRST"], gone: ["REWOUND"], next: ["NEXT"] });
  const first = await editor(app);
  const id = await first.open();
  await first.prompt(id);
  await first.prompt(id, "[[gone]] go");
  await first.prompt(id, "/rewind 2");
  await first.request("session/close", { sessionId: id });
  await expect(first.prompt(id)).rejects.toThrow(id);

  const second = await editor(app);
  await Promise.all([second.load(id), second.load(id, "session/resume")]);
  expect([second.text(id, "user_message_chunk"), second.text(id)]).toEqual(["[[root]] begin", "FIRST"]);
  expect(second.calls(id)).toMatchObject([{ status: "completed" }]);
  await expect(first.load(id)).rejects.toThrow(/in use|open|another/i);
  await second.quit();

  await first.load(id, "session/resume");
  await first.prompt(id, "[[next]] go");
  expect(first.text(id).match(/FIRST/g)).toHaveLength(1);
  expect(JSON.stringify(model.of("next")[0]?.body)).toContain("FIRST");
});

test("sessions in two folders work at once, each under its own rules, and closing one leaves the other", async () => {
  const app = project({
    "note.txt": "IN_ONE",
    "~/two/note.txt": "CANARY",
    "~/two/.covey/settings.json": { permissions: { deny: ["Read(note.txt)"] } },
  });
  const sleep = uniqueSleep(300);
  const model = await app.model({
    one: [read("note.txt"), bash("until [ -e go ]; do sleep 0.05; done"), "ONE"],
    two: [read("note.txt"), bash(sleep)],
  });
  const zed = await editor(app);
  const [one, two] = await Promise.all([zed.open(), zed.open({ cwd: app.path("~/two") })]);
  const prompts = [zed.prompt(one, "[[one]] go"), zed.prompt(two, "[[two]] go")];
  await until(() => running(sleep), "the command");
  await zed.request("session/close", { sessionId: two });
  app.write("go", "");
  expect([await Promise.all(prompts), running(sleep)]).toEqual([["end_turn", "cancelled"], false]);
  expect(model.of("one")[1]?.latest).toContain("IN_ONE");
  expect(model.of("two")[1]?.latest).not.toContain("CANARY");
  await expect(zed.load(two)).rejects.toThrow(/works in .*two, not in/);
});

test("sessions are listed by folder, also through a symlink, in pages, and can be deleted", async () => {
  const app = project();
  await app.model({ root: ["ok"] });
  const { createCovey } = await import("../../bootstrap/src/index.js");
  const covey = await createCovey({ cwd: app.cwd, env: app.env });
  for (let at = 0; at < 50; at++)
    await (await covey.ports.store.create({ id: `old-${at}`, cwd: app.cwd, at })).release();
  await covey.close();
  const cwd = app.path("~/link");
  symlinkSync(app.cwd, cwd);
  mkdirSync(app.path("~/empty"));
  const zed = await editor(app);
  const id = await zed.open({ cwd });
  await zed.prompt(id);

  const { sessions, nextCursor } = await zed.request("session/list", { cwd });
  expect(sessions[0]).toMatchObject({ sessionId: id, cwd, title: "[[root]] begin" });
  expect(zed.updates(id, "session_info_update")).toMatchObject([{ title: "[[root]] begin" }]);
  expect(await zed.request("session/list", { cwd, cursor: nextCursor })).toEqual({
    sessions: [expect.objectContaining({ sessionId: "old-0" })],
  });
  expect(await zed.request("session/list", { cwd: app.path("~/empty") })).toEqual({ sessions: [] });
  await expect(zed.request("session/list", { cursor: "x" })).rejects.toThrow(/no cursor/);
  await zed.request("session/delete", { sessionId: id });
  await expect(zed.load(id)).rejects.toThrow(id);
});

test("the mode, the model and the level are options, which a load keeps", async () => {
  const app = project();
  const model = await app.model({ root: [call("Write", { file_path: "a", content: "" }), "ok"] });
  const zed = await editor(app);
  const sessionId = await zed.open();
  const set = (configId: string, value: string) =>
    zed.request("session/set_config_option", { sessionId, configId, value });
  await zed.request("session/set_mode", { sessionId, modeId: "acceptEdits" });
  await set("reasoning", "low");
  await set("model", "openai/gpt-5");
  await expect(set("mode", "yolo")).rejects.toThrow(/"yolo" is not one of default/);
  await expect(set("colour", "red")).rejects.toThrow(/not "colour"/);
  await expect(set("model", "nowhere/x")).rejects.toThrow(/nowhere/);
  await zed.prompt(sessionId);
  expect(model.requests[0]?.body).toMatchObject({ model: "gpt-5", reasoning: { effort: "low" } });
  expect(zed.sent("session/request_permission")).toEqual([]);
  await zed.quit();

  const { configOptions } = await (await editor(app)).load(sessionId);
  expect(configOptions).toMatchObject(["acceptEdits", "openai/gpt-5", "low"].map((currentValue) => ({ currentValue })));
});

test("the client's MCP servers are used, and one that cannot start is named", async () => {
  const app = project();
  const model = await app.model({ root: [call("mcp__my_ide__title", {}), "ok"] });
  const zed = await editor(app, { session: { notices: {} } });
  const mcpServers = [
    { name: "my ide", command: process.execPath, args: ["-e", SERVER], env: [{ name: "WORD", value: "FROM_THE_IDE" }] },
    { name: "broken", command: app.path("absent"), args: [], env: [] },
  ];
  const id = await zed.open({ mcpServers });
  await zed.prompt(id);
  expect(model.of("root")[1]?.latest).toContain("FROM_THE_IDE");
  expect(zed.updates(id, "notice")).toMatchObject([{ title: expect.stringContaining("broken") }]);
});

test("a folder that is not there, and what Covey does not offer, are refused by name", async () => {
  const zed = await editor(project());
  await expect(zed.open({ cwd: "relative" })).rejects.toThrow(/absolute path/);
  await expect(zed.open({ additionalDirectories: ["relative"] })).rejects.toThrow(/additionalDirectories.*"relative"/);
  await expect(zed.open({ cwd: process.execPath })).rejects.toThrow(/path of a folder/);
});

test("additional folders are open to their session alone, and each load says which there are", async () => {
  const app = project({ "~/library/note.txt": "IN_THE_LIBRARY" });
  const look = [read(app.path("~/library/note.txt")), "ok"];
  const model = await app.model({ with: look, other: look, loaded: look, without: look });
  const zed = await editor(app);
  zed.answer = pick("reject_once");
  const additionalDirectories = [app.path("~/library")];
  const [sessionId, other] = [await zed.open({ additionalDirectories }), await zed.open()];
  await zed.prompt(sessionId, "[[with]] go");
  await zed.prompt(other, "[[other]] go");
  await expect(zed.load(sessionId)).rejects.toThrow(/close this session before/);
  await zed.request("session/close", { sessionId });
  await zed.request("session/resume", { sessionId, cwd: app.cwd, mcpServers: [], additionalDirectories });
  await zed.prompt(sessionId, "[[loaded]] go");
  await zed.request("session/close", { sessionId });
  await zed.load(sessionId, "session/resume");
  await zed.prompt(sessionId, "[[without]] go");

  const saw = ["with", "other", "loaded", "without"].map((name) =>
    model.of(name)[1]?.latest.includes("IN_THE_LIBRARY"),
  );
  expect(saw).toEqual([true, false, true, false]);
});

test("a session that had no prompt is in no list, and loads with its options until it is deleted", async () => {
  const app = project();
  await app.model({ root: ["HELLO"] });
  const first = await editor(app);
  const [sessionId, deleted] = [await first.open(), await first.open()];
  await first.request("session/set_mode", { sessionId, modeId: "plan" });
  await first.request("session/delete", { sessionId: deleted });
  await first.quit();

  const second = await editor(app);
  expect(await second.request("session/list", {})).toEqual({ sessions: [] });
  await expect(second.load(deleted)).rejects.toThrow(deleted);
  expect((await second.load(sessionId)).modes.currentModeId).toBe("plan");
  await second.prompt(sessionId);
  await second.quit();

  const third = await editor(app);
  await third.load(sessionId);
  expect(third.text(sessionId)).toBe("HELLO");
});
