import { randomUUID } from "node:crypto";
import { call } from "@covey/testing";
import { expect, test } from "vitest";
import { BYPASS, uniqueSleep, until, workspace } from "./harness.js";

test("a path passes through, and a misspelt command is refused", async () => {
  const ws = workspace({ ".claude/commands/review.md": "Review" });
  for (const prompt of ["/review/notes.txt is odd [[root]]", "/tmp is full [[root]]"]) {
    expect((await ws.run({ root: ["ok"] }, { prompt })).heardBy("root")).toContain(prompt);
  }
  const { code, stdout, stderr } = await ws.covey(...ws.headless({ prompt: "/reveiw" }));
  expect([code, stdout + stderr]).toEqual([2, expect.stringContaining("Did you mean /review?")]);
});

test("a skill's command is not run again after a crash, and the model is told", async () => {
  const ws = workspace({
    "~/.claude/skills/deploy/SKILL.md": `---\nname: deploy\ndescription: Deploys\n---\nResult: !\`echo ran >> log; ${uniqueSleep(30)}\`\n`,
  });
  const id = randomUUID();
  const model = await ws.model({ root: [call("Skill", { skill: "deploy" }), "ok"] });
  const { child, done } = ws.start(ws.headless({ args: [...BYPASS.args, "--session-id", id] }));
  await until(() => ws.has("log") && ws.read("log") !== "", "the command to start");
  child.kill("SIGKILL");
  await done;
  expect((await ws.covey("-p", "--resume", id, ...BYPASS.args)).code).toBe(0);
  expect(ws.read("log")).toBe("ran\n");
  expect(model.resultsOf("root")[0]?.text).toMatch(/may or may not have run|unknown/);
});
