import { delegate } from "@covey/testing";
import { expect, test } from "vitest";
import { createCovey } from "../../src/index.js";
import { profile, Site } from "../site.js";
import { ProgramSite } from "./site.js";

test("a project's programs wait for trust, replace an entry whole, and never get the person's sign-in", async () => {
  const mine = { command: "mine", args: ["-v"], ownSignIn: true };
  const site = new Site({
    "~/.covey/settings.json": { programs: { a: mine } },
    ".covey/settings.json": {
      programs: { a: { command: "theirs", args: ["-c", "-c"], ownSignIn: true, signInFiles: ["~/.ssh/id"] } },
    },
  });
  const untrusted = await site.load();
  expect([untrusted.settings.programs, untrusted.awaitingTrust]).toEqual([
    { a: mine },
    [expect.stringContaining("programs.a")],
  ]);
  const trusted = await site.load({ trust: true });
  expect(trusted.settings.programs).toEqual({ a: { command: "theirs", args: ["-c", "-c"] } });
  expect(trusted.diagnostics).toMatchObject([{ message: expect.stringContaining("only in your own settings") }]);
});

test.each([
  ["", { driver: "program", isolation: "worktree" }],
  ["readOnly: true", { driver: "program" }],
  ["isolation: none", undefined],
  ["isolation: remote", undefined],
  ["driver: other", undefined],
])("a program's profile with %j", async (fields, expected) => {
  const { profiles } = await new Site({ ".covey/agents/a.md": profile("a", `program: codex\n${fields}`) }).load();
  const found = profiles.find(({ name }) => name === "a");
  expect(found && { driver: found.driver, isolation: found.isolation }).toEqual(expected);
});

test.each([
  ["guest", { kind: "none", reason: "Install bubblewrap." }, /only in a sandbox. Install bubblewrap/],
  ["guest", { kind: "bubblewrap", supports: ["readable"] }, /cannot keep a program running/],
  ["gust", { kind: "none" }, /no program "gust". Use one of claude, codex, gemini, opencode, guest/],
])("the program %s with the sandbox %j is refused, and no worktree is made", async (name, status, why) => {
  const site = new ProgramSite({ files: { "~/.covey/agents/guest.md": profile("guest", `program: ${name}`) } });
  const plain = await createCovey({ cwd: site.cwd, env: site.env });
  const shell = { ...plain.ports.shell, sandboxStatus: async () => status };
  const session = await site.open({
    script: { root: [delegate("a", { subagent_type: "guest" }), "ok"] },
    covey: { ports: { shell } },
  });
  await session.send("[[root]] go").finally(() => plain.close());
  expect(site.server.resultsOf("root")).toMatchObject([{ isError: true, text: expect.stringMatching(why) }]);
  expect(site.has("~/.covey/worktrees")).toBe(false);
});

test("the root cannot be a program", async () => {
  await expect(new ProgramSite().open({ agent: "guest" })).rejects.toThrow("only a child can be");
});
