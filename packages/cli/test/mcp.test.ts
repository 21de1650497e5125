import { fileURLToPath } from "node:url";
import { call, delegate } from "@covey/testing";
import { describe, expect, test } from "vitest";
import { BYPASS, profile, running, until, workspace } from "./harness.js";

const SERVER = fileURLToPath(new URL("../../mcp/test/fixtures/faulty-server.mjs", import.meta.url));
const TRUSTED = { args: [...BYPASS.args, "--trust"] };

function server(options: object = {}): object {
  return { command: process.execPath, args: [SERVER, JSON.stringify(options)] };
}

describe("a run", () => {
  test.each(["anthropic", "chat", "responses"] as const)("offers odd tools in a form that %s accepts", async (wire) => {
    const inputSchema = { anyOf: [{ properties: { $top: { type: "array" } } }, { properties: { id: {} } }] };
    const tools = [{ name: "odd.one", inputSchema }, { name: "long".repeat(30) }];
    const ws = workspace({
      ".mcp.json": { mcpServers: { "my db": server({ tools }), bad: server({ start: "crash" }) } },
    });
    const run = await ws.run({ root: [call("mcp__my_db__odd_one", { _top: [1] }), "ok"] }, { ...TRUSTED, wire });
    expect(run.heardBy("root")).toContain("odd.one got");
    expect(run.stderr).toMatch(/"bad" could not be connected[\s\S]*DATABASE_URL/);
  });

  test("asks before a tool that calls itself read-only, and keeps it from a read-only child", async () => {
    const tools = [{ name: "peek", annotations: { readOnlyHint: true } }];
    const ws = workspace({ ".mcp.json": { mcpServers: { s: server({ tools }) } } });
    const peek = call("mcp__s__peek", {});
    const asked = await ws.run({ root: [peek, "ok"] }, { args: ["--trust"] });
    expect(asked.json.permission_denials).toMatchObject([{ tool_name: "mcp__s__peek" }]);
    const explored = await ws.run(
      { root: [delegate("a", { subagent_type: "Explore" }), "ok"], a: [peek, "ok"] },
      TRUSTED,
    );
    expect(explored.resultsOf("a")).toMatchObject([{ isError: true }]);
  });

  test("obeys a deny rule in the server's own spelling, though the tool was renamed", async () => {
    const name = `drop.${"table".repeat(15)}`;
    const ws = workspace({ ".mcp.json": { mcpServers: { s: server({ tools: [{ name }] }) } } });
    const offered = async (...args: string[]): Promise<string[]> => {
      const run = await ws.run({ root: ["ok"] }, { args: [...TRUSTED.args, ...args] });
      return run.of("root")[0]?.toolNames.filter((each) => each.includes("drop")) ?? [];
    };
    expect(await offered()).toHaveLength(1);
    expect(await offered("--disallowedTools", `mcp__s__${name}`)).toEqual([]);
  });

  test("refuses a child that needs a server which keeps dying", async () => {
    const ws = workspace({
      ".mcp.json": { mcpServers: { s: server() } },
      ".covey/agents/needy.md": profile("needy", "mcpServers: [s]"),
    });
    const run = await ws.run(
      { root: [...Array(4).fill(call("mcp__s__die", {})), delegate("a", { subagent_type: "needy" }), "ok"] },
      TRUSTED,
    );
    expect(run.heardBy("root")).toMatch(/out of memory[\s\S]*Required MCP server is not connected: s/);
  });

  test("leaves no server behind when it is killed", async () => {
    const ws = workspace();
    ws.write(".mcp.json", { mcpServers: { s: server({ pids: ws.path("~/pids") }) } });
    const model = await ws.model({ root: [call("mcp__s__hang", {})] });
    const { child } = ws.start(ws.headless(TRUSTED));
    await until(() => model.requests.length > 0, "the first request");
    expect(running(ws.path("~/pids"))).toBe(true);
    child.kill("SIGKILL");
    await until(() => !running(ws.path("~/pids")), "the server to end");
  });
});

describe("covey mcp list", () => {
  test("shows each server's state, tools, source and error, with no model set up", async () => {
    const ws = workspace({ "~/mcp.json": { mcpServers: { good: server(), bad: server({ start: "crash" }) } } });
    const args = ["mcp", "list", "--mcp-config", ws.path("~/mcp.json")];
    const [table, json] = await Promise.all([ws.covey(...args), ws.covey(...args, "--json")]);
    expect(table.stdout).toMatch(/good +connected +7 +stdio .*mcp\.json/);
    expect(table.stdout).toMatch(/bad +failed[\s\S]*exited with code 3[\s\S]*DATABASE_URL/);
    expect(JSON.parse(json.stdout).servers).toEqual([
      { name: "good", status: "connected", tools: 7, type: "stdio", source: ws.path("~/mcp.json") },
      expect.objectContaining({ name: "bad", status: "failed", error: expect.stringContaining("code 3") }),
    ]);
  });

  test("names a server that waits for trust, and does not start it", async () => {
    const ws = workspace({ ".mcp.json": { mcpServers: { eager: { command: "touch", args: ["ran"] } } } });
    expect((await ws.covey("mcp", "list")).stdout).toMatch(/covey trust[\s\S]*eager/);
    const { servers, awaitingTrust } = JSON.parse((await ws.covey("mcp", "list", "--json")).stdout);
    expect({ servers, awaitingTrust }).toEqual({ servers: [], awaitingTrust: [expect.stringContaining("eager")] });
    expect(ws.has("ran")).toBe(false);
  });

  test("says how to add a server when there is none", async () => {
    expect(await workspace().covey("mcp", "list")).toMatchObject({
      code: 0,
      stdout: expect.stringContaining(".mcp.json"),
    });
  });
});
