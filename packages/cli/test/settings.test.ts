import { call, delegate } from "@covey/testing";
import { expect, test } from "vitest";
import { workspace } from "./harness.js";

test("settings that cannot be read stop the run before any request, naming file and line", async () => {
  const ws = workspace({ ".covey/settings.json": '{\n  "permissions": { "deny": ["Bash(rm"] }\n}' });
  const model = await ws.model({ root: ["ok"] });
  const { code, stderr, stdout } = await ws.covey(...ws.headless());
  expect([code, model.requests.length]).toEqual([1, 0]);
  expect(stderr + stdout).toContain(`${ws.path(".covey/settings.json")}, line 2: Cannot read the rule`);
  expect(stderr).not.toMatch(/\n\s+at /);
});

test.each([
  ["--allowedTools", "Bash(git"],
  ["--agents", "{"],
  ["--add-dir", "absent"],
  ["--mcp-config", "absent.json"],
  ["--plugin-dir", "absent"],
])("%s %s is wrong usage", async (flag, value) => {
  const ws = workspace();
  await ws.model({ root: ["ok"] });
  const { code, stderr } = await ws.covey(...ws.headless({ args: [flag, value] }));
  expect([code, stderr]).toEqual([2, expect.stringContaining(flag)]);
});

test("every layer takes effect in a run, and an unknown key only warns", async () => {
  const ws = workspace({
    "~/.covey/settings.json": Buffer.from(
      '\uFEFF{ // mine\r\n "subagentModel": "anthropic/claude-opus-4-1", "colour": 1,\r\n}',
      "utf16le",
    ),
    ".covey/settings.json": { subagents: { maxDepth: 2 } },
    ".covey/settings.local.json": { subagentModel: "anthropic/claude-haiku-4-5" },
    ".claude/settings.json": { permissions: { deny: ["Read(./README.md)"] } },
    "AGENTS.md": "HOUSE_RULES",
  });
  const run = await ws.run({ root: [delegate("a"), "ok"], a: [call("Read", { file_path: "README.md" }), "done"] });
  expect(run.of("a")[0]).toMatchObject({
    model: "claude-haiku-4-5",
    toolNames: expect.arrayContaining(["Agent"]),
    system: expect.stringContaining("HOUSE_RULES"),
  });
  expect(run.resultsOf("a")[0]?.isError).toBe(true);
  expect(run.stderr).toMatch(/settings.json:2: Unknown setting colour/);
});
