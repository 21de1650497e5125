import { pathToFileURL } from "node:url";
import { bash, call } from "@covey/testing";
import { expect, test } from "vitest";
import { project, read, running, uniqueSleep, until } from "../../bootstrap/test/app.js";
import { editor, faultsOf } from "./editor.js";

const BYPASS = { session: { permissionMode: "bypassPermissions" } } as const;
const PNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

test("the schema check refuses a malformed update", () => {
  expect(faultsOf("session/update", false, { sessionId: "s", update: { sessionUpdate: "plan" } })).toHaveLength(1);
});

test("a prompt's calls have places, diffs and results, and its to-dos, usage and cost are shown", async () => {
  const app = project({ "a.txt": "one\ntwo\nthree\n" });
  const todos = [{ content: "Mend it", activeForm: "Mending", status: "in_progress" }];
  const edit = call("Edit", { file_path: "a.txt", old_string: "two", new_string: "2" });
  await app.model({ root: [call("TodoWrite", { todos }), read("a.txt"), edit, bash("echo '```'; exit 3"), "ANSWER"] });
  const zed = await editor(app, {}, BYPASS);
  const id = await zed.open();

  expect(await zed.prompt(id)).toBe("end_turn");
  expect(zed.text(id)).toBe("ANSWER");
  expect(zed.text(id, "user_message_chunk")).toBe("");
  const path = app.path("a.txt");
  const [, reading, editing, command] = zed.calls(id);
  expect(reading).toMatchObject({ kind: "read", title: "Read a.txt", status: "completed", locations: [{ path }] });
  expect(editing).toMatchObject({ kind: "edit", locations: [{ path, line: 2 }] });
  expect(editing.content).toEqual([{ type: "diff", path, oldText: "one\ntwo\nthree\n", newText: "one\n2\nthree\n" }]);
  expect(command).toMatchObject({ kind: "execute", status: "failed" });
  expect(command.content[0].content.text).toMatch(/^````\n.*```\n/s);
  expect(zed.updates(id, "plan").at(-1).entries).toEqual([
    { content: "Mend it", status: "in_progress", priority: "medium" },
  ]);
  const { used, size, cost } = zed.updates(id, "usage_update").at(-1);
  expect([used > 0, size > used, cost.amount > 0]).toEqual([true, true, true]);
});

test("a running command's output is shown before it ends", async () => {
  const app = project();
  await app.model({ root: [bash("echo EAR''LY; until [ -e go ]; do sleep 0.05; done"), "ok"] });
  const zed = await editor(app, {}, BYPASS);
  const id = await zed.open();
  const prompt = zed.prompt(id);
  await until(() => JSON.stringify(zed.calls(id)).includes("EARLY"), "the output");
  app.write("go", "");
  expect(await prompt).toBe("end_turn");
});

test("images, embedded text and linked files reach the model, but for a file that a rule denies", async () => {
  const rules = { permissions: { deny: ["Read(.env)"] } };
  const app = project({
    "my notes.txt": "IN_THE_NOTES",
    ".env": "CANARY",
    "b.txt": "ON_DISK",
    "~/.covey/settings.json": rules,
  });
  const model = await app.model({ root: ["ok"] });
  const zed = await editor(app);
  const uri = (name: string) => pathToFileURL(app.path(name)).href;
  await zed.prompt(await zed.open(), [
    { type: "text", text: "[[root]] compare" },
    { type: "resource_link", name: "notes", uri: uri("my notes.txt") },
    { type: "resource_link", name: ".env", uri: uri(".env") },
    { type: "resource", resource: { uri: `${uri("a.ts")}#L3-4`, text: "UNSAVED, see @b.txt" } },
    { type: "image", mimeType: "image/png", data: PNG },
  ]);
  const sent = JSON.stringify(model.of("root")[0]?.body);
  expect(["IN_THE_NOTES", "UNSAVED", "a.ts (L3-4)", PNG].filter((text) => !sent.includes(text))).toEqual([]);
  expect(sent).not.toMatch(/CANARY|ON_DISK/);
});

test("what a prompt cannot hold, and a line that is not JSON, are refused and the session goes on", async () => {
  const app = project();
  await app.model({ root: ["ok"] });
  const zed = await editor(app);
  const id = await zed.open();
  zed.write("{oops");
  await expect(zed.prompt(id, [{ type: "audio", mimeType: "audio/wav", data: "" }])).rejects.toThrow(
    /cannot hold audio/,
  );
  await expect(zed.prompt(id, [{ type: "image", mimeType: "image/tiff", data: "" }])).rejects.toThrow(/image\/tiff/);
  await expect(zed.prompt(id, " ")).rejects.toMatchObject({ code: -32602, message: "The prompt is empty." });
  await expect(zed.prompt("absent")).rejects.toThrow(/absent/);
  expect(await zed.prompt(id)).toBe("end_turn");
});

test("a provider's error is the prompt's, and a limit on turns is a stop reason", async () => {
  const app = project();
  await app.model({ root: { status: 400, message: "NO_SUCH_MODEL" }, busy: () => read("README.md") });
  const zed = await editor(app, {}, { session: { maxTurns: 2 } });
  await expect(zed.prompt(await zed.open())).rejects.toThrow(/NO_SUCH_MODEL/);
  expect(await zed.prompt(await zed.open(), "[[busy]] go")).toBe("max_turn_requests");
});

test("with no key a prompt asks for a sign-in, and works once a key is stored", async () => {
  const app = project();
  await app.model({ root: ["ok"] });
  const key = app.env.ANTHROPIC_API_KEY;
  delete app.env.ANTHROPIC_API_KEY;
  const zed = await editor(app, { auth: { terminal: true } }, { loginArgs: ["--login"] });
  expect(zed.messages[0].result.authMethods).toMatchObject([{ type: "terminal", args: ["--login"] }]);
  const id = await zed.open();
  await expect(zed.prompt(id)).rejects.toMatchObject({ code: -32000 });
  const { storeKey } = await import("../../bootstrap/src/index.js");
  storeKey({ coveyHome: app.path("~/.covey") }, "anthropic", key ?? "");
  expect(await zed.prompt(id)).toBe("end_turn");
});

test("a cancel ends the command, also after a load, and a prompt sent straight after it runs", async () => {
  const app = project();
  const sleep = uniqueSleep(300);
  await app.model({ root: [bash(sleep)], next: ["NEXT"] });
  const zed = await editor(app, {}, BYPASS);
  const id = await zed.open();
  const first = zed.prompt(id);
  await until(() => running(sleep), "the command");
  await zed.load(id);
  zed.notify("session/cancel", { sessionId: id });
  expect(await Promise.all([first, zed.prompt(id, "[[next]] go")])).toEqual(["cancelled", "end_turn"]);
  expect([running(sleep), zed.text(id)]).toEqual([false, "NEXT"]);
});

test("a cancel that comes before the work has begun, or with nothing running, does no harm", async () => {
  const app = project();
  await app.model({ root: () => new Promise(() => {}), next: ["NEXT"] });
  const zed = await editor(app);
  const id = await zed.open();
  zed.notify("session/cancel", { sessionId: id });
  const first = zed.prompt(id);
  zed.notify("session/cancel", { sessionId: id });
  expect(await first).toBe("cancelled");
  expect(await zed.prompt(id, "[[next]] go")).toBe("end_turn");
});

test("a second prompt steers the first, and both are answered", async () => {
  const app = project();
  const model = await app.model({ root: [bash("touch begun; until [ -e go ]; do sleep 0.05; done"), "ok"] });
  const zed = await editor(app, {}, BYPASS);
  const id = await zed.open();
  const first = zed.prompt(id);
  await until(() => app.has("begun"), "the command");
  const second = zed.prompt(id, "AND_ALSO");
  await zed.request("session/list", {});
  app.write("go", "");
  expect(await Promise.all([first, second])).toEqual(["end_turn", "end_turn"]);
  expect(JSON.stringify(model.requests.at(-1)?.body)).toContain("AND_ALSO");
});

test("commands are listed after the session is known, built-in ones call no model, and a skill is a prompt", async () => {
  const app = project({ "~/.covey/commands/greet.md": "[[root]] greet $ARGUMENTS" });
  const model = await app.model({ root: ["HELLO"] });
  const zed = await editor(app);
  const id = await zed.open();
  await until(() => zed.updates(id).length > 0, "the commands");
  expect(zed.messages.findIndex(({ method }) => method)).toBe(2);
  const names = zed.updates(id)[0].availableCommands.map(({ name }: { name: string }) => name);
  expect(names).toEqual(expect.arrayContaining(["cost", "greet", "continue"]));
  expect(names).not.toContain("clear");

  await zed.prompt(id, "/cost");
  await zed.prompt(id, "!echo FROM_THE''_PERSON");
  expect(zed.text(id)).toMatch(/\| total \|.*FROM_THE_PERSON/s);
  expect(model.requests).toEqual([]);
  await zed.prompt(id, "/greet Ada");
  expect(model.requests[0]?.heard).toContain("greet Ada");
});

test("/diff shows the changes, and no command is offered as the way to leave them that would undo them", async () => {
  const app = project();
  await app.model({ root: [call("Write", { file_path: "a.txt", content: "NEW_LINE\n" }), "ok"] });
  const zed = await editor(app, {}, BYPASS);
  const id = await zed.open();
  await zed.prompt(id);
  await zed.prompt(id, "/diff");
  expect(zed.text(id)).toMatch(/```diff\n.*\+NEW_LINE\n```/s);
  await zed.prompt(id, "/undo --confirm");
  expect(zed.text(id).match(/^\/undo.*/gm)).toEqual(["/undo --confirm --yes  Undo"]);
});

test("a command that was written after the session began is found", async () => {
  const app = project();
  await app.model({ root: ["HELLO"] });
  const zed = await editor(app);
  const id = await zed.open();
  app.write("~/.covey/commands/greet.md", "[[root]] greet");
  await zed.prompt(id, "/greet");
  expect(zed.text(id)).toBe("HELLO");
});
