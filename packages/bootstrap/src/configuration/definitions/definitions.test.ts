import { definePlugin, type Profile, type Skill } from "@covey/contracts";
import { expect, test } from "vitest";
import { profile, Site } from "../../../test/site.js";

const builtIns = [
  definePlugin({ name: "base", agents: ["a", "b", "c", "d"].map((name) => ({ name, description: "d", prompt: "p" })) }),
];
const by = <Key extends keyof (Profile | Skill)>(
  items: readonly (Profile | Skill)[],
  key: Key,
): Record<string, unknown> => Object.fromEntries(items.map((item) => [item.name, item[key]]));

test("flag beats project beats user beats built-in", async () => {
  const site = new Site({
    ...Object.fromEntries(["a", "b", "c"].map((name) => [`~/.claude/agents/${name}.md`, profile(name)])),
    ".zcode/agents/a.md": profile("a"),
    ".gemini/agents/deep/b.markdown": profile("b"),
  });
  const { profiles } = await site.load({ builtIns, agents: '{"a": {"description": "d", "prompt": "p"}}' });
  expect(by(profiles, "source")).toEqual({ a: "flag", b: "project", c: "user", d: "built-in" });
});

test("the first convention wins, and the folder nearest to where Covey runs", async () => {
  const unnamed = "---\ndescription: d\n---\n";
  const site = new Site({
    ".covey/agents/x.md": profile("x"),
    ".claude/agents/x.md": profile("x"),
    ".covey/agents/y.md": profile("y"),
    "app/.opencode/agent/y.md": unnamed,
    "~/.config/opencode/agents/z.md": unnamed,
  });
  expect(by((await site.load({ cwd: site.path("app") })).profiles, "path")).toEqual({
    x: site.path(".covey/agents/x.md"),
    y: site.path("app/.opencode/agent/y.md"),
    z: site.path("~/.config/opencode/agents/z.md"),
  });
});

test("agent state disables profiles and sets built-ins' models, and a misspelt name is a warning", async () => {
  const site = new Site({ "~/.covey/agents-state.json": { disabled: ["a", "C"], models: { b: "x/y" } } });
  expect(await site.load({ builtIns })).toMatchObject({
    profiles: [{ enabled: false }, { model: "x/y" }, { enabled: true }, { enabled: true }],
    diagnostics: [{ message: expect.stringContaining("Did you mean c?") }],
  });
});

test("links are followed once, and a loop or a dead one harms nothing", async () => {
  const site = new Site({ "~/shelf/x.md": profile("x") });
  site.link(".covey/agents/linked", "~/shelf");
  site.link(".covey/agents/loop", ".covey/agents");
  site.link(".covey/agents/self.md", ".covey/agents/self.md");
  site.link(".claude/agents/again.md", "~/shelf/x.md");
  const { profiles, diagnostics } = await site.load();
  expect([profiles.map(({ name }) => name), diagnostics]).toMatchObject([
    ["x"],
    [{ path: site.path(".covey/agents/self.md") }],
  ]);
});

test("in the home folder, the user's own files are not a project's", async () => {
  const site = new Site({
    "~/.covey/agents/u.md": profile("u", "permissionMode: acceptEdits"),
    "~/.covey/settings.json": { permissions: { allow: ["Bash"] } },
    "~/.claude/CLAUDE.md": "mine",
  });
  expect(await site.load({ cwd: site.path("~/") })).toMatchObject({
    profiles: [{ source: "user", permissionMode: "acceptEdits" }],
    rules: [{ rule: "Bash" }],
    instructions: [{ text: "mine" }],
    awaitingTrust: [],
    diagnostics: [],
  });
});

test("a bare name is an alias only if nothing else has it, and a plugin's profile means its own skill", async () => {
  const site = new Site({
    "~/one/agents/solo.md": profile("solo", "skills: style"),
    "~/one/agents/twin.md": profile("twin"),
    "~/one/agents/A.md": profile("A"),
    "~/one/skills/style/SKILL.md": "Style",
    "~/two/agents/twin.md": profile("twin"),
    ".claude/skills/style/SKILL.md": "Other style",
  });
  const { profiles } = await site.load({ builtIns, pluginDirs: [site.path("~/one"), site.path("~/two")] });
  expect(by(profiles, "aliases")).toMatchObject({ "one:solo": ["solo"], "one:twin": [], "two:twin": [], "one:A": [] });
  expect(profiles.find(({ name }) => name === "one:solo")?.skills).toEqual(["one:style"]);
});

test("skills and commands take their folder's and file's names", async () => {
  const site = new Site({
    ".claude/skills/pdf/SKILL.md": "---\nname: PDF tools\ndescription: d\n---\nText",
    ".claude/skills/pdf/examples/SKILL.md": "Not a skill",
    "~/.covey/skills/computer-use/SKILL.md": "Clicks",
    ".claude/commands/git/ship.md": "# Ship it\nNow",
    ".claude/commands/README.md": "Ours",
  });
  expect((await site.load()).skills).toMatchObject([
    { name: "pdf", body: "Text" },
    { name: "git:ship", aliases: ["ship"], description: "Ship it" },
    { name: "computer-use", rootOnly: true },
  ]);
});

test("instructions run from the user's down to the working folder, each text once, with their imports", async () => {
  const site = new Site({
    "~/.covey/AGENTS.md": "user",
    "AGENTS.md": "root",
    "CLAUDE.md": "root\n",
    "app/AGENTS.md": "see @docs/a.md. `@docs/b.md`",
    "app/docs/a.md": "a @../AGENTS.md",
    "app/docs/b.md": "b",
  });
  site.link("app/CLAUDE.md", "app/AGENTS.md");
  const { instructions } = await site.load({ cwd: site.path("app") });
  expect(instructions.map(({ path }) => path)).toEqual(
    ["~/.covey/AGENTS.md", "AGENTS.md", "app/AGENTS.md", "app/docs/a.md"].map((name) => site.path(name)),
  );
});

test.each([
  ["a restriction that cannot be read", "x.md", profile("a", "tools: [Read"), false],
  ["a misspelt restriction", "x.md", profile("a", "disalowedTools: Bash"), false],
  ["an unclosed fence", "x.md", "---\r\nname: 'a'\r\ntools: Read\r\nBody", false],
  ["another name: line first", "x.md", "---\nauthor:\n  name: b\nname: a\ntools: [Read\n---\n", false],
  ["a restriction and no description", "x.md", "---\nname: a\ntools: Read\n---\n", false],
  ["over 1 MB", "a.md", profile("a", "tools: Read") + "x".repeat(1 << 20), false],
  ["no description and no restriction", "x.md", "---\nname: a\n---\n", true],
])("a skipped file with %s decides whether a lower profile serves", async (_, file, text, enabled) => {
  const { profiles } = await new Site({ [`.claude/agents/${file}`]: text }).load({ builtIns });
  expect(profiles.filter(({ name }) => name === "a")).toMatchObject([
    { enabled, source: enabled ? "built-in" : "project" },
  ]);
});

test("a skipped file holds its name against a plugin's alias, and leaves higher profiles and other names alone", async () => {
  const site = new Site({
    ...Object.fromEntries(["x", "y", "z"].map((name) => [`~/.covey/agents/${name}.md`, profile(name, "tools: [Read")])),
    "~/kit/agents/x.md": profile("x"),
    ".covey/agents/y.md": profile("y"),
  });
  expect((await site.load({ pluginDirs: [site.path("~/kit")] })).profiles).toMatchObject([
    { name: "y", enabled: true },
    { name: "x", enabled: false },
    { name: "kit:x", enabled: true, aliases: [] },
  ]);
});

test("a project's profile whose isolation no plugin adds holds its name too", async () => {
  const site = new Site({ ".covey/agents/a.md": profile("a", "isolation: container") });
  expect(by((await site.load({ builtIns })).profiles, "enabled")).toMatchObject({ a: false, b: true });
});
