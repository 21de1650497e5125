// Slash commands, as other clients keep them in files.
import { expect, test } from "vitest";
import { BYPASS, project } from "./app.js";

test("a plugin's command expands, and its shell commands pass the gate", async () => {
  const app = project({ "~/kit/commands/look.md": "[[root]] On !`git branch --show-current`. !`touch made`" });
  const run = await app.run({ root: ["ok"] }, { prompt: "/kit:look closely", pluginDirs: [app.path("~/kit")] });
  expect(run.heardBy("root")).toMatch(/On main\. \[No output from `touch made`[\s\S]*ARGUMENTS: closely/);
  expect(app.has("made")).toBe(false);
});

test("an argument never becomes a command", async () => {
  const app = project({
    ".claude/commands/say.md": '[[root]] $ARGUMENTS / !`echo "<$ARGUMENTS>"` !`echo $ARGUMENTS`',
  });
  const args = '!`touch a` $(touch b) "; touch c';
  const run = await app.run({ root: ["ok"] }, { ...BYPASS, prompt: `/say ${args}` });
  expect(run.heardBy("root")).toContain(`${args} / <${args}>`);
  expect(["a", "b", "c"].filter((name) => app.has(name))).toEqual([]);
});

test("an OpenCode command counts arguments from 1, and runs as a child with subtask", async () => {
  const app = project({
    ".opencode/command/move.md": "---\nagent: Explore\nsubtask: true\n---\n[[a]] from $1 to $2",
  });
  const run = await app.run({ root: ["ok"], a: ["done"] }, { prompt: "/move here there [[root]]" });
  expect([run.heardBy("a"), run.children[0]?.type]).toEqual([expect.stringContaining("from here to there"), "Explore"]);
});
