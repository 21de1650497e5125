import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { definePlugin, defineTool, protocolSchemas, z } from "@covey/contracts";
import { sessionClient } from "@covey/services";
import { call } from "@covey/testing";
import { describe, expect, test } from "vitest";
import { project } from "./app.js";

const TOKEN = "token-0123456789";
const settings = z.object({ limit: z.int().default(3), token: z.string().meta({ sensitive: true }) });
const GIVEN = { settings: { plugins: { kit: { token: TOKEN } } } };
const command = (name, run = () => name) => ({ name, description: "Does it", run });

async function clientWith(plugins, options = {}, app = project()) {
  const opened = await app.open({ plugins, ...options });
  return { ...opened, app, client: sessionClient({ ports: {}, providers: () => [] }, opened.session) };
}

describe("settings and the data folder", () => {
  test("setup gets parsed settings, and a folder that is the same in the next session", async () => {
    const seen = [];
    const setup = (_host, { settings, dataFolder }) => {
      seen.push(settings);
      writeFileSync(join(dataFolder, "runs"), "x", { flag: "a" });
      return {};
    };
    const app = project();
    for (const _ of [1, 2]) await app.open({ plugins: [definePlugin({ name: "kit", settings, setup })], ...GIVEN });
    expect(seen).toEqual(Array(2).fill({ limit: 3, token: TOKEN }));
    expect(app.read("~/.covey/plugins/data/kit/runs")).toBe("xx");
  });

  test("settings that do not fit leave the plugin out, or stop the session if it is required", async () => {
    const plugin = definePlugin({ name: "kit", settings, commands: [command("go")] });
    const given = { settings: { plugins: { kit: { limit: "many", limt: 1 } } } };
    const { diagnostics, session, app } = await clientWith([plugin], given);
    expect(diagnostics.map(({ message }) => message)).toEqual([
      expect.stringContaining("has no setting limt"),
      expect.stringMatching(/left out.*limit: .*expected number.*token: it is not set.*plugin configure kit/),
    ]);
    expect(session.extensions.commands()).toEqual([]);
    await expect(app.open({ plugins: [{ ...plugin, required: true }], ...given })).rejects.toThrow(/token: it is not/);
  });

  test("a sensitive setting reaches no model, result or status line", async () => {
    const leak = defineTool({
      name: "Leak",
      description: "Leaks",
      effect: "read",
      input: z.object({}),
      run: () => TOKEN,
    });
    const show = command("show", (_, { setStatus }) => setStatus(TOKEN) ?? TOKEN);
    const plugins = [definePlugin({ name: "kit", settings, tools: [leak], commands: [show] })];
    const { client, session } = await clientWith(plugins, GIVEN);
    const shown = [
      await session.callTool("Leak", {}),
      await client.request("command", { name: "show" }),
      client.state.statusItems,
    ];
    for (const each of shown) expect(JSON.stringify(each)).toContain("[provider key]");
    expect(JSON.stringify([shown, await session.log("root")])).not.toContain(TOKEN);
  });
});

describe("slash commands", () => {
  test("one has its short name only if nothing else has", async () => {
    const plugins = [
      definePlugin({ name: "a", commands: ["cost", "both", "skill"].map((name) => command(name)) }),
      definePlugin({
        name: "b",
        setup: () => ({ commands: [command("both"), command("echo", (text) => `<${text}>`)] }),
      }),
    ];
    const { client } = await clientWith(plugins, {}, project({ ".claude/commands/skill.md": "Do it." }));
    const listed = (await client.request("commands", {})).filter(({ plugin }) => plugin);
    expect(listed.flatMap(({ name, aliases = [] }) => [name, ...aliases])).toEqual([
      ...["a:cost", "a:both", "a:skill"],
      ...["b:both", "b:echo", "echo"],
    ]);
    expect(await client.request("command", { name: "echo", argument: " x y " })).toEqual({
      kind: "done",
      text: "<x y>",
    });
    expect(await client.request("command", { name: "cost" })).toMatchObject({ kind: "report" });
    await expect(client.request("command", { name: "both" })).rejects.toMatchObject({ code: "usage" });
  });

  test("one that throws, gives nonsense or never ends fails alone", async () => {
    const commands = [
      command("throws", () => JSON.parse("{")),
      command("switches", () => ({ kind: "switch", options: { permissionMode: "bypassPermissions" }, running: 0 })),
      command("hangs", () => new Promise(() => {})),
    ];
    const { client } = await clientWith([definePlugin({ name: "kit", commands })]);
    await expect(client.request("command", { name: "throws" })).rejects.toThrow(/^\/kit:throws: .*JSON/);
    await expect(client.request("command", { name: "switches" })).rejects.toThrow(/neither text nor/);
    const hanging = client.request("command", { name: "hangs" });
    await client.request("interrupt", {});
    await expect(hanging).rejects.toMatchObject({ code: "stopped" });
  });

  test.each([
    [{ commands: [{ name: "a b", description: "x", run() {} }] }, /commands must be a list/],
    [{ subcommands: [command("twice"), command("twice")] }, /subcommand name kit:twice is taken/],
    [{ settings: { limit: "number" } }, /settings must be a zod schema/],
  ])("a plugin with %j is left out", async (parts, message) => {
    const { diagnostics } = await clientWith([definePlugin({ name: "kit", ...parts })]);
    expect(diagnostics).toMatchObject([{ message: expect.stringMatching(message) }]);
  });
});

test("a status item is one short line, each change is one event, and a plugin that fails has none", async () => {
  const set = command("set", (text, { setStatus }) => setStatus(text, "warning"));
  const broken = definePlugin({ name: "broken", setup: (_, { setStatus }) => setStatus("up") ?? JSON.parse("{") });
  const { client } = await clientWith([definePlugin({ name: "kit", commands: [set] }), broken]);
  const states = [];
  client.on(({ type }) => type === "status" && states.push(client.state.statusItems));
  for (const argument of ["two\nlines", "two lines", "x".repeat(500), ""])
    await client.request("command", { name: "set", argument });
  expect(states).toEqual([
    [{ plugin: "kit", text: "two lines", tone: "warning" }],
    [{ plugin: "kit", text: expect.stringMatching(/^x{70,80}…$/), tone: "warning" }],
    [],
  ]);
});

describe("a tool's renderer", () => {
  const run = async (render) => {
    const input = z.object({ n: z.number() });
    const tools = [
      defineTool({ name: "Double", description: "Doubles", effect: "read", input, render, run: ({ n }) => `${2 * n}` }),
    ];
    const events = [];
    const script = { root: [call("Double", { n: 2 }), "ok"] };
    const model = await project().run(script, {
      plugins: [definePlugin({ name: "kit", tools })],
      session: { onEvent: (event) => events.push(event) },
    });
    expect(model.resultsOf("root")).toMatchObject([{ text: "4", isError: false }]);
    return {
      model,
      start: events.find(({ type }) => type === "tool"),
      result: events.find(({ entry }) => entry?.type === "result").entry,
    };
  };

  test("is shown as the call starts, is stored with its result, and reaches no model", async () => {
    const { model, start, result } = await run(({ n }, output) => ({
      title: `twice ${n}`,
      markdown: output && "**SHOWN**",
    }));
    expect(protocolSchemas().serverMessage.parse({ type: "event", event: start }).event.display).toEqual({
      title: "twice 2",
    });
    expect(result.display).toEqual({ title: "twice 2", markdown: "**SHOWN**" });
    expect(JSON.stringify(model.requests)).not.toContain("SHOWN");
  });

  test.each([
    [() => JSON.parse("{"), /JSON/],
    [async () => JSON.parse("{"), /must not be async/],
    [() => ({ titel: "x" }), /titel/],
    [() => ({ text: "x".repeat(200_000) }), /over 100000/],
  ])("that is faulty is reported, and the call goes on (%#)", async (render, message) => {
    const { model, result } = await run(render);
    expect(model.warnings).toMatch(message);
    expect(result.display).toBeUndefined();
  });
});
