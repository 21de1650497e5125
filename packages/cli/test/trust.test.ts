import { bash, delegate } from "@covey/testing";
import { expect, test } from "vitest";
import { profile, workspace } from "./harness.js";

const allowing = (rule: string): object => ({ permissions: { allow: [rule], deny: ["Bash(touch denied)"] } });

test("a project's rules and servers wait for covey trust, and again after a change", async () => {
  const ws = workspace({
    ".covey/settings.json": allowing("Bash(touch:*)"),
    ".mcp.json": { s: { command: "touch", args: ["served"] } },
  });
  const touching = (file: string): Promise<{ stderr: string }> =>
    ws.run({ root: [bash(`touch ${file}`), bash("touch denied"), "ok"] });

  expect((await touching("first")).stderr).toMatch(
    /not trusted[\s\S]*MCP server s: touch served[\s\S]*allow rule: Bash\(touch:\*\)/,
  );
  expect((await ws.covey("trust", "--show")).stdout).toMatch(/Bash\(touch:\*\)[\s\S]*None of it applies/);
  expect(["first", "served"].filter((name) => ws.has(name))).toEqual([]);

  expect(await ws.covey("trust")).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("MCP server s: touch served"),
  });
  expect((await touching("second")).stderr).not.toContain("not trusted");
  expect(["second", "served", "denied"].filter((name) => ws.has(name))).toEqual(["second", "served"]);

  ws.write(".covey/settings.json", allowing("Bash"));
  await touching("third");
  expect(ws.has("third")).toBe(false);
  expect((await ws.covey("trust", "--show")).stdout).toContain(
    "[not trusted] .covey/settings.json: allow rule: Bash\n",
  );
});

test("--revoke takes trust back, and --trust lasts one run", async () => {
  const ws = workspace({ ".covey/settings.json": allowing("Bash(touch:*)") });
  await ws.covey("trust");
  expect((await ws.covey("trust", "--revoke")).stdout).toContain("no longer trusted");
  await ws.run({ root: [bash("touch once"), "ok"] }, { args: ["--trust"] });
  expect(ws.has("once")).toBe(true);
  expect(JSON.parse((await ws.covey("trust", "--show", "--json")).stdout).items).toMatchObject([{ trusted: false }]);
  expect((await ws.covey("trust", "--show", "--revoke")).code).toBe(2);
});

test("a project's plugin is not even loaded until it is trusted", async () => {
  const ws = workspace({
    ".covey/plugins/kit/.covey-plugin/plugin.json": { name: "kit", main: "./index.mjs" },
    ".covey/plugins/kit/index.mjs":
      'import fs from "node:fs"; fs.writeFileSync("loaded", ""); export default { name: "kit", apiVersion: 1 };',
    ".covey/plugins/kit/agents/a.md": profile("helper", "", "KIT_BODY"),
  });
  const script = { root: [delegate("a", { subagent_type: "kit:helper" }), "ok"] };
  expect((await ws.run(script)).resultsOf("root")[0]?.isError).toBe(true);
  await ws.covey("trust");
  expect(ws.has("loaded")).toBe(false);
  expect((await ws.run(script)).of("a")[0]?.system).toContain("KIT_BODY");
  expect(ws.has("loaded")).toBe(true);
});

test("a project's hooks, in settings and profiles, fire after covey trust and stop after a change", async () => {
  const hooks = (word: string): object => ({
    PreToolUse: [{ matcher: "Bash", hooks: [{ type: " Command ", command: `echo ${word} >> fired` }] }],
  });
  const guarded = (word: string): string => profile("guarded", `hooks: ${JSON.stringify(hooks(word))}`);
  const ws = workspace({
    ".claude/settings.json": { hooks: hooks("settings") },
    ".claude/agents/g.md": guarded("profile"),
  });
  const fired = async (): Promise<string[]> => {
    ws.write("fired", "");
    await ws.run({ root: [delegate("a", { subagent_type: "guarded" }), "ok"], a: [bash("ls"), "done"] });
    return ws.read("fired").split("\n").filter(Boolean).sort();
  };
  expect(await fired()).toEqual([]);
  await ws.covey("trust");
  expect(await fired()).toEqual(["profile", "settings"]);
  ws.write(".claude/agents/g.md", guarded("changed"));
  expect(await fired()).toEqual([]);
});
