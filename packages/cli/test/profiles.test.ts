import { bash, call, delegate, together } from "@covey/testing";
import { expect, test } from "vitest";
import { BYPASS, profile, workspace } from "./harness.js";

const as = (type: string): ReturnType<typeof delegate> => delegate(type, { subagent_type: type });

test("other clients' profiles run with their own limits, and a broken one is named and skipped", async () => {
  const ws = workspace({
    ".claude/agents/c.md":
      '---\nname: claude\ndescription: Use it: often\n<example>\nuser: "hi"\n</example>\ntools: Read, LS, Bash(git:*)\n---\nBody',
    ".gemini/agents/g.md": profile("gemini", "tools:\n  - read_file\n  - search_file_content"),
    ".opencode/agent/open.md":
      "---\ndescription: d\nmode: subagent\ntools:\n  bash: false\npermission:\n  edit: deny\n---\nBody",
    ".covey/agents/broken.md": profile("broken", "  tools: Read"),
  });
  const run = await ws.run(
    {
      root: [together(as("claude"), as("gemini"), as("open"), as("broken")), "ok"],
      claude: [bash("touch made"), "done"],
    },
    BYPASS,
  );
  const offered = (agent: string): string[] =>
    ["Read", "Glob", "Grep", "Bash", "Write", "Edit"].filter((tool) => run.of(agent)[0]?.toolNames.includes(tool));
  expect(["claude", "gemini", "open"].map(offered)).toEqual([
    ["Read", "Glob", "Bash"],
    ["Read", "Grep"],
    ["Read", "Glob", "Grep"],
  ]);
  expect([ws.has("made"), run.of("broken").length]).toEqual([false, 0]);
  expect(run.stderr).toMatch(/broken.md:4: Skipped: tools is not read as a field/);
});

test("--agents beats the project's profile of the same name", async () => {
  const ws = workspace({ ".covey/agents/x.md": profile("x", "", "FILE_BODY") });
  const agents = JSON.stringify({ x: { description: "d", prompt: "FLAG_BODY", tools: ["Read"] } });
  const [first] = (await ws.run({ root: [as("x"), "ok"] }, { args: ["--agents", agents] })).of("x");
  expect(first?.system).toContain("FLAG_BODY");
  expect(first?.toolNames).not.toContain("Bash");
});

test("among hundreds, the user's own are listed and the others are found by search", async () => {
  const many = Array.from({ length: 400 }, (_, i) => [
    `~/kit/agents/p${i}.md`,
    profile(`p${i}`, "", i === 399 ? "You bake sourdough." : "You work."),
  ]);
  const ws = workspace({ ...Object.fromEntries(many), "~/.covey/agents/z.md": profile("zed") });
  const run = await ws.run(
    { root: [call("AgentSearch", { query: "baking sourdough" }), as("p399"), "ok"] },
    { args: ["--plugin-dir", ws.path("~/kit")] },
  );
  const description = run.of("root")[0]?.tools.find(({ name }) => name === "Agent")?.description ?? "";
  expect([description.length < 16_000, description.includes("- zed:")]).toEqual([true, true]);
  expect(run.resultsOf("root")[0]?.text).toContain("kit:p399");
  expect(run.of("p399")[0]?.system).toContain("sourdough");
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
