import type { Skill } from "@covey/contracts";
import { parseSkill } from "@covey/core";
import { bash, call, delegate, type Reply, together } from "@covey/testing";
import { expect, test } from "vitest";
import { open, type Played, play, profile, range, read, until } from "./harness.js";

const FOLDER = "/home/user/.claude/skills";
const load = (name: string, args?: string): Reply => call("Skill", { skill: name, args });
const commandsIn = ({ ports }: Played): unknown[] =>
  ports.shell.commands.map(({ command }) => command).filter((line) => typeof line === "string");

async function skill(name: string, fields = "", body = `TEXT_OF_${name}`): Promise<Skill> {
  const text = `---\nname: ${name}\ndescription: About ${name}\n${fields}\n---\n${body}\n`;
  return (await parseSkill(text, { path: `${FOLDER}/${name}/SKILL.md`, source: "user" })).skill;
}

async function having(...skills: Promise<Skill>[]) {
  return { configuration: { skills: await Promise.all(skills) } };
}

test("with no skills there is no Skill tool", async () => {
  expect((await play({ root: ["ok"] })).of("root")[0]?.toolNames).not.toContain("Skill");
});

test("descriptions are listed, and a body is loaded on use, with its files readable", async () => {
  const skills = await having(
    skill("pdf", "", `Open $0 with \${CLAUDE_SKILL_DIR}/notes.md`),
    skill("manual", "disable-model-invocation: true"),
  );
  const notes = `${FOLDER}/pdf/notes.md`;
  const root = [together(load("pdf", "a.pdf"), load("manual"), load("pdf-tools"), read(notes)), "ok"];
  const run = await play({ root }, { ...skills, files: { [notes]: "NOTES" } });
  expect(run.of("root")[0]?.system).toContain("- pdf: About pdf");
  expect(run.of("root")[0]?.system).not.toMatch(/Open \$0|About manual/);
  expect(run.resultsOf("root").map(({ text }) => text)).toEqual(
    [`Open a.pdf with ${notes}`, "Only the user", "Close to it: pdf", "NOTES"].map((text) =>
      expect.stringContaining(text),
    ),
  );
});

test("a child gets its listed skills preloaded, and never another, a rootOnly or a denied one", async () => {
  const script = {
    root: [together(delegate("a", { subagent_type: "x" }), delegate("b"), delegate("c")), "ok"],
    "*": [together(load("other"), load("screen"), load("banned")), "done"],
  };
  const run = await play(script, {
    ...(await having(skill("mine"), skill("other"), skill("screen", "rootOnly: true"), skill("banned"))),
    rules: { deny: ["Skill(banned)"] },
    profiles: [profile("x", "tools: Read\nskills: mine, screen, banned")],
  });
  const texts = (agent: string): unknown => `${run.of(agent)[0]?.system}${run.heardBy(agent)}`.match(/TEXT_OF_\w+/g);
  expect([texts("a"), texts("b")]).toEqual([["TEXT_OF_mine"], ["TEXT_OF_other"]]);
  expect(run.of("b")[0]?.system).toBe(run.of("c")[0]?.system);
  expect(run.of("b")[0]?.system).not.toMatch(/About (screen|banned)/);
});

test("the listing stays small with a thousand skills, and all can be loaded", async () => {
  const skills = await having(...range(1000).map((n) => skill(`skill-${n}`)));
  const run = await play({ root: [load("skill-999"), "ok"] }, skills);
  expect(/# Skills[\s\S]*more are not listed/.exec(run.of("root")[0]?.system ?? "")?.[0].length).toBeLessThan(8300);
  expect(run.heardBy("root")).toContain("TEXT_OF_skill-999");
});

test("allowed-tools approves once the skill is loaded", async () => {
  const skills = await having(skill("maker", "allowed-tools: Bash(touch:*)"));
  const run = await play({ root: [bash("touch before"), load("maker"), bash("touch after"), "ok"] }, skills);
  expect(commandsIn(run)).toEqual(["touch after"]);
});

test("a skill with context: fork runs as a child, within depth and deny rules", async () => {
  const dig = skill(
    "dig",
    "context: fork\nagent: digger\nallowed-tools: Bash(touch:*)",
    "[[a]] SECRET_STEPS $ARGUMENTS",
  );
  const options = { ...(await having(dig)), profiles: [profile("digger", "", "DIGGER_BODY")] };
  const script = { root: [load("dig", "here"), "ok"], a: [together(load("dig"), bash("touch dug")), "FOUND_IT"] };
  const run = await play(script, options);
  expect([run.of("a")[0]?.system, run.heardBy("a")]).toEqual([
    expect.stringContaining("DIGGER_BODY"),
    expect.stringMatching(/SECRET_STEPS here[\s\S]*maxDepth/),
  ]);
  expect([run.resultsOf("root")[0]?.text, commandsIn(run)]).toEqual([
    expect.stringContaining("FOUND_IT"),
    ["touch dug"],
  ]);
  expect(run.heardBy("root")).not.toContain("SECRET_STEPS");
  expect((await play(script, { ...options, rules: { deny: ["Agent(digger)"] } })).of("a")).toEqual([]);
});

test.each(["profiles", "skills"] as const)("a forked skill's result survives a resume with no %s", async (lost) => {
  const a = ({ attempt }) => (attempt === 0 ? { hang: true } : "FOUND_IT");
  const covey = await open({
    ...(await having(skill("dig", "context: fork\nagent: digger", "[[a]] Dig"))),
    profiles: [profile("digger")],
    script: { root: [load("dig"), "ok"], a },
  });
  covey.run().catch(() => {});
  await until(() => covey.model.of("a").length === 1, "the child");
  Object.assign(covey.session.configuration, { [lost]: [] });
  await covey.restart();
  expect(covey.session.configuration[lost]).toEqual([]);
  await covey.session.carryOn();
  expect(covey.model.resultsOf("root")[0]?.text).toContain("FOUND_IT");
});

test("a forked skill can be typed as a command", async () => {
  const skills = await having(skill("dig", "context: fork", "[[a]] SECRET_STEPS $1"));
  const run = await play({ root: ["ok"], a: ["FOUND_IT"] }, { ...skills, prompt: "/dig [[root]] deep" });
  expect(run.heardBy("root")).toContain("FOUND_IT");
  expect(run.heardBy("root")).not.toContain("SECRET_STEPS");
});
