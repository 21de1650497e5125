import { DEFAULT_SETTINGS } from "@covey/contracts";
import { expect, test } from "vitest";
import { hook, Site } from "../../../test/site.js";

test("with no files, the defaults hold and nothing waits", async () => {
  expect(await new Site().load()).toMatchObject({
    settings: DEFAULT_SETTINGS,
    rules: [],
    diagnostics: [],
    awaitingTrust: [],
    trusted: false,
  });
});

test("later layers win key by key, and lists add up", async () => {
  const site = new Site({
    "~/.covey/settings.json": {
      model: "a/user",
      subagents: { maxDepth: 2, maxTurns: 9, autoBackgroundMs: 5 },
      permissions: { deny: ["Read(/u)"] },
      sandbox: { writable: ["~/cache"] },
    },
    ".covey/settings.json": { model: "a/project", subagents: { maxDepth: 3 }, sandbox: { writable: ["out"] } },
    ".covey/settings.local.json": {
      model: "a/local",
      subagents: { autoBackgroundMs: false },
      permissions: { ask: ["bash(rm:*)"] },
    },
  });
  const apiKey = (): string => "key";
  const { settings, rules } = await site.load({
    trust: true,
    settings: { subagents: { maxTurns: 4 }, providers: { a: { apiKey } } },
    allowedTools: ["Edit Bash(git log:*)"],
  });
  expect(settings).toMatchObject({
    model: "a/local",
    providers: { a: { apiKey } },
    sandbox: { writable: [site.path("~/cache"), site.path("out")] },
  });
  expect(settings.subagents).toEqual({ ...DEFAULT_SETTINGS.subagents, maxDepth: 3, maxTurns: 4 });
  expect(rules).toEqual([
    { behavior: "deny", rule: "Read(/u)", source: site.path("~/.covey/settings.json"), base: site.path("~/.covey") },
    { behavior: "ask", rule: "Bash(rm:*)", source: site.path(".covey/settings.local.json"), base: site.cwd },
    { behavior: "allow", rule: "Edit", source: "--allowedTools", base: site.cwd },
    { behavior: "allow", rule: "Bash(git log:*)", source: "--allowedTools", base: site.cwd },
  ]);
});

const SAVED = '// mine\n{\n  "model": "a/b", /* why */\n}\n';
test.each(
  Object.entries({
    "a BOM and CRLF": `\uFEFF${SAVED.replaceAll("\n", "\r\n")}`,
    "UTF-16": Buffer.from(`\uFEFF${SAVED}`, "utf16le"),
    "no-break spaces": SAVED.replaceAll(" ", "\u00a0"),
  }),
)("settings saved with %s are read", async (_, content) => {
  expect(await new Site({ "~/.covey/settings.json": content }).load()).toMatchObject({
    settings: { model: "a/b" },
    diagnostics: [],
  });
});

test.each([
  [".covey/settings.json", '{\n"permissions": { "deny": [ }', /line 2: this is not valid JSON/],
  [".covey/settings.json", '{\n\n"subagents": {"maxDepth": "2"}}', /line 3: subagents.maxDepth must be a whole number/],
  [".covey/settings.json", '{"permissions": {"deny": ["Read",\n"Bash(rm"]}}', /line 2: Cannot read the rule/],
  [".covey/settings.json", '{"permissions": {"deny": ["Bash"],\n"deny": []}}', /line 2: "deny" is given twice/],
  [".covey/settings.json", '{"hooks": {"PreToolUse": [{"hooks": [{}]}]}}', /line 1: .*needs a command/],
  [".covey/settings.json", "[]", /one JSON object/],
  [".covey/settings.json", "[".repeat(100_000), /nested too deeply/],
  [".covey/settings.json", " ".repeat(2_000_000), /over 1 MB/],
  [".claude/settings.json", '{"permissions": {"deny": "Bash"}}', /line 1: permissions.deny must be a list/],
])("%s that cannot be read stops the run, case %#", async (name, text, message) => {
  const site = new Site({ [name]: text });
  await expect(site.load()).rejects.toMatchObject({ code: "settings", message: expect.stringMatching(message) });
  await expect(site.load()).rejects.toThrow(site.path(name));
});

test("an unknown key is a warning with its line, and the rest applies", async () => {
  const { settings, diagnostics } = await new Site({
    "~/.covey/settings.json": '{"subagents": {\n"maxDeph": 2, "maxTurns": 3},\n"theme": 1}',
  }).load();
  expect(settings.subagents).toEqual({ ...DEFAULT_SETTINGS.subagents, maxTurns: 3 });
  expect(diagnostics).toMatchObject([
    { line: 2, severity: "warning", message: expect.stringContaining("subagents.maxDeph") },
    { line: 3, severity: "warning", message: expect.stringContaining("theme") },
  ]);
});

test.each([
  { allowedTools: ["Bash(git"] },
  { addDirs: ["absent"] },
  { pluginDirs: ["absent"] },
  { mcpConfigs: ["absent.json"] },
  { mcpConfigs: ["{oops"] },
  { agents: "[]" },
  { agents: '{"a": {"prompt": "p"}}' },
  { settings: { maxBudgetUsd: -1 } },
])("%j is wrong usage", async (options) => {
  await expect(new Site().load(options)).rejects.toMatchObject({ code: "usage" });
});

test("of Claude Code's settings, deny and ask rules and hooks apply, and nothing else", async () => {
  const claude = (name: string): object => ({
    model: "opus",
    permissions: { deny: [`Read(${name})`], ask: [`Edit(${name})`], allow: ["Bash"] },
    hooks: hook(name),
  });
  const site = new Site({
    "~/.claude/settings.json": claude("u"),
    ".claude/settings.json": claude("p"),
    ".claude/settings.local.json": claude("l"),
  });
  const { rules, hooks, settings, diagnostics } = await site.load({ trust: true });
  expect(rules.map(({ rule }) => rule)).toEqual(["Edit(u)", "Read(u)", "Edit(p)", "Read(p)", "Edit(l)", "Read(l)"]);
  expect([hooks.map(({ command }) => command), settings.model, diagnostics]).toEqual([["u", "p", "l"], undefined, []]);
});

test("COVEY_HOME moves the user's settings, and discover: false reads none", async () => {
  const site = new Site({
    "~/.covey/settings.json": { model: "a/home" },
    "~/other/settings.json": { model: "a/moved" },
    "AGENTS.md": "text",
  });
  expect((await site.load({ env: { ...site.env, COVEY_HOME: site.path("~/other") } })).settings.model).toBe("a/moved");
  const bare = await site.load({ discover: false });
  expect([bare.settings.model, bare.instructions]).toEqual([undefined, []]);
});

test("servers' variables are expanded, but never a provider's key", async () => {
  const mcpServers = {
    local: {
      command: `\${BIN}`,
      args: [`\${ABSENT:-none}`, `\${ABSENT:-\${BIN}}`, 8080],
      env: { A: `\${OPENAI_API_KEY}`, B: `\${COPY}`, C: `\${MINE_KEY}` },
    },
    web: { type: "http", url: "https://example.com/mcp", headers: { Authorization: `Bearer \${TOKEN}` } },
    "computer-use": { command: "screen" },
    unset: { command: `\${ABSENT}` },
    old: { type: "ws", url: "https://example.com/sse" },
    off: { command: "x", disabled: true },
  };
  const site = new Site({
    ".mcp.json": { mcpServers },
    "~/.covey/settings.json": { providers: { mine: { apiKeyEnv: "MINE_KEY" } } },
  });
  Object.assign(site.env, {
    BIN: "node",
    TOKEN: "t",
    OPENAI_API_KEY: "sk-12345678",
    COPY: "sk-12345678",
    MINE_KEY: "k",
  });
  const { mcpServers: servers, diagnostics } = await site.load({ trust: true });
  expect(Object.keys(servers)).toEqual(["local", "web", "computer-use"]);
  expect(servers).toMatchObject({
    local: { command: "node", args: ["none", "node", "8080"], env: { A: "", B: "", C: "" }, cwd: site.cwd },
    web: { headers: { Authorization: "Bearer t" } },
    "computer-use": { rootOnly: true },
  });
  expect(diagnostics.filter(({ severity }) => severity === "error").map(({ message }) => message)).toEqual([
    expect.stringMatching(/unset.*ABSENT is not set/),
    expect.stringMatching(/old.*ws/),
  ]);
});

test("a broken .mcp.json is named, and the run goes on", async () => {
  const site = new Site({ ".mcp.json": "{oops" });
  const { mcpServers, diagnostics } = await site.load({ mcpConfigs: ['{"s": {"command": "x"}}'] });
  expect([Object.keys(mcpServers), diagnostics]).toMatchObject([
    ["s"],
    [{ path: site.path(".mcp.json"), severity: "error" }],
  ]);
});

test("a server of .mcp.json that was turned down in Claude Code stays off", async () => {
  const site = new Site({
    ".mcp.json": { on: { command: "a" }, off: { command: "b" } },
    ".claude/settings.local.json": { disabledMcpjsonServers: ["off"] },
  });
  expect(Object.keys((await site.load({ trust: true })).mcpServers)).toEqual(["on"]);
});
