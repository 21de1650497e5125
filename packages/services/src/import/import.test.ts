import { readdirSync, statSync } from "node:fs";
import { expect, test } from "vitest";
import { plugin, type Scratch, scratch } from "../../test/scratch.js";
import { type ImportItem, listInstalledPlugins, listMarketplaces, planImport, readAgentState } from "../index.js";

const SETTINGS = "home/.covey/settings.json";
const known = { profiles: [{ name: "Reviewer" }, { name: "Explore" }], providers: ["zai"] };
const statuses = (items: ImportItem[]): Record<string, string> =>
  Object.fromEntries(items.map(({ name, status }) => [name, status]));
const imported = async (s: Scratch): Promise<Record<string, string>> =>
  statuses(await (await planImport(s, known)).apply());

test("Claude Code's plugins come from its own copies, and update from their marketplace later", async () => {
  const s = scratch();
  const shop = { ".claude-plugin/marketplace.json": { name: "shop", plugins: [{ name: "kit", source: "./" }] } };
  const installPath = s.write(plugin("kit"), "home/.claude/plugins/cache/shop/kit/1.0.0");
  const installLocation = s.write(shop, "home/.claude/plugins/marketplaces/shop");
  s.write({
    "home/.claude/settings.json": { enabledPlugins: { "kit@shop": true, "off@shop": false } },
    "home/.claude/plugins/known_marketplaces.json": {
      shop: { source: { source: "git", url: `file://${s.path("later")}` }, installLocation },
    },
    "home/.claude/plugins/installed_plugins.json": {
      version: 2,
      plugins: {
        "kit@shop": [{ scope: "user", installPath, gitCommitSha: "abc1234" }],
        "off@shop": [{ scope: "user", installPath }],
        "ours@shop": [{ scope: "local", projectPath: s.paths.projectRoot, installPath }],
        "gone@shop": [{ scope: "user", installPath: s.path("gone") }],
      },
    },
  });
  const plan = await planImport(s, known);
  expect(s.has("home/.covey")).toBe(false);
  expect(statuses(await plan.apply())).toEqual({
    shop: "imported",
    "kit@shop": "imported",
    "off@shop": "skipped",
    "ours@shop": "skipped",
    "gone@shop": "failed",
  });
  expect((await listInstalledPlugins(s.home)).plugins).toMatchObject([{ name: "kit", pin: "abc1234" }]);
  expect(await imported(s)).toMatchObject({ shop: "present", "kit@shop": "present" });
  s.commit("later", { ...shop, ...plugin("kit", "2.0.0") });
  await s.update("kit");
  expect(await s.installed()).toEqual(["kit 2.0.0"]);
});

test("servers and rules join the user's settings, whose own values and comments stay", async () => {
  const s = scratch({
    [SETTINGS]: '{\r\n  // mine\r\n  "mcpServers": {"db": {"command": "mine"}},\r\n}\r\n',
    "home/.claude.json": {
      primaryApiKey: "KEY",
      mcpServers: {
        db: { command: "theirs" },
        web: { type: "http", url: "https://mcp.example" },
        old: { type: "ws", url: "https://mcp.example" },
      },
    },
    "home/.claude/settings.json": {
      permissions: {
        allow: ["Bash(ls:*)", "Bash(ls:*)", "Edit(/notes/**)", "Bash(oops"],
        defaultMode: "bypassPermissions",
      },
    },
  });
  expect(await imported(s)).toMatchObject({
    db: "present",
    web: "imported",
    old: "skipped",
    "allow Bash(oops": "skipped",
  });
  const text = s.read(SETTINGS);
  expect(text).toContain("// mine\r\n");
  expect(JSON.parse(text.replace("// mine", "").replace(/,(?=\s*})/g, ""))).toEqual({
    mcpServers: { db: { command: "mine" }, web: { type: "http", url: "https://mcp.example" } },
    permissions: { allow: ["Bash(ls:*)", `Edit(/${s.path("home/.claude")}/notes/**)`] },
  });
  expect(Object.values(await imported(s))).not.toContain("imported");
  expect(s.read(SETTINGS)).toBe(text);
});

test("a project's rules and servers stay the project's, and the personal ones out of git", async () => {
  const s = scratch({
    "repo/.claude/settings.json": { permissions: { allow: ["Bash(make)"] } },
    "repo/.claude/settings.local.json": { permissions: { allow: ["Bash(deploy)"] } },
    "repo/.claude/agent-memory-local/a/MEMORY.md": "local",
  });
  const projects = {
    [s.paths.projectRoot]: { mcpServers: { here: { command: "x" } } },
    "/other": { mcpServers: { there: { command: "y" } } },
  };
  s.write({ "home/.claude.json": { projects } });
  s.git("repo", "init", "-q");
  expect(await imported(s)).toMatchObject({ here: "imported", there: "skipped" });
  expect(s.has("home/.covey")).toBe(false);
  expect(JSON.parse(s.read("repo/.covey/settings.local.json"))).toEqual({
    permissions: { allow: ["Bash(deploy)"] },
    mcpServers: { here: { command: "x" } },
  });
  expect(statSync(s.path("repo/.covey/settings.local.json")).mode & 0o077).toBe(0);
  expect(s.git("repo", "ls-files", "--others", "--exclude-standard", ".covey")).toBe(
    ".covey/.gitignore\n.covey/settings.json",
  );
});

test.each([
  ["repo/.covey", "../home/.covey"],
  ["repo/.covey/settings.json", "../../home/.covey/settings.json"],
])("a link at %s does not carry a project's rules into the user's settings", async (link, target) => {
  const s = scratch({ [SETTINGS]: "{}", "repo/.claude/settings.json": { permissions: { allow: ["Bash"] } } });
  s.link(link, target);
  expect(await imported(s)).toEqual({ "allow Bash": "failed" });
  expect(s.read(SETTINGS)).toBe("{}");
});

test("from a moved Claude folder, deny rules come along with the allow rules", async () => {
  const s = scratch({ "moved/settings.json": { permissions: { allow: ["Bash"], deny: ["Bash(rm:*)"] } } });
  s.env.CLAUDE_CONFIG_DIR = s.path("moved");
  await imported(s);
  expect(JSON.parse(s.read(SETTINGS)).permissions).toEqual({ allow: ["Bash"], deny: ["Bash(rm:*)"] });
});

test("a memory is copied whole, unless that agent has one, and never through a project's link", async () => {
  const s = scratch({
    "home/.claude/agent-memory/a/MEMORY.md": "index",
    "home/.claude/agent-memory/a/deep/fact.md": "fact",
    "home/.claude/agent-memory/b/other.md": "theirs",
    "home/.covey/agent-memory/b/MEMORY.md": "mine",
  });
  s.link("repo/.claude/agent-memory/c", s.path("home/.claude"));
  expect(await imported(s)).toEqual({ a: "imported", b: "present", c: "skipped" });
  expect(s.read("home/.covey/agent-memory/a/deep/fact.md")).toBe("fact");
  expect(readdirSync(s.path("home/.covey/agent-memory/b"))).toEqual(["MEMORY.md"]);
});

test("ZCode's plugins, servers and agent state are imported", async () => {
  const s = scratch();
  const path = s.write({ "marketplace.json": { name: "shop", plugins: [] } }, "shop");
  s.write({
    "home/.zcode/cli/config.json": {
      mcp: { servers: { on: { command: "x", enabled: true }, off: { command: "y", enabled: false } } },
    },
    "home/.zcode/cli/plugins/known_marketplaces.json": {
      version: 1,
      marketplaces: [{ id: "shop", source: { source: "directory", path } }],
    },
    "home/.zcode/cli/plugins/installed_plugins.json": {
      plugins: [{ id: "kit@shop", scope: "user", installPath: s.write(plugin("kit"), "kit") }],
    },
    "home/.zcode/v2/agents-state.json": {
      disabledAgentIds: ["user:user:reviewer"],
      builtInModelOverrides: { Explore: "zai/stale" },
      builtInModelSelectionOverrides: {
        Explore: { providerId: "zai", modelId: "glm-5", options: { reasoningLevel: "high" } },
        Plan: { providerId: "unknown", modelId: "m" },
      },
      pluginAgentModelOverrides: { "plugin:kit@shop:helper": "zai/glm-4" },
    },
  });
  expect(await imported(s)).toMatchObject({ on: "imported", off: "skipped", "model of Plan": "skipped" });
  expect([await s.installed(), (await listMarketplaces(s.home)).marketplaces.length]).toEqual([["kit 1.0.0"], 1]);
  expect(await readAgentState(s.home)).toEqual({
    disabled: new Set(["Reviewer"]),
    models: new Map([
      ["Explore", "zai/glm-5$high"],
      ["kit:helper", "zai/glm-4"],
    ]),
  });
});

test("a file that cannot be read is named, and the rest is imported", async () => {
  const s = scratch({ "home/.claude.json": "{", "home/.claude/settings.json": { permissions: { allow: ["Read"] } } });
  const plan = await planImport(s, known);
  expect(plan.diagnostics).toMatchObject([{ path: s.path("home/.claude.json"), severity: "error" }]);
  expect(statuses(await plan.apply())).toEqual({ "allow Read": "imported" });
});
