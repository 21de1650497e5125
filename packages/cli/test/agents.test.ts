import { readFileSync } from "node:fs";
import { delegate } from "@covey/testing";
import { expect, test } from "vitest";
import { profile, type Workspace, workspace } from "./harness.js";

async function listed(ws: Workspace, name: string, ...args: string[]): Promise<Record<string, unknown> | undefined> {
  const { agents } = JSON.parse((await ws.covey("agents", "list", "--json", ...args)).stdout);
  return agents.find((agent: { name: string }) => agent.name === name);
}

test("list gives each profile in one shape, and a table that is harmless to a terminal", async () => {
  const ws = workspace({
    ".covey/agents/plain.md": profile("plain"),
    "~/.claude/agents/loud.md": '---\nname: loud\ndescription: "Red \\e[31m text"\ntools: Read\nmodel: haiku\n---\n',
  });
  expect(await listed(ws, "plain")).toEqual({
    name: "plain",
    aliases: [],
    description: "The plain agent",
    source: "project",
    path: ws.path(".covey/agents/plain.md"),
    tools: null,
    model: null,
    permissionMode: null,
    enabled: true,
  });
  const { stdout } = await ws.covey("agents", "list");
  expect(stdout).toMatch(/^loud +user +haiku +1 +Red ␛\[31m text$/m);
});

test("show prints the prompt that a child is sent, and needs no key", async () => {
  const ws = workspace({ ".covey/agents/x.md": profile("x", "tools: Read"), "AGENTS.md": "HOUSE_RULES" });
  const { sent } = JSON.parse((await ws.covey("agents", "show", "X", "--json")).stdout);
  expect((await ws.covey("agents", "show", "x")).stdout).toContain(sent.system);
  const [request] = (await ws.run({ root: [delegate("a", { subagent_type: "x" }), "ok"] })).of("a");
  expect(sent.system).toContain("HOUSE_RULES");
  expect([request?.system, request?.toolNames]).toEqual([
    sent.system,
    sent.tools.map(({ name }: { name: string }) => name),
  ]);
});

test("validate fails on errors alone, and a file that does not load can be mended by its name", async () => {
  const ws = workspace({
    ".covey/agents/odd.md": profile("odd", "model: nobody/knows"),
    ".covey/agents/hurt.md": "---\nname: hurt\n---\n",
  });
  expect(await ws.covey("agents", "validate")).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/hurt\.md:1: .*description/),
  });
  await ws.covey("agents", "edit", "hurt", "--description", "Mended");
  expect(await ws.covey("agents", "validate")).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/warning: .*Calls of odd will fail/),
  });
});

test("a profile is made, changed and removed", async () => {
  const ws = workspace();
  await ws.covey(
    "agents",
    "new",
    "scout",
    "--user",
    "-d",
    "Looks: around",
    "--tools",
    "Read, Bash(git log:*)",
    "--set",
    "maxBudgetUsd=0.5",
  );
  expect(await listed(ws, "scout")).toMatchObject({
    source: "user",
    description: "Looks: around",
    tools: ["Read", "Bash(git log:*)"],
  });
  expect((await ws.covey("agents", "new", "scout", "--user")).code).toBe(1);
  await ws.covey("agents", "edit", "scout", "--unset", "tools", "--prompt", "Look.", "--model", "haiku");
  const text = '---\nname: scout\ndescription: "Looks: around"\nmaxBudgetUsd: 0.5\nmodel: haiku\n---\n\nLook.\n';
  expect((await ws.covey("agents", "edit", "scout", "--tools", "")).code).toBe(2);
  expect(ws.read("~/.covey/agents/scout.md")).toBe(text);
  const { copy } = JSON.parse((await ws.covey("agents", "remove", "scout", "--json")).stdout);
  expect([await listed(ws, "scout"), readFileSync(copy, "utf8")]).toEqual([undefined, text]);
  expect(await ws.covey("agents", "remove", "Explore")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("is built in"),
  });
});

test("an editor's text is saved only if it loads, and is kept if it does not", async () => {
  const name = ".covey/agents/it's $(odd).md";
  const ws = workspace({
    [name]: profile("x"),
    "~/good": profile("x", "color: red"),
    "~/bad": profile("x", "maxTurns: lots"),
  });
  const edit = (text: string): ReturnType<Workspace["covey"]> =>
    ws.start(["agents", "edit", "x"], { env: { EDITOR: `cp ~/${text}`, TMPDIR: ws.home } }).done;
  const { code, stderr } = await edit("bad");
  expect([code, ws.read(name)]).toEqual([1, profile("x")]);
  expect(readFileSync(/kept in (.*)/.exec(stderr)?.[1] ?? "", "utf8")).toBe(ws.read("~/bad"));
  expect([(await edit("good")).code, ws.read(name)]).toEqual([0, ws.read("~/good")]);
});

test("a disabled profile cannot be called until it is enabled", async () => {
  const ws = workspace({ ".opencode/agent/off.md": "---\ndescription: Off\ndisable: true\n---\n" });
  await ws.covey("agents", "disable", "explore");
  const model = await ws.run({ root: [delegate("a", { subagent_type: "Explore" }), "ok"] });
  expect(model.heardBy("root")).toContain("is disabled");
  const { agents } = JSON.parse((await ws.covey("agents", "enable", "Explore", "off", "--json")).stdout);
  expect(agents).toMatchObject([
    { name: "Explore", enabled: true },
    { name: "off", enabled: true },
  ]);
});

test("set-model changes what a built-in is run with, and refuses what could not be", async () => {
  const ws = workspace({ "~/kit/agents/x.md": profile("x", "model: opus") });
  await ws.covey("agents", "set-model", "Explore", "anthropic/claude-haiku-4-5");
  expect(await ws.covey("agents", "set-model", "Explore", "nobody/knows")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("nobody"),
  });
  const model = await ws.run({ root: [delegate("a", { subagent_type: "Explore" }), "ok"] });
  expect(model.of("a")[0]?.model).toBe("claude-haiku-4-5");
  const kit = ["--plugin-dir", ws.path("~/kit")];
  await ws.covey("agents", "set-model", "x", "inherit", ...kit);
  expect([(await listed(ws, "kit:x", ...kit))?.model, ws.read("~/kit/agents/x.md")]).toEqual([
    "inherit",
    profile("x", "model: opus"),
  ]);
  expect((await ws.covey("agents", "set-model", "x", "default", ...kit)).stdout).toBe("kit:x now uses opus.\n");
});
