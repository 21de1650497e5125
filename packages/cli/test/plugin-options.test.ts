import { bash, delegate } from "@covey/testing";
import { expect, test } from "vitest";
import { hook, on, RECORD } from "../../bootstrap/test/hook-helpers.js";
import { BYPASS, workspace } from "./harness.js";

test("install says which options are needed, and configure, disable and enable take effect", async () => {
  const userConfig = { token: { required: true, sensitive: true }, team: { required: true } };
  const hooks = on({
    SessionStart: hook('echo "$CLAUDE_PLUGIN_OPTION_TEAM $CLAUDE_PLUGIN_OPTION_TOKEN" >> "$HOME/got"'),
  });
  const ws = workspace({ "~/kit/.claude-plugin/plugin.json": { name: "kit", userConfig, hooks } });
  const install = await ws.covey("plugin", "install", ws.path("~/kit"), "--config", "team=a=b");
  expect(install).toMatchObject({ code: 0, stderr: expect.stringContaining("plugin configure kit token=VALUE") });
  const { stdout } = await ws.start(["plugin", "configure", "kit", "token"], { stdin: "long-secret\r\n" }).done;
  expect(stdout).toMatch(/token +\(secret\)/);
  for (const verb of ["disable", "enable"]) {
    await ws.covey("plugin", verb, "kit");
    await ws.covey("--init-only");
  }
  expect(ws.read("~/got")).toBe("a=b long-secret\n");
});

test("Setup hooks run with their flags alone, and --init-only leaves no session", async () => {
  const Setup = [
    { matcher: "init", hooks: [hook("echo FROM_INIT")] },
    { matcher: "maintenance", hooks: [hook("exit 3")] },
  ];
  const ws = workspace({ "~/.claude/settings.json": { hooks: { Setup } } });
  expect((await ws.covey("--init-only")).code).toBe(0);
  expect(await ws.covey("--init-only", "--maintenance")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("code 3"),
  });
  expect((await ws.covey("-p", "--continue")).stderr).toMatch(/no (stored )?session/i);
  expect((await ws.run({})).heardBy("root")).not.toContain("FROM_INIT");
  expect((await ws.run({}, { args: ["--init"] })).heardBy("root")).toContain("FROM_INIT");
});

test("pruning a worktree fires WorktreeRemove", async () => {
  const ws = workspace({ "~/.claude/settings.json": { hooks: on({ WorktreeRemove: RECORD }) } });
  // With no sandbox, an isolated child's commands ask in every mode.
  const script = { root: [delegate("a", { isolation: "worktree" })], a: [bash("touch x")] };
  const { json } = await ws.run(script, { args: [...BYPASS.args, "--allowedTools", "Bash"] });
  expect(ws.has("~/seen")).toBe(false);
  await ws.covey("worktrees", "prune", "--force", json.agents[0].id);
  expect(JSON.parse(ws.read("~/seen")).worktree_path).toContain(json.agents[0].id);
});
