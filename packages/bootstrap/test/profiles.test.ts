import { bash, call, delegate, together } from "@covey/testing";
import { expect, test } from "vitest";
import { BYPASS, profile, project } from "./app.js";

const as = (type: string): ReturnType<typeof delegate> => delegate(type, { subagent_type: type });

test("other clients' profiles run with their own limits, and a broken one is named and skipped", async () => {
  const app = project({
    ".claude/agents/c.md":
      '---\nname: claude\ndescription: Use it: often\n<example>\nuser: "hi"\n</example>\ntools: Read, LS, Bash(git:*)\n---\nBody',
    ".gemini/agents/g.md": profile("gemini", "tools:\n  - read_file\n  - search_file_content"),
    ".opencode/agent/open.md":
      "---\ndescription: d\nmode: subagent\ntools:\n  bash: false\npermission:\n  edit: deny\n---\nBody",
    ".covey/agents/broken.md": profile("broken", "  tools: Read"),
  });
  const run = await app.run(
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
  expect([app.has("made"), run.of("broken").length]).toEqual([false, 0]);
  expect(run.warnings).toMatch(/broken.md:4: Skipped: tools is not read as a field/);
});

test("among hundreds, the user's own are listed and the others are found by search", async () => {
  const many = Array.from({ length: 400 }, (_, i) => [
    `~/kit/agents/p${i}.md`,
    profile(`p${i}`, "", i === 399 ? "You bake sourdough." : "You work."),
  ]);
  const app = project({ ...Object.fromEntries(many), "~/.covey/agents/z.md": profile("zed") });
  const run = await app.run(
    { root: [call("AgentSearch", { query: "baking sourdough" }), as("p399"), "ok"] },
    { pluginDirs: [app.path("~/kit")] },
  );
  const description = run.of("root")[0]?.tools.find(({ name }) => name === "Agent")?.description ?? "";
  expect([description.length < 16_000, description.includes("- zed:")]).toEqual([true, true]);
  expect(run.resultsOf("root")[0]?.text).toContain("kit:p399");
  expect(run.of("p399")[0]?.system).toContain("sourdough");
});
