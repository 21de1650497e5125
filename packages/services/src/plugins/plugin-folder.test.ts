import { relative } from "node:path";
import { expect, test } from "vitest";
import { type Files, plugin, profile, scratch } from "../../test/scratch.js";
import { readPluginFolder, validatePlugin } from "../index.js";

const MANIFEST = ".claude-plugin/plugin.json";
const read = (files: Files): ReturnType<typeof readPluginFolder> => readPluginFolder(scratch().write(files, "My Kit"));
const stop = (command: string): object => ({ Stop: [{ hooks: [{ type: "command", command }] }] });

test("with no manifest, the folder gives the name and the usual places the parts", async () => {
  const { plugin, diagnostics } = await read({
    "agents/a.md": "",
    "skills/s/SKILL.md": "",
    "commands/c.md": "",
    "hooks/hooks.json": { description: "ours", hooks: stop("true") },
    ".mcp.json": { bare: { command: "serve" } },
  });
  expect(diagnostics).toEqual([]);
  expect(plugin).toMatchObject({
    name: "My-Kit",
    agents: [`${plugin?.folder}/agents`],
    skills: [`${plugin?.folder}/skills`],
    commands: [`${plugin?.folder}/commands`],
    hooks: [{ value: stop("true") }],
    mcpServers: [{ value: { bare: { command: "serve" } } }],
  });
});

test.each([".covey-plugin", ".claude-plugin", ".zcode-plugin", ".codex-plugin"])(
  "a manifest is read in %s",
  async (place) => {
    expect((await read({ [`${place}/plugin.json`]: { name: "kit", version: 2 } })).plugin).toMatchObject({
      name: "kit",
      version: "2",
    });
  },
);

test.each([
  ["a BOM and CRLF", '\uFEFF{\r\n"name": "kit"\r\n}'],
  ["UTF-16", Buffer.from('\uFEFF{"name": "kit"}', "utf16le")],
  ["comments and a trailing comma", '// ours\n{"name": " kit ",}'],
])("a manifest saved with %s reads like a clean one", async (_form, content) => {
  expect(await read({ [MANIFEST]: content })).toMatchObject({ plugin: { name: "kit" }, diagnostics: [] });
});

test.each([
  ['{\n"name": "kit"\n"version": "1"}', /line 3 is not valid JSON/],
  ["[]", /one JSON object/],
  ['{"name": "../up"}', /cannot be a plugin's name/],
  [`{"name": "${"x".repeat(2_000_000)}"}`, /larger than 1 MB/],
])("a manifest that cannot be used leaves the plugin out (%#)", async (content, reason) => {
  const { plugin, diagnostics } = await read({ [MANIFEST]: content, "agents/a.md": "" });
  expect(plugin).toBeUndefined();
  expect(diagnostics).toMatchObject([{ severity: "error", message: expect.stringMatching(reason) }]);
});

test("listed agents replace the usual folder, while hooks add to it and count once", async () => {
  const { plugin } = await read({
    [MANIFEST]: { name: "kit", agents: ["./extra", "./extra/a.md"], hooks: ["./hooks/hooks.json", stop("inline")] },
    "agents/old.md": "",
    "extra/a.md": "",
    "hooks/hooks.json": { hooks: stop("file") },
  });
  expect(plugin?.agents).toEqual([`${plugin?.folder}/extra`]);
  expect(plugin?.hooks.map(({ value }) => value)).toEqual([stop("file"), stop("inline")]);
});

test("listed skills add to skills/, unless they pick from it", async () => {
  const files = { "skills/a/SKILL.md": "", "skills/b/SKILL.md": "", "more/c/SKILL.md": "" };
  const skillsWith = async (skills: string): Promise<unknown> => {
    const { plugin } = await read({ ...files, [MANIFEST]: { name: "kit", skills } });
    return plugin?.skills.map((path) => relative(plugin.folder, path));
  };
  expect(await skillsWith("./more")).toEqual(["skills", "more"]);
  expect(await skillsWith("./skills/b")).toEqual(["skills/b"]);
});

test("no path leads out of the plugin, by dots, from the root or through a link", async () => {
  const s = scratch({ "outside/a.md": profile("a"), "outside/main.js": "" });
  const agents = ["../outside", s.path("outside"), "./door/a.md"];
  s.write({ [MANIFEST]: { name: "kit", agents, main: "./door/main.js" } }, "kit");
  s.link("kit/door", "../outside");
  s.link("kit/commands", "../outside");
  const { plugin, diagnostics } = await readPluginFolder(s.path("kit"));
  expect(plugin).toMatchObject({ agents: [], commands: [], main: undefined });
  expect(diagnostics.filter(({ message }) => message.includes("outside the plugin"))).toHaveLength(5);
});

test("validation parses profiles, skills, commands, hooks and servers", async () => {
  const s = scratch();
  const folder = s.write(
    {
      ...plugin("kit", "1", { commands: { hello: { content: "Say hello", description: "Greets" } } }),
      "agents/guard.md": profile("guard", `hooks: ${JSON.stringify(stop("./check"))}`),
      "agents/bad.md": "---\nname: bad\n---\n",
      "skills/empty/SKILL.md": "",
      "hooks/hooks.json": { hooks: { Stop: [{ hooks: [{ type: "command" }] }] } },
      ".mcp.json": { mcpServers: { db: { command: "db", args: ["--ro"] }, blank: {} } },
    },
    "kit",
  );
  const { plugins, diagnostics } = await validatePlugin(folder, s.paths);
  expect(plugins[0]?.contents).toMatchObject({
    agents: ["kit:guard", "kit:helper"],
    commands: ["kit:hello"],
    hooks: [{ event: "Stop", command: "./check", agent: "kit:guard" }],
    mcpServers: [{ name: "db", runs: "db --ro" }],
  });
  const faulty = diagnostics.filter(({ severity }) => severity === "error").map(({ path }) => relative(folder, path));
  expect(faulty.sort()).toEqual([".mcp.json", "agents/bad.md", "hooks/hooks.json", "skills/empty/SKILL.md"]);
});
