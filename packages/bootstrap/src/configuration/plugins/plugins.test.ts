import { definePlugin, defineTool, type Plugin, type Tool } from "@covey/contracts";
import { expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { hook, profile, Site } from "../../../test/site.js";
import { loadConfiguration } from "../index.js";
import { importCodeEntry } from "./code-entry.js";

const tool = (name: string, input: z.ZodType = z.object({})): Tool =>
  defineTool({ name, description: "d", input, run: () => "" });
const builtIns = [definePlugin({ name: "base", tools: [tool("Read")] })];

function withCode(code: string): Site {
  return new Site({
    "~/kit/.covey-plugin/plugin.json": { name: "kit", main: "./index.mjs" },
    "~/kit/index.mjs": code,
    "~/kit/agents/a.md": profile("a"),
    "~/kit/hooks/hooks.json": { hooks: hook("hello") },
    "~/kit/.mcp.json": { s: { command: `\${CLAUDE_PLUGIN_ROOT}/serve` } },
    "~/fine/agents/b.md": profile("b"),
  });
}

const load = (site: Site, plugins: Plugin[] = []): ReturnType<typeof loadConfiguration> =>
  loadConfiguration({
    cwd: site.cwd,
    env: site.env,
    builtIns,
    plugins,
    pluginDirs: [site.path("~/kit"), site.path("~/fine")],
  });

test("a folder's code, agents, hooks and servers all load", async () => {
  const site = withCode(
    'export default () => ({ name: "kit", apiVersion: 1, agents: [{ name: "c", description: "d", prompt: "p", tools: [], permissionMode: "auto" }] })',
  );
  const { plugins, configuration } = await load(site);
  expect(plugins).toMatchObject([{ name: "kit" }]);
  expect(configuration).toMatchObject({
    profiles: [{ name: "kit:c", tools: [] }, { name: "kit:a" }, { name: "fine:b" }],
    hooks: [{ command: "hello", pluginRoot: site.path("~/kit") }],
    mcpServers: { s: { command: site.path("~/kit/serve") } },
  });
  expect(configuration.profiles[0]?.permissionMode).toBeUndefined();
});

test.each([
  ['throw new Error("no luck")', /kit is left out: no luck/],
  ["export const other = 1", /not a plugin object/],
  ['export default { name: "kit", apiVersion: 7 }', /version 7, and this Covey has version 1/],
  ['export default { name: "kit", apiVersion: 1, tools: {} }', /tools must be a list/],
  ['export default { name: "kit", apiVersion: 1, middleware: [{ name: "m", tool: 1 }] }', /middleware must be a list/],
  ['export default { name: "base", apiVersion: 1 }', /name base is taken/],
])("with the code %j, the plugin is named and left out", async (code, message) => {
  const site = withCode(code);
  const { plugins, configuration } = await load(site);
  expect([plugins, configuration.hooks, configuration.profiles.map(({ name }) => name)]).toEqual([[], [], ["fine:b"]]);
  expect(configuration.diagnostics).toEqual([
    { path: site.path("~/kit/index.mjs"), severity: "error", message: expect.stringMatching(message) },
  ]);
});

test("code that never finishes loading is given up", async () => {
  const site = withCode("export default () => new Promise(() => {})");
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  const loading = importCodeEntry(site.path("~/kit/index.mjs"));
  vi.advanceTimersByTime(10_000);
  await expect(loading).rejects.toThrow(/did not finish loading/);
});

test("unusable tools are left out, a clash leaves out the plugin, and profiles may name the tools that remain", async () => {
  const site = withCode('export default { name: "kit", apiVersion: 1 }');
  site.write(".covey/agents/p.md", profile("p", "tools: good, text"));
  const tools = [tool("good"), tool("bad name"), tool("text", z.string()), tool("dated", z.object({ at: z.date() }))];
  const { plugins, configuration } = await load(site, [
    definePlugin({ name: "mine", tools }),
    definePlugin({ name: "rival", tools: [tool("Read")] }),
  ]);
  expect(plugins).toMatchObject([{ name: "mine", tools: [{ name: "good" }] }, { name: "kit" }]);
  expect(configuration.profiles[0]).toMatchObject({ name: "p", tools: ["good"] });
  expect(
    configuration.diagnostics.filter(({ severity }) => severity === "error").map(({ message }) => message),
  ).toEqual(
    [
      /"bad name"/,
      /"text".*one object/,
      /"dated".*JSON Schema/,
      /rival.*tool name Read is taken by the plugin base/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
});

test("Claude Code's names for a plugin's server and its tools bind in profiles, skills, rules and hooks", async () => {
  const fields = "tools: mcp__plugin_kit_db__query\ndisallowedTools: mcp__plugin_two_db\nmcpServers: [plugin:kit:db]";
  const site = new Site({
    "~/kit/.mcp.json": { db: { command: "db" } },
    "~/two/.mcp.json": { db: { command: "db" } },
    "~/kit/agents/a.md": profile("a", fields),
    "~/kit/commands/c.md": "---\nallowed-tools: mcp__plugin_kit_db__*\n---\nCall mcp__plugin_kit_db__query.",
    "~/.claude/settings.json": {
      permissions: { deny: ["mcp__plugin_kit_db__drop", "mcp__plugin_kit_db2"] },
      hooks: { PreToolUse: [{ matcher: "Bash|mcp__plugin_kit_db__.*", hooks: [{ command: "guard" }] }] },
    },
  });
  expect(await site.load({ pluginDirs: [site.path("~/kit"), site.path("~/two")] })).toMatchObject({
    profiles: [{ tools: ["mcp__db__query"], disallowedTools: ["mcp__two_db"], mcpServers: ["db"] }],
    skills: [{ allowedTools: ["mcp__db__*"], body: "Call mcp__db__query." }],
    rules: [{ rule: "mcp__db__drop" }, { rule: "mcp__plugin_kit_db2" }],
    hooks: [{ matcher: "Bash|mcp__db__.*" }],
  });
});
