import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { on } from "../../../test/hook-helpers.js";
import { Site } from "../../../test/site.js";
import { trustProject } from "../index.js";
import { folderClaim } from "./guard-files.js";

test("in a plugin and a skill that the first release trusted, the hooks that it never ran wait", async () => {
  const old = { Stop: { command: "old" } };
  const skill = `---\ndescription: d\nhooks: ${JSON.stringify(on(old))}\n---\nx`;
  const site = new Site({
    ".covey/plugins/k/hooks/hooks.json": on({ ...old, SessionEnd: { command: "new" } }),
    ".covey/plugins/k/skills/a/SKILL.md": skill,
    ".claude/skills/b/SKILL.md": skill,
  });
  await trustProject(site);
  const { digest } = folderClaim(site.path(".covey/plugins/k"), "plugin k, with its code, hooks and servers", []);
  const [record] = readdirSync(site.path("~/.covey/trust"));
  site.write(`~/.covey/trust/${record}`, { project: site.cwd, trusted: { [site.cwd]: [digest] }, approved: [] });
  const state = async () => {
    const { hooks, skills, awaitingTrust } = await site.load();
    return [hooks.map(({ command }) => command), skills.filter((each) => each.hooks).length, awaitingTrust.length];
  };
  expect(await state()).toEqual([["old"], 0, 3]);
  await trustProject(site);
  expect(await state()).toEqual([["old", "new"], 2, 0]);
});
