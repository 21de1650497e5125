import { once } from "node:events";
import { readdirSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { call, delegate } from "@covey/testing";
import { expect, onTestFinished, test } from "vitest";
import { BYPASS, profile, type Workspace, workspace } from "./harness.js";

const plugin = (name: string, manifest: object = {}): Record<string, string | object> => ({
  [`~/${name}/.claude-plugin/plugin.json`]: { name, version: "1", ...manifest },
  [`~/${name}/agents/helper.md`]: profile("helper"),
});

async function installed(ws: Workspace): Promise<string[]> {
  const { plugins } = JSON.parse((await ws.covey("plugin", "list", "--json")).stdout);
  return plugins.map(({ name, version }: Record<string, string>) => `${name} ${version}`);
}

test("an install shows what will run, runs none of it, and its agents and code then work", async () => {
  const hooks = { PreToolUse: [{ matcher: "Write", hooks: [{ type: "command", command: "./guard \u001b[2K" }] }] };
  const ws = workspace({
    ...plugin("kit", { main: "./index.mjs", hooks }),
    ...plugin("served", { mcpServers: { db: { command: "db-server", args: ["--ro"] } } }),
    "~/kit/index.mjs": `import { writeFileSync } from "node:fs"; import { z } from "zod";
      import { definePlugin, defineTool } from "@covey/contracts";
      writeFileSync("loaded", "");
      const shout = defineTool({ name: "Shout", description: "Shouts", input: z.object({}), run: async () => "FROM_CODE" });
      export default definePlugin({ name: "kit", tools: [shout] });`,
  });
  const { stdout } = await ws.covey("plugin", "install", ws.path("~/kit"));
  expect(stdout).toMatch(/hook on PreToolUse \(Write\): \.\/guard ␛\[2K\n.*code.*index\.mjs/);
  expect((await ws.covey("plugin", "validate", ws.path("~/served"))).stdout).toContain("MCP server db: db-server --ro");
  expect(ws.has("loaded")).toBe(false);
  const model = await ws.run(
    { root: [delegate("a", { subagent_type: "kit:helper" }), "ok"], a: [call("Shout", {})] },
    BYPASS,
  );
  expect(model.heardBy("a")).toContain("FROM_CODE");
});

test("a marketplace's plugin is listed, installed, updated and removed", async () => {
  const ws = workspace({ ...plugin("kit"), ...plugin("lost") });
  ws.write("~/marketplace.json", { name: "shop", plugins: [{ name: "kit", source: "./kit", description: "Handy" }] });
  await ws.covey("plugin", "marketplace", "add", "~");
  expect((await ws.covey("plugin", "marketplace", "list", "shop")).stdout).toMatch(/^kit +- +Handy$/m);
  await Promise.all(["kit@shop", "~/lost"].map((source) => ws.covey("plugin", "install", source)));
  ws.write("~/kit/.claude-plugin/plugin.json", { name: "kit", version: "2" });
  ws.write("~/lost/.claude-plugin/plugin.json", "{");
  expect(await ws.covey("plugin", "update")).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/Installed kit 2 .*in place of kit 1/),
    stderr: expect.stringContaining("lost stays as it was"),
  });
  expect(await installed(ws)).toEqual(["kit 2", "lost 1"]);
  expect((await ws.covey("plugin", "marketplace", "remove", "shop")).stdout).toContain("stay installed");
  ws.write("~/.covey/settings.json", "{ broken");
  await ws.covey("plugin", "remove", "kit");
  expect(await installed(ws)).toEqual(["lost 1"]);
});

test("processes that install at once lose nothing", async () => {
  const names = ["a", "b", "c", "d"];
  const ws = workspace(Object.assign({}, ...names.map((name) => plugin(name))));
  await Promise.all(names.map((name) => ws.covey("plugin", "install", `~/${name}`)));
  expect(await installed(ws)).toEqual(names.map((name) => `${name} 1`));
});

test("a killed install leaves the earlier state, and the next clears up after it", async () => {
  const ws = workspace(plugin("kit"));
  await ws.covey("plugin", "install", "~/kit");
  const server = createServer((_request, response) => response.write("the start of an archive")).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const { child, done } = ws.start([
    "plugin",
    "install",
    `http://127.0.0.1:${(server.address() as AddressInfo).port}/kit.tgz`,
  ]);
  await once(server, "request");
  child.kill("SIGKILL");
  await done;
  expect([await installed(ws), readdirSync(ws.path("~/.covey/plugins/scratch")).length]).toEqual([["kit 1"], 1]);
  await ws.covey("plugin", "update");
  expect(readdirSync(ws.path("~/.covey/plugins/scratch"))).toEqual([]);
});

test("validate names the file at fault and fails; a source that is none is wrong usage", async () => {
  const ws = workspace({ ...plugin("kit"), "~/kit/agents/bad.md": profile("bad", "disallowedTools: Bash(rm:*") });
  expect(await ws.covey("plugin", "validate", "~/kit")).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("bad.md:4"),
  });
  for (const source of ["--upload-pack=touch ran", "ext::sh -c touch% ran"]) {
    expect((await ws.covey("plugin", "install", "--", source)).code).toBe(2);
  }
  expect(ws.has("ran")).toBe(false);
});

test("validate says why a plugin's code would be left out; install, --no-code and a marketplace's check run none", async () => {
  const ws = workspace({
    "kit/.covey-plugin/plugin.json": { name: "kit", main: "./index.mjs" },
    "kit/index.mjs":
      'import fs from "node:fs"; fs.writeFileSync("ran", ""); export default { name: "kit", apiVersion: 99 };',
    ".claude-plugin/marketplace.json": { name: "shop", plugins: [{ name: "kit", source: "./kit" }] },
  });
  for (const args of [
    ["install", "./kit"],
    ["validate", "./kit", "--no-code"],
    ["validate", "."],
  ])
    expect([(await ws.covey("plugin", ...args)).code, ws.has("ran")]).toEqual([0, false]);
  ws.write("~/.covey/settings.json", "{ broken");
  expect(await ws.covey("plugin", "validate", "./kit")).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/Plugin kit is left out: .*version 99/),
  });
});

test("--plugin-dir replaces an installed plugin without a warning", async () => {
  const ws = workspace({ "kit/agents/a.md": profile("old") });
  await ws.covey("plugin", "install", "./kit");
  ws.write("kit/agents/a.md", profile("new"));
  const { stdout, stderr } = await ws.covey("agents", "list", "--plugin-dir", "kit");
  expect([stdout.match(/kit:\w+/g), stderr]).toEqual([["kit:new"], ""]);
});
