import { randomUUID } from "node:crypto";
import { bash, call, delegate, together } from "@covey/testing";
import { expect, test } from "vitest";
import { BYPASS, profile, uniqueSleep, until, workspace } from "./harness.js";

const skill = (name: string, fields = "", body = `TEXT_OF_${name}`): Record<string, string> => ({
  [`~/.claude/skills/${name}/SKILL.md`]: `---\nname: ${name}\ndescription: About ${name}\n${fields}\n---\n${body}\n`,
});
const load = (name: string, args?: string): ReturnType<typeof call> => call("Skill", { skill: name, args });

test("with no skills there is no Skill tool", async () => {
  expect((await workspace().run({ root: ["ok"] })).of("root")[0]?.toolNames).not.toContain("Skill");
});

test("descriptions are listed, and a body is loaded on use, with its files readable", async () => {
  const ws = workspace({
    ...skill("pdf", "", `Open $0 with \${CLAUDE_SKILL_DIR}/notes.md`),
    ...skill("manual", "disable-model-invocation: true"),
    "~/.claude/skills/pdf/notes.md": "NOTES",
  });
  const notes = ws.path("~/.claude/skills/pdf/notes.md");
  const run = await ws.run({
    root: [together(load("pdf", "a.pdf"), load("manual"), load("pdf-tools"), call("Read", { file_path: notes })), "ok"],
  });
  expect(run.of("root")[0]?.system).toContain("- pdf: About pdf");
  expect(run.of("root")[0]?.system).not.toMatch(/Open \$0|About manual/);
  expect(run.resultsOf("root").map(({ text }) => text)).toEqual(
    [`Open a.pdf with ${notes}`, "Only the user", "Close to it: pdf", "NOTES"].map((text) =>
      expect.stringContaining(text),
    ),
  );
});

test("a child gets its listed skills preloaded, and never another, a rootOnly or a denied one", async () => {
  const ws = workspace({
    ...skill("mine"),
    ...skill("other"),
    ...skill("screen", "rootOnly: true"),
    ...skill("banned"),
    ".covey/settings.json": { permissions: { deny: ["Skill(banned)"] } },
    ".covey/agents/x.md": profile("x", "tools: Read\nskills: mine, screen, banned"),
  });
  const run = await ws.run({
    root: [together(delegate("a", { subagent_type: "x" }), delegate("b"), delegate("c")), "ok"],
    "*": [together(load("other"), load("screen"), load("banned")), "done"],
  });
  const texts = (agent: string): unknown => `${run.of(agent)[0]?.system}${run.heardBy(agent)}`.match(/TEXT_OF_\w+/g);
  expect([texts("a"), texts("b")]).toEqual([["TEXT_OF_mine"], ["TEXT_OF_other"]]);
  expect(run.of("b")[0]?.system).toBe(run.of("c")[0]?.system);
  expect(run.of("b")[0]?.system).not.toMatch(/About (screen|banned)/);
});

test("the listing stays small with a thousand skills, and all can be loaded", async () => {
  const ws = workspace(Object.assign({}, ...Array.from({ length: 1000 }, (_, i) => skill(`skill-${i}`))));
  const run = await ws.run({ root: [load("skill-999"), "ok"] });
  expect(/# Skills[\s\S]*more are not listed/.exec(run.of("root")[0]?.system ?? "")?.[0].length).toBeLessThan(8300);
  expect(run.heardBy("root")).toContain("TEXT_OF_skill-999");
});

test("allowed-tools approves once the skill is loaded", async () => {
  const ws = workspace(skill("maker", "allowed-tools: Bash(touch:*)"));
  await ws.run({ root: [bash("touch before"), load("maker"), bash("touch after"), "ok"] });
  expect([ws.has("before"), ws.has("after")]).toEqual([false, true]);
});

test("a skill with context: fork runs as a child, within depth and deny rules", async () => {
  const ws = workspace({
    ...skill("dig", "context: fork\nagent: digger\nallowed-tools: Bash(touch:*)", "[[a]] SECRET_STEPS $ARGUMENTS"),
    ".covey/agents/d.md": profile("digger", "", "DIGGER_BODY"),
  });
  const script = { root: [load("dig", "here"), "ok"], a: [together(load("dig"), bash("touch dug")), "FOUND_IT"] };
  const run = await ws.run(script);
  expect([run.of("a")[0]?.system, run.heardBy("a")]).toEqual([
    expect.stringContaining("DIGGER_BODY"),
    expect.stringMatching(/SECRET_STEPS here[\s\S]*maxDepth/),
  ]);
  expect([run.resultsOf("root")[0]?.text, ws.has("dug")]).toEqual([expect.stringContaining("FOUND_IT"), true]);
  expect(run.heardBy("root")).not.toContain("SECRET_STEPS");
  expect((await ws.run(script, { args: ["--disallowedTools", "Agent(digger)"] })).of("a")).toEqual([]);
});

test("a forked skill can be typed as a command", async () => {
  const ws = workspace(skill("dig", "context: fork", "[[a]] SECRET_STEPS $1"));
  const run = await ws.run({ root: ["ok"], a: ["FOUND_IT"] }, { prompt: "/dig [[root]] deep" });
  expect(run.heardBy("root")).toContain("FOUND_IT");
  expect(run.heardBy("root")).not.toContain("SECRET_STEPS");
});

test("a plugin's command expands in -p, and its shell commands pass the gate", async () => {
  const ws = workspace({ "~/kit/commands/look.md": "[[root]] On !`git branch --show-current`. !`touch made`" });
  const run = await ws.run({ root: ["ok"] }, { prompt: "/kit:look closely", args: ["--plugin-dir", ws.path("~/kit")] });
  expect(run.heardBy("root")).toMatch(/On main\. \[No output from `touch made`[\s\S]*ARGUMENTS: closely/);
  expect(ws.has("made")).toBe(false);
});

test("an argument never becomes a command", async () => {
  const ws = workspace({
    ".claude/commands/say.md": '[[root]] $ARGUMENTS / !`echo "<$ARGUMENTS>"` !`echo $ARGUMENTS`',
  });
  const args = '!`touch a` $(touch b) "; touch c';
  const run = await ws.run({ root: ["ok"] }, { ...BYPASS, prompt: `/say ${args}` });
  expect(run.heardBy("root")).toContain(`${args} / <${args}>`);
  expect(["a", "b", "c"].filter((name) => ws.has(name))).toEqual([]);
});

test("a path passes through, and a misspelt command is refused", async () => {
  const ws = workspace({ ".claude/commands/review.md": "Review" });
  for (const prompt of ["/review/notes.txt is odd [[root]]", "/tmp is full [[root]]"]) {
    expect((await ws.run({ root: ["ok"] }, { prompt })).heardBy("root")).toContain(prompt);
  }
  const { code, stdout, stderr } = await ws.covey(...ws.headless({ prompt: "/reveiw" }));
  expect([code, stdout + stderr]).toEqual([2, expect.stringContaining("Did you mean /review?")]);
});

test("an OpenCode command counts arguments from 1, and runs as a child with subtask", async () => {
  const ws = workspace({
    ".opencode/command/move.md": "---\nagent: Explore\nsubtask: true\n---\n[[a]] from $1 to $2",
  });
  const run = await ws.run({ root: ["ok"], a: ["done"] }, { prompt: "/move here there [[root]]" });
  expect([run.heardBy("a"), run.json.agents[0]?.type]).toEqual([
    expect.stringContaining("from here to there"),
    "Explore",
  ]);
});

test("a skill's command is not run again after a crash, and the model is told", async () => {
  const ws = workspace(skill("deploy", "", `Result: !\`echo ran >> log; ${uniqueSleep(30)}\``));
  const id = randomUUID();
  const model = await ws.model({ root: [load("deploy"), "ok"] });
  const { child, done } = ws.start(ws.headless({ args: [...BYPASS.args, "--session-id", id] }));
  await until(() => ws.has("log") && ws.read("log") !== "", "the command to start");
  child.kill("SIGKILL");
  await done;
  expect((await ws.covey("-p", "--resume", id, ...BYPASS.args)).code).toBe(0);
  expect(ws.read("log")).toBe("ran\n");
  expect(model.resultsOf("root")[0]?.text).toMatch(/may or may not have run|unknown/);
});
