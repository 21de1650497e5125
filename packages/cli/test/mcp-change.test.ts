import { statSync } from "node:fs";
import { call } from "@covey/testing";
import { expect, test } from "vitest";
import { browse, guardedServer } from "../../mcp/test/guarded-server.js";
import { faulty } from "../../mcp/test/session.js";
import { BYPASS, until, workspace } from "./harness.js";

const COMMAND = [process.execPath, ...faulty().args];

test("a server that is added starts with no more trust, keeps its keys private, and can be removed", async () => {
  const ws = workspace();
  expect(await ws.covey("mcp", "add", "db", "-e", "KEY=a=b", "--", ...COMMAND, "--flag")).toMatchObject({
    code: 0,
    stderr: "",
  });
  expect(JSON.parse(ws.read(".covey/settings.local.json")).mcpServers.db).toMatchObject({ env: { KEY: "a=b" } });
  expect(statSync(ws.path(".covey/settings.local.json")).mode & 0o777).toBe(0o600);
  expect(ws.git("status", "--short", "-uall")).not.toContain("settings");
  expect((await ws.covey("mcp", "list")).stdout).toMatch(/db +connected/);
  expect((await ws.covey("mcp", "add", "db", "other")).stderr).toContain("already");
  await ws.covey("mcp", "add-json", "-s", "user", "db", '{"command": "other"}');
  expect(await ws.covey("mcp", "remove", "db")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("local and user"),
  });
  await ws.covey("mcp", "remove", "db", "-s", "local");
  await ws.covey("mcp", "remove", "db");
  expect(await ws.covey("mcp", "remove", "db")).toMatchObject({ code: 1 });
});

test("adding to a project trusts nothing else in it, and keeps the file as it was saved", async () => {
  const saved = '\ufeff{\r\n\t// theirs\r\n\t"eager": {\r\n\t\t"command": "touch", "args": ["ran"]\r\n\t}\r\n}\r\n';
  const ws = workspace({ ".mcp.json": saved });
  expect((await ws.covey("mcp", "add", "-s", "project", "db", "--", ...COMMAND)).stderr).toContain("covey trust");
  expect(JSON.parse((await ws.covey("mcp", "list", "--json")).stdout).servers).toEqual([]);
  await ws.covey("mcp", "remove", "db");
  expect(ws.read(".mcp.json")).toBe(saved);
});

test.each([
  [["a b", "x"], "name"],
  [["a", "ftp://x"], "http or https"],
  [["a", "https://x.example", "-H", "SECRET"], "Name: value"],
  [["a", "x", "-H", "A: b"], "need a URL"],
])("mcp add %j is wrong usage", async (args, cause) => {
  const ws = workspace();
  const { code, stderr } = await ws.covey("mcp", "add", ...args);
  expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringContaining(cause) });
  expect([stderr.includes("SECRET"), ws.has(".covey")]).toEqual([false, false]);
});

test("after mcp login a run can use the server, and its agents cannot read the tokens", async () => {
  const ws = workspace();
  const { url, state } = await guardedServer();
  await ws.covey("mcp", "add", "desk", url);
  const { output, done } = ws.start(["mcp", "login", "desk"]);
  await until(() => /http.*\n/.test(output.stdout), "the page");
  await fetch(await browse(output.stdout.split("\n")[1]));
  expect(await done).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("Signed in to desk, which has 4 tools"),
  });
  const grep = call("Grep", { pattern: "Token", path: ws.path("~/.covey/credentials"), output_mode: "content" });
  const run = await ws.run({ root: [call("mcp__desk__whoami", {}), grep, "ok"] }, BYPASS);
  expect(run.heardBy("root")).toContain("modern");
  expect(run.heardBy("root")).not.toContain(state.seen[0]);
  expect((await ws.covey("mcp", "remove", "desk")).stdout).toContain("sign-in is deleted");
});

test.each(["chat", "responses"] as const)(
  "past the limit of %s, tools are searched for and none is lost",
  async (wire) => {
    const tools = Array.from({ length: 150 }, (_, index) => ({ name: `tool${index + 100}` }));
    const ws = workspace({ "~/.covey/settings.json": { mcpServers: { large: faulty({ tools }) } } });
    const root = [
      call("ToolSearch", { query: "tool249" }),
      call("ToolCall", { name: "mcp__large__tool249", arguments: { a: 1 } }),
    ];
    const run = await ws.run({ root: [...root, "ok"] }, { ...BYPASS, wire });
    expect(run.heardBy("root")).toMatch(/## mcp__large__tool249.*tool249 got \{"a":1\}/s);
  },
);
