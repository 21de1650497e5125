import { bash } from "@covey/testing";
import { expect, test } from "vitest";
import { profile, workspace } from "./harness.js";

test("it only shows until told to copy, and a second time finds nothing new", async () => {
  const ws = workspace({
    "~/.claude.json": { mcpServers: { db: { command: "db-server", env: { TOKEN: "SECRET" } } } },
    "~/cache/kit/agents/helper.md": profile("helper"),
    "~/cache/kit/hooks/hooks.json": { hooks: { Stop: [{ hooks: [{ type: "command", command: "./farewell" }] }] } },
    "~/.claude/plugins/installed_plugins.json": { version: 1, plugins: { "kit@shop": { installPath: "~/cache/kit" } } },
  });
  const { code, stdout } = await ws.covey("import");
  expect(stdout).toMatch(/plugin kit@shop.*hook on Stop: \.\/farewell.*MCP server db \(db-server\).*--yes/s);
  expect([code, stdout.includes("SECRET"), ws.has("~/.covey")]).toEqual([0, false, false]);
  expect((await ws.covey("import", "zcode", "--yes")).stdout).toBe("Found nothing to import.\n");
  expect((await ws.covey("import", "--yes")).stdout).toContain("Copied 2 items");
  expect((await ws.covey("agents", "list")).stdout).toContain("kit:helper");
  const { items } = JSON.parse((await ws.covey("import", "--yes", "--json")).stdout);
  expect(items).toMatchObject([{ status: "present" }, { status: "present" }]);
});

test("the user's rules apply at once, and the project's only with trust", async () => {
  const ws = workspace({
    "~/.claude/settings.json": { permissions: { allow: ["Bash(touch mine)"] } },
    ".claude/settings.json": { permissions: { allow: ["Bash(touch shared)"] } },
    ".claude/settings.local.json": { permissions: { allow: ["Bash(touch local)"] } },
  });
  const files = ["mine", "shared", "local"];
  const script = { root: [...files.map((file) => bash(`touch ${file}`)), "ok"] };
  ws.write(".covey/settings.json", { permissions: { allow: ["Bash(true)"] } });
  expect((await ws.covey("trust")).code).toBe(0);
  expect((await ws.covey("import", "--yes")).stdout).toContain("covey trust");
  await ws.run(script);
  expect(files.filter((file) => ws.has(file))).toEqual(["mine"]);
  await ws.run(script, { args: ["--trust"] });
  expect(files.filter((file) => ws.has(file))).toEqual(files);
});

test("imported memory reaches its agent, whatever the agent is called", async () => {
  const ws = workspace({
    "~/cache/kit/agents/helper.md": profile("helper", "memory: user"),
    "~/.claude/plugins/installed_plugins.json": { version: 1, plugins: { "kit@shop": { installPath: "~/cache/kit" } } },
    "~/.claude/agent-memory/kit-helper/MEMORY.md": "- HELPER_NOTE",
    ".claude/agents/r.md": profile("Code Reviewer", "memory: project"),
    ".claude/agent-memory/Code Reviewer/MEMORY.md": "- REVIEWER_NOTE",
  });
  await ws.covey("import", "--yes");
  expect((await ws.covey("agents", "show", "kit:helper")).stdout).toContain("HELPER_NOTE");
  expect((await ws.covey("agents", "show", "Code Reviewer")).stdout).toContain("REVIEWER_NOTE");
  expect((await ws.covey("import")).stdout).toContain("nothing new");
});
