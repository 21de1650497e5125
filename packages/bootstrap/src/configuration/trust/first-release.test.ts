import { readdirSync } from "node:fs";
import { workflowsPlugin } from "@covey/workflows";
import { expect, test } from "vitest";
import { hook, profile, Site } from "../../../test/site.js";
import { reviewTrust, saveAllowRules, trustProject } from "../index.js";
import { sha256 } from "./claims.js";

const SETTINGS = ".covey/settings.json";
const CLAUDE = ".claude/settings.json";
const AGENT = ".covey/agents/a.md";

/** A project with parts that version 0.1 passed over, and the record that it wrote, digest for digest. */
function trustedByFirstRelease(): Site {
  const site = new Site({
    [CLAUDE]: { hooks: hook("guard"), env: { BOARD: "harbour" } },
    [SETTINGS]: {
      permissions: { allow: ["Bash(make)"] },
      providers: { p: { baseUrl: "https://p.example", apiKeyCommand: "get-key" } },
      worktrees: { setup: "npm ci" },
      maxRepeats: 3,
    },
    [AGENT]: profile("a", `hooks: ${JSON.stringify(hook("own"))}`),
  });
  const binding = (command: string, file: string) => ({ command, event: "SessionStart", source: site.path(file) });
  const claims = [
    [site.path(CLAUDE), "SessionStart hook: guard", binding("guard", CLAUDE)],
    [site.path(AGENT), "SessionStart hook: own", binding("own", AGENT)],
    [site.path(SETTINGS), "allow rule: Bash(make)", null],
    [site.path(SETTINGS), 'providers.p: {"baseUrl":"https://p.example"}', { baseUrl: "https://p.example" }],
  ];
  site.write(`~/.covey/trust/${sha256(site.cwd).slice(0, 32)}.json`, {
    project: site.cwd,
    trusted: { [site.cwd]: claims.map((claim) => sha256(JSON.stringify(claim))) },
    approved: [],
  });
  return site;
}

test("trust stored by the first release covers what it covered, and only newly read parts wait", async () => {
  const site = trustedByFirstRelease();
  await saveAllowRules(await site.load(), ["Edit"]);
  const { trusted, hooks, rules, settings, profiles, awaitingTrust } = await site.load();
  expect([trusted, hooks[0]?.command, profiles[0]?.hooks?.[0]?.command]).toEqual([true, "guard", "own"]);
  expect(rules.map(({ rule }) => rule)).toEqual(["Bash(make)", "Edit"]);
  expect([settings.env, settings.worktrees, settings.maxRepeats]).toEqual([undefined, undefined, 3]);
  expect(settings.providers).toEqual({ p: { baseUrl: "https://p.example" } });
  expect(awaitingTrust.map((line) => line.split(": ")[1])).toEqual(["env.BOARD", "providers.p", "worktrees.setup"]);
  expect((await reviewTrust(site)).isPartlyTrusted).toBe(true);
  expect((await site.load({ trust: true })).settings.env).toEqual({ BOARD: "harbour" });
});

test("a change to what the first release trusted withholds all", async () => {
  const site = trustedByFirstRelease();
  site.write(CLAUDE, { hooks: hook("other") });
  expect(await site.load()).toMatchObject({ trusted: false, hooks: [], rules: [] });
});

test("once trusted again, the new parts apply, and a change to one withholds all", async () => {
  const site = trustedByFirstRelease();
  await trustProject(site);
  expect(readdirSync(site.path("~/.covey/trust"))).toHaveLength(1);
  expect(await site.load()).toMatchObject({ awaitingTrust: [], settings: { env: { BOARD: "harbour" } } });
  site.write(CLAUDE, { hooks: hook("guard"), env: { BOARD: "other" } });
  expect(await site.load()).toMatchObject({ trusted: false, hooks: [] });
});

test("a secret in env is not shown", async () => {
  const site = new Site({ [CLAUDE]: { env: { GITHUB_TOKEN: "ghp_private", DEBUG: 1 } } });
  expect((await site.load()).awaitingTrust).toEqual([`${CLAUDE}: env.GITHUB_TOKEN: …`, `${CLAUDE}: env.DEBUG: 1`]);
});

test("a project's workflow waits by itself under that trust", async () => {
  const site = trustedByFirstRelease();
  site.write(".claude/workflows/a.js", 'export const meta = { name: "audit", description: "Audits" };');
  const builtIns = [workflowsPlugin()];
  const { hooks, workflows, awaitingTrust } = await site.load({ builtIns });
  expect([hooks[0]?.command, workflows?.[0]?.name, workflows?.[0]?.trusted]).toEqual(["guard", "audit", false]);
  expect(awaitingTrust).toContain(
    ".claude/workflows/a.js: offering workflow audit to the model (running it by name needs no trust)",
  );
  await trustProject(site);
  expect((await site.load({ builtIns })).workflows?.[0]?.trusted).toBe(true);
});
