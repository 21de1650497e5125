import { call } from "@covey/testing";
import { expect, test } from "vitest";
import { workspace } from "./harness.js";
import { KEY, MODEL, Tui } from "./tui-harness.js";

const CODE = `import { existsSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { definePlugin, defineTool, z } from "@covey/contracts";
const named = (name, run) => ({ name, description: "About " + name, run });
export default definePlugin({
  name: "kit",
  settings: z.object({ limit: z.int().min(1).default(3), token: z.string().meta({ sensitive: true }).optional() }),
  subcommands: [
    named("show", (args, { settings }) => JSON.stringify([args, settings])),
    named("keep", ([text], { dataFolder }) => { writeFileSync(dataFolder + "/kept", text); process.exitCode = 3; }),
    named("doctor", () => { throw new Error("It is ill."); }),
  ],
  commands: [
    named("limit", (text, { settings, setStatus }) => { setStatus(text, "warning"); return "The limit is " + settings.limit; }),
    named("exit", () => "Taken."),
  ],
  tools: [defineTool({
    name: "Deploy", description: "Deploys", effect: "read", input: z.object({ to: z.string() }),
    render: ({ to }, output) => ({ title: "bound for " + to, markdown: output && "| pod | state |\\n| - | - |\\n| web | up |" }),
    async run() { while (!existsSync("go")) await sleep(20); return "FOR THE MODEL"; },
  })],
});`;

async function withKit() {
  const hook = {
    type: "command",
    command: 'echo "$CLAUDE_PLUGIN_OPTION_LIMIT $(cat "$CLAUDE_PLUGIN_DATA/kept")" > seen',
  };
  const ws = workspace({
    "kit/.covey-plugin/plugin.json": { name: "kit", main: "index.mjs" },
    "kit/package.json": { name: "kit", peerDependencies: { "@covey/contracts": "*" } },
    "kit/hooks/hooks.json": { hooks: { UserPromptSubmit: [{ hooks: [hook] }] } },
    "kit/index.mjs": CODE,
  });
  expect(await ws.covey("plugin", "install", "./kit")).toMatchObject({ code: 0 });
  return ws;
}

test("a plugin's code and its hooks share the settings that `configure` stores, and one data folder", async () => {
  const ws = await withKit();
  expect((await ws.covey("plugin", "configure", "kit", "limit=0")).stderr).toContain("at least 1");
  expect((await ws.covey("plugin", "configure", "kit", "limit=7", "token=abcdefghij")).stdout).toMatch(
    /token +\(secret\)/,
  );
  expect(JSON.parse((await ws.covey("show", "-p", "--help")).stdout)).toEqual([
    ["-p", "--help"],
    { limit: 7, token: "abcdefghij" },
  ]);
  expect(await ws.covey("keep", "this")).toMatchObject({ code: 3, stdout: "" });
  await ws.run({ root: "ok" });
  expect(ws.read("seen")).toBe("7 this\n");
});

test("a subcommand is in the help, never takes Covey's own name, and a slash command runs with no model", async () => {
  const ws = await withKit();
  const model = await ws.model({});
  expect((await ws.covey("--help")).stdout).toMatch(/ show +About show\n.*\n +kit:doctor +About doctor/);
  expect(await ws.covey("kit:doctor")).toMatchObject({ code: 1, stderr: "covey: kit:doctor: It is ill.\n" });
  expect(await ws.covey("-p", "/limit")).toMatchObject({ code: 0, stdout: "The limit is 3\n" });
  expect(model.requests).toEqual([]);
});

test("the terminal UI runs a plugin's command, and draws its status item and its tool's calls", async () => {
  const ws = await withKit();
  await ws.model({ root: [call("Deploy", { to: "mars" }), "Deployed."] });
  const tui = new Tui(ws, MODEL, { columns: 100 });
  await tui.send("/limit 3 pods");
  await tui.sees("The limit is 3", / · 3 pods .*context/);
  await tui.send("[[root]] go");
  await tui.sees("○ Deploy bound for mars");
  ws.write("go", "");
  await tui.sees("● Deploy bound for mars", /web +│? *up/, "Deployed.");
  expect(tui.screen).not.toContain("FOR THE MODEL");
  await tui.send(`/limit ${"未配置".repeat(30)}`);
  tui.resize(70, 24);
  await tui.sees(/ · 未配置.* context · \$/);
  tui.type("/exit", KEY.enter);
  expect(await tui.exited).toBe(0);
});
