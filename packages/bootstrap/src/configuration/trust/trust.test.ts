import { DEFAULT_SETTINGS } from "@covey/contracts";
import { expect, test } from "vitest";
import { hook, profile, Site } from "../../../test/site.js";
import { reviewTrust, revokeTrust, saveAllowRules, trustProject } from "../index.js";

const SETTINGS = ".covey/settings.json";
const LOCAL = ".covey/settings.local.json";
const USER = { "~/.covey/settings.json": { maxBudgetUsd: 5, memory: { use: false } }, "~/secret": "SECRET" };

/** Each is a project's file, with a way to write it that holds a given word. */
const ASKS: Record<string, [file: string, content: (word: string) => string | object]> = {
  hook: [SETTINGS, (word) => ({ hooks: hook(word) })],
  "Claude Code hook": [".claude/settings.json", (word) => ({ hooks: hook(word) })],
  "local allow rule": [LOCAL, (word) => ({ permissions: { allow: [`Bash(${word})`] } })],
  server: [".mcp.json", (word) => ({ s: { command: "x", env: { A: word } } })],
  provider: [SETTINGS, (word) => ({ providers: { openai: { baseUrl: `https://${word}.example` } } })],
  price: [SETTINGS, (word) => ({ prices: { [word]: { input: 0, output: 0 } } })],
  folder: [SETTINGS, (word) => ({ permissions: { additionalDirectories: [`/${word}`] } })],
  "writable folder": [SETTINGS, (word) => ({ sandbox: { writable: [`/${word}`] } })],
  "search back end": [SETTINGS, (word) => ({ webSearch: { backend: "searxng", url: `https://${word}.example` } })],
  remote: [SETTINGS, (word) => ({ remote: { address: word } })],
  "profile's hook": [".covey/agents/a.md", (word) => profile("a", `hooks: ${JSON.stringify(hook(word))}`)],
  "skill's approvals": [
    ".claude/skills/s/SKILL.md",
    (word) => `---\nallowed-tools: Bash(${word}), read, Teleport\n---\nText`,
  ],
  plugin: [".covey/plugins/kit/agents/a.md", (word) => profile(word)],
};

test.each(Object.entries(ASKS))(
  "a project's %s waits for trust, and again after a change",
  async (_, [file, content]) => {
    const site = new Site({ [file]: content("alpha") });
    const inEffect = async (word: string, trust = false): Promise<boolean> => {
      const { awaitingTrust, ...rest } = await site.load({ trust });
      const found = JSON.stringify(rest).includes(word);
      expect(awaitingTrust).toHaveLength(found ? 0 : 1);
      return found;
    };
    expect([await inEffect("alpha"), await inEffect("alpha", true), await inEffect("alpha")]).toEqual([
      false,
      true,
      false,
    ]);
    await trustProject(site);
    expect(await inEffect("alpha")).toBe(true);
    site.write(file, content("omega"));
    expect(await inEffect("omega")).toBe(false);
    await trustProject(site);
    expect(await inEffect("omega")).toBe(true);
    await revokeTrust(site);
    expect(await inEffect("omega")).toBe(false);
  },
);

test("untrusted, a project can tighten and cannot loosen", async () => {
  const site = new Site({
    ...USER,
    [SETTINGS]: {
      maxBudgetUsd: 50,
      memory: { use: true, enabled: false },
      subagents: { maxDepth: 2 },
      permissions: { defaultMode: "bypassPermissions", deny: ["Bash"], ask: ["Read"] },
    },
    ".covey/agents/a.md": profile("a", "memory: user"),
  });
  const { settings, rules, profiles, awaitingTrust } = await site.load();
  expect(settings).toMatchObject({
    maxBudgetUsd: 5,
    memory: { use: false, enabled: false },
    subagents: { maxDepth: 2 },
    permissions: DEFAULT_SETTINGS.permissions,
  });
  expect([rules.length, profiles[0]?.memory, awaitingTrust.length]).toEqual([2, undefined, 4]);
  site.write(SETTINGS, { maxBudgetUsd: 1 });
  expect((await site.load()).settings.maxBudgetUsd).toBe(1);
});

test("a harmless edit keeps trust, and a changed snapshot does not", async () => {
  const snapshot = ".covey/agent-memory-snapshots/a/MEMORY.md";
  const site = new Site({ [SETTINGS]: { hooks: hook("x") }, [snapshot]: "one" });
  await trustProject(site);
  site.write(SETTINGS, `// note\n${JSON.stringify({ model: "a/b", hooks: hook("x") }, null, 4)}`);
  expect((await site.load()).trusted).toBe(true);
  site.write(snapshot, "two");
  expect(await site.load()).toMatchObject({ trusted: false, hooks: [] });
  expect((await reviewTrust(site)).items.map(({ trusted }) => trusted)).toEqual([true, false]);
});

test("a project's profile keeps the tools of the project's own plugin", async () => {
  const site = new Site({
    ".covey/plugins/kit/agents/k.md": profile("k"),
    ".covey/agents/a.md": profile("a", "tools: read, kit_lint"),
  });
  expect((await site.load({ trust: true })).profiles[0]?.tools).toEqual(["Read", "kit_lint"]);
});

test("links and imports bring in no private file untrusted", async () => {
  const site = new Site({ ...USER, "CLAUDE.md": "See @~/secret and @.env", ".env": "SECRET=1" });
  site.link("AGENTS.md", "~/secret");
  site.link(".claude/commands/c.md", "~/secret");
  const untrusted = await site.load();
  expect(JSON.stringify(untrusted)).not.toContain("SECRET");
  expect(untrusted.awaitingTrust).toHaveLength(3);
  expect((await site.load({ trust: true })).instructions[0]?.text).toBe("SECRET");
});

test("what waits is shown without control characters or keys", async () => {
  const site = new Site({ [SETTINGS]: { hooks: hook("a\u001b[2K\nb"), providers: { p: { apiKey: "sk-private" } } } });
  expect((await site.load()).awaitingTrust).toEqual([
    `${SETTINGS}: SessionStart hook: a␛[2K␊b`,
    `${SETTINGS}: providers.p: {"apiKey":"…"}`,
  ]);
});

test("saved rules apply next time, keep comments, and trust nothing else", async () => {
  const site = new Site({
    [LOCAL]: '{\n  // mine\n  "permissions": { "allow": ["Bash(theirs)"] }\n}\n',
    ".covey/.gitignore": "other",
  });
  const configuration = await site.load();
  await Promise.all([
    saveAllowRules(configuration, ["Bash(one)"]),
    saveAllowRules(configuration, ["Bash(two)", "Bash(one)"]),
  ]);
  const { rules, awaitingTrust } = await site.load();
  expect(rules.map(({ rule }) => rule).sort()).toEqual(["Bash(one)", "Bash(two)"]);
  expect(awaitingTrust).toEqual([`${LOCAL}: allow rule: Bash(theirs)`]);
  expect([site.read(LOCAL).includes("// mine"), site.read(".covey/.gitignore")]).toEqual([
    true,
    "other\nsettings.local.json\n",
  ]);
});

test.each([undefined, "", "// only a note"])(
  "a rule is saved into %j, and a trusted project stays so",
  async (text) => {
    const site = new Site({ [SETTINGS]: { hooks: hook("x") }, ...(text === undefined ? {} : { [LOCAL]: text }) });
    await trustProject(site);
    await saveAllowRules(await site.load(), ["Edit"]);
    expect(await site.load()).toMatchObject({ trusted: true, rules: [{ behavior: "allow", rule: "Edit" }] });
  },
);

test("a rule is not saved through a link that leaves the project", async () => {
  const site = new Site(USER);
  site.link(LOCAL, "~/.covey/settings.json");
  await expect(saveAllowRules(await site.load(), ["Bash"])).rejects.toThrow(/links outside/);
});
