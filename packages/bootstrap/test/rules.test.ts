import { bash } from "@covey/testing";
import { expect, test } from "vitest";
import { BYPASS, profile, project } from "./app.js";

const settings = (permissions: object) => project({ "~/.covey/settings.json": { permissions } });

test.each([
  ["Read($SECRETS/**)", "variables are not expanded"],
  ["Edit(~root/.profile)", "only your own home"],
  ["Read(src/*/../.env)", "after a wildcard"],
  ["Bash(^rm\\s+-rf)", "regular expression"],
  ["Bsh(rm:*)", "Did you mean Bash"],
])("a deny rule that cannot be understood stops the run: %s", async (rule, cause) => {
  await expect(settings({ deny: [rule] }).open()).rejects.toThrow(cause);
  await expect(project().open({ disallowedTools: [rule] })).rejects.toThrow(/--disallowedTools/);
  const app = project({ ".covey/agents/p.md": profile("careful", `disallowedTools: '${rule}'`) });
  const run = await app.run({ root: "ok" });
  expect(run.warnings).toContain(cause);
  expect(JSON.stringify(run.requests[0]?.tools)).not.toContain("careful");
});

test("a rule that does not do what it seems to is reported, and a sound one is not", async () => {
  const flawed = {
    deny: ["Deploy", "WebSearch(secrets)", "Read(!.env.example)"],
    allow: ["Bash(git:status)", "Bash(ls:*, cat:*)", "Edit(*.{ts,js})", "Read(/etc/hosts)", "Shell(ls)", "mcp__s(t)"],
  };
  const sound = {
    deny: ["NotebookEdit", "mcp__absent", "Read(.env*)", "Bash(git clean:* --force)", "Agent(a, b)"],
    allow: ["Bash(npm run test:*)", "Bash(echo a, b)", "Edit(app/[ab]/**)", "Edit(/src/**)", "Agent(a, b)", "Task"],
  };
  const { warnings } = await settings(flawed).run({ root: "ok" });
  expect(Object.values(flawed).flatMap((rules) => rules.filter((rule) => !warnings.includes(` ${rule} `)))).toEqual([]);
  expect((await settings(sound).run({ root: "ok" })).warnings).toBe("");
});

test.each(["bash(rm:*)", "Shell(rm)", "run_shell_command(rm)"])("%s denies rm", async (rule) => {
  const app = settings({ deny: [rule] });
  await app.run({ root: [bash("rm README.md"), bash("touch made"), "ok"] }, BYPASS);
  expect([app.has("README.md"), app.has("made")]).toEqual([true, true]);
});
