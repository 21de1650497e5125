import { bash, delegate, together } from "@covey/testing";
import { expect, test } from "vitest";
import { BYPASS, profile, workspace } from "./harness.js";

const as = (type: string): ReturnType<typeof delegate> => delegate(type, { subagent_type: type });

test("--agents beats the project's profile of the same name", async () => {
  const ws = workspace({ ".covey/agents/x.md": profile("x", "", "FILE_BODY") });
  const agents = JSON.stringify({ x: { description: "d", prompt: "FLAG_BODY", tools: ["Read"] } });
  const [first] = (await ws.run({ root: [as("x"), "ok"] }, { args: ["--agents", agents] })).of("x");
  expect(first?.system).toContain("FLAG_BODY");
  expect(first?.toolNames).not.toContain("Bash");
});

test("a broken profile is not replaced by a wider one, and is the one that remove takes away", async () => {
  const ws = workspace({
    ".claude/agents/default.md": profile("general-purpose", "tools: [Read"),
    ".claude/agents/reviewer.md": profile("reviewer", "tools: all except Bash"),
    "~/.claude/agents/reviewer.md": profile("reviewer"),
  });
  const script = { root: [together(delegate("a"), as("reviewer")), "ok"] };
  const run = await ws.run(script, BYPASS);
  expect(run.resultsOf("root").map(({ isError }) => isError)).toEqual([true, true]);
  expect(run.stderr).toContain("reviewer is off until this file is mended");
  expect((await ws.covey("agents", "enable", "reviewer")).code).toBe(1);
  await ws.covey("agents", "remove", "reviewer");
  expect([ws.has(".claude/agents/reviewer.md"), (await ws.run(script)).of("reviewer").length]).toEqual([false, 1]);
});

test("Gemini CLI's shell rules bind every command that starts so, and its MCP names are ours", async () => {
  const fields = "tools: [run_shell_command(touch), mcp_github_*, mcp_db_run_query]\nisolation: none";
  const ws = workspace({
    ".gemini/agents/g.md": profile("g", `${fields}\nexcludeTools: [run_shell_command(touch no)]`),
  });
  const steps = ["touch yes", "touch no more", "mkdir other"].map((command) => bash(command));
  await ws.run({ root: [as("g"), "ok"], g: [...steps, "done"] }, BYPASS);
  expect(["yes", "no", "other"].filter((name) => ws.has(name))).toEqual(["yes"]);
  expect((await ws.covey("agents", "show", "g")).stdout).toContain("mcp__github__*, mcp__db__run_query");
});
