import { expect, test } from "vitest";
import { workspace } from "./harness.js";

async function examine(ws, options) {
  const { code, stdout } = await ws.start(["doctor", "--json"], options).done;
  return { code, ...Object.fromEntries(JSON.parse(stdout).checks.map((check) => [check.name, check])) };
}

test("a sound set-up passes, calls no model and leaves no session", async () => {
  const ws = workspace();
  const model = await ws.model({});
  const ok = { status: "ok" };
  expect(await examine(ws)).toMatchObject({
    code: 0,
    providers: ok,
    git: ok,
    ripgrep: ok,
    profiles: ok,
    MCP: ok,
    store: ok,
  });
  expect(model.requests).toEqual([]);
  expect((await ws.covey("-p", "--continue")).stderr).toContain("no session");
});

test("each fault is named, with what to do", async () => {
  const ws = workspace({
    ".covey/agents/bad.md": "---\nname: bad\n---\n",
    ".mcp.json": { mcpServers: { theirs: { command: "true" } } },
    "~/.covey/settings.json": { mcpServers: { mine: { command: "/no/such/server" } } },
    "~/.covey/store": "not a folder",
  });
  expect(await examine(ws, { env: { PATH: ws.path("~/empty") } })).toMatchObject({
    code: 1,
    providers: { status: "warning", advice: expect.stringContaining("ANTHROPIC_API_KEY") },
    sandbox: { status: "warning", found: expect.stringContaining("only commands known to be read-only") },
    git: { status: "warning" },
    profiles: { status: "error", advice: expect.stringContaining("bad.md") },
    trust: { status: "warning", found: expect.stringContaining("theirs") },
    MCP: { status: "error", advice: expect.stringContaining("mine") },
    store: { status: "error" },
  });
});

test("settings that cannot be read are the one finding", async () => {
  const { code, stdout } = await workspace({ ".covey/settings.json": "{ oops" }).covey("doctor");
  expect([code, stdout]).toEqual([1, expect.stringMatching(/✗ settings .*settings\.json/)]);
});
