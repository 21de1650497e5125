// The Workflow tool, /name, and the authority that a script's agents have.
import { definePlugin, defineTool, z } from "@covey/contracts";
import { attempts, call, delegate } from "@covey/testing";
import { expect, test } from "vitest";
import { rig, script } from "./harness.js";

const BYPASS = { permissionMode: "bypassPermissions" } as const;
const ONE = script(`return "GOT " + (await agent("[[a]]")).length + JSON.stringify(args);`);
const saved = (name: string, trusted = true) => ({
  name,
  description: `About ${name}`,
  phases: [{ title: "Find" }],
  aliases: [],
  source: "project" as const,
  text: ONE,
  trusted,
});
const change = definePlugin({
  name: "change",
  tools: [defineTool({ name: "Change", description: "Writes", input: z.object({}), run: () => "changed" })],
});
const runIdIn = (text: string) => /runId: (\w+)/.exec(text)?.[1];

test.each([
  ["default", 1],
  ["acceptEdits", 1],
  ["auto", 0],
  ["bypassPermissions", 0],
])("in %s mode it asks %i times, naming the phases", async (permissionMode, times) => {
  const reasons: string[] = [];
  const onApproval = ({ subject }) => reasons.push(subject.reason) && { decision: "allow" };
  const covey = await rig({
    script: { root: [call("Workflow", { script: ONE, args: '{"n":1}' })] },
    session: { permissionMode, onApproval },
  });
  await covey.run();
  expect(reasons).toEqual(Array(times).fill(expect.stringContaining("workflow `w` (phases: `Find, Fix`)")));
  expect(covey.model.resultsOf("root")[0]?.text).toContain("async_launched");
  expect(covey.model.heardBy("root")).toContain('GOT 6{"n":1}');
  expect(covey.model.heardBy("root")).not.toContain("a done");
});

test.each([
  [{ name: "audit" }, true],
  [{ name: "waiting" }, false],
  [{ script: script("return 1", "audit") }, false],
  [{ scriptPath: "audit.js" }, false],
])("an allow rule for a name covers only the saved, trusted workflow: %j", async (input, runs) => {
  const covey = await rig({
    script: { root: [call("Workflow", input)] },
    files: { "audit.js": script("return 1", "audit") },
    rules: { allow: ["Workflow(audit)", "Workflow(waiting)"] },
    configuration: { workflows: [saved("audit"), saved("waiting", false)] },
  });
  await covey.run();
  expect(covey.model.resultsOf("root")[0]?.text).toMatch(runs ? /async_launched/ : /Permission denied/);
  const offered = covey.model.of("root")[0]?.tools.find(({ name }) => name === "Workflow")?.description;
  expect([offered?.includes("About audit"), offered?.includes("About waiting")]).toEqual([true, false]);
});

test("a deny rule for a name binds the person's command and a script's call", async () => {
  const covey = await rig({ rules: { deny: ["Workflow(audit)"] }, configuration: { workflows: [saved("audit")] } });
  await expect(covey.run("/audit")).rejects.toThrow(/deny rule Workflow\(audit\)/);
  expect((await covey.flow(`await workflow("audit")`)).cause?.message).toMatch(/deny rule Workflow\(audit\)/);
  expect(covey.asked()).toEqual([]);
});

test("a root whose profile lists one workflow can run that, and no other", async () => {
  const profiles = [{ name: "lead", description: "Leads", prompt: "Lead.", tools: ["Agent", "Workflow(audit)"] }];
  const configuration = { workflows: [saved("audit"), saved("other")] };
  const covey = await rig({ profiles, configuration, session: { agent: "lead" } });
  await expect(covey.run("/other")).rejects.toThrow(/limited to/);
  await covey.run("/audit");
  expect(covey.asked()).toContain("a");
});

test("a script with a syntax error is an error result, and starts nothing", async () => {
  const covey = await rig({ script: { root: [call("Workflow", { script: script("\n)") })] }, session: BYPASS });
  await covey.run();
  expect(covey.model.resultsOf("root")[0]).toMatchObject({
    isError: true,
    text: expect.stringMatching(/\.js:3: SyntaxError/),
  });
  expect(covey.session.agents()).toHaveLength(1);
});

test("TaskStop stops the agents, and resumeFromRunId reuses and carries on", async () => {
  const body = script(`return [await agent("[[a]]"), await agent("[[b]]")].join();`);
  const covey = await rig({
    session: BYPASS,
    script: {
      b: attempts({ hang: true }, "B"),
      root: [
        call("Workflow", { script: body }),
        async ({ heard }) => {
          await expect.poll(() => covey.model.of("b").length, { timeout: 60_000 }).toBe(1);
          return call("Workflow", { resumeFromRunId: runIdIn(heard) });
        },
        ({ heard }) => call("TaskStop", { task_id: runIdIn(heard) }),
        ({ heard }) => call("Workflow", { resumeFromRunId: runIdIn(heard) }),
      ],
    },
  });
  await covey.run();
  expect(covey.model.resultsOf("root", 1)[0]?.text).toMatch(/still going/);
  expect(covey.model.heardBy("root")).toMatch(/a done,B.*1 ran · 1 reused/s);
  expect(covey.model.of("a")).toHaveLength(1);
});

test("/name starts a workflow with its text as args, unless a skill has the name", async () => {
  const skills = ["both", "audits"].map((name) => ({
    name,
    description: "",
    body: "/audit SKILL",
    aliases: [],
    source: "user" as const,
  }));
  const covey = await rig({ configuration: { workflows: [saved("audit", false), saved("both")], skills } });
  await covey.run("/both");
  expect(covey.session.agents()).toHaveLength(1);
  await covey.run("/audit the api");
  expect(covey.model.heardBy("unmarked")).toContain('GOT 6"the api"');
});

test("a rewind stops a run that its prompt started, and leaves an earlier one", async () => {
  const covey = await rig({ script: { a: { hang: true } }, configuration: { workflows: [saved("audit")] } });
  for (const prompt of ["/audit", "/audit again"]) {
    await covey.session.send(prompt, { until: "turn" });
    await new Promise<void>((resolve) => covey.ports.clock.after(10, resolve));
  }
  await covey.session.rewind((await covey.session.rewindPoints())[1].seq);
  const runs = covey.session.agents().filter(({ type }) => type === "workflow");
  expect(runs.map(({ status }) => status)).toEqual(["running", "stopped"]);
});

test.each([{ script: ONE }, { scriptPath: "w.js" }, { name: "audit" }])(
  "the person is shown the phases: %#",
  async (input) => {
    const shown: string[] = [];
    const onApproval = ({ subject }) => shown.push(subject.display.text) && { decision: "deny" };
    const setup = { files: { "w.js": ONE }, configuration: { workflows: [saved("audit")] }, session: { onApproval } };
    await (await rig({ ...setup, script: { root: [call("Workflow", input)] } })).run();
    expect(shown).toEqual([expect.stringMatching(/^(w: For a test|audit: About audit)\n1\. Find/)]);
  },
);

test("a child's approval reaches the person, and rules for Agent bind a script", async () => {
  const origins: string[] = [];
  const onApproval = ({ origin }) => origins.push(origin.description) && { decision: "deny" };
  const covey = await rig({
    plugins: [change],
    script: { a: [call("Change")] },
    session: { onApproval },
    rules: { deny: ["Agent(Plan)"], ask: ["Agent(Explore)"] },
  });
  const { result } = await covey.flow(`
    await agent("[[a]]", { label: "writer" });
    return Promise.all(["Plan", "Explore"].map((agentType) => agent("[[b]]", { agentType }).catch((error) => error.message)));`);
  expect(origins).toEqual(["writer", "w"]);
  expect(result).toEqual([expect.stringContaining("deny rule Agent(Plan)"), expect.stringContaining("declined")]);
  expect(covey.model.of("b")).toEqual([]);
});

test("a child that was refused calls runs again once more is permitted", async () => {
  const covey = await rig({ plugins: [change], script: { a: [call("Change")] } });
  const body = `await agent("[[a]]"); await agent("[[b]]");`;
  await covey.flow(body);
  expect((await covey.flow(body)).ran).toBe(0);
  await covey.session.setMode("bypassPermissions");
  expect(await covey.flow(body)).toMatchObject({ ran: 1, reused: 1 });
});

test.each([
  [1, false],
  [2, true],
])("a run takes no level of its own: with maxDepth %i", async (maxDepth, delegates) => {
  const covey = await rig({ settings: { subagents: { maxDepth } }, script: { a: [delegate("below")] } });
  expect((await covey.flow(`return agent("[[a]]")`)).result).toBe("a done");
  expect(covey.asked().includes("below")).toBe(delegates);
});

test("the session's limits on agents hold, and reaching one stops the script", async () => {
  const covey = await rig({
    settings: { subagents: { maxConcurrent: 2, maxPerSession: 5 } },
    script: { "*": { text: "x", delayMs: 20 } },
  });
  const ended = await covey.flow(`return parallel([...Array(9).keys()].map((i) => () => agent("[[c" + i + "]]")))`);
  expect(ended).toMatchObject({
    status: "failed",
    ran: 5,
    cause: { message: expect.stringContaining("maxPerSession") },
  });
  expect(covey.model.peak).toBe(2);
});

test("when the money runs out the run ends partial, and the script hears no null", async () => {
  const covey = await rig({ settings: { maxBudgetUsd: 0.05 }, script: { "*": "word ".repeat(800) } });
  const ended = await covey.flow(`for (let i = 0; i < 50; i++) if (!(await agent("[[c" + i + "]]"))) return "null";`);
  expect(ended).toMatchObject({ status: "partial", cause: { code: "max_budget" } });
  expect(ended.ran).toBeGreaterThan(0);
});

test("a model's script cannot choose a model that the person has not named", async () => {
  const body = script(`return agent("[[a]]", { model: "other/dear" });`);
  const covey = await rig({ script: { root: [call("Workflow", { script: body })] }, session: BYPASS });
  await covey.run();
  expect(covey.model.heardBy("root")).toMatch(/"other\/dear" was ignored.*a done/s);
});

test("its progress has phases, counts and cost", async () => {
  const covey = await rig({ script: { slow: { text: "S", delayMs: 900 } } });
  const { runId } = await covey.flow(
    `phase("Find"); await agent("[[a]]"); phase("Fix"); await Promise.all([agent("[[b]]"), agent("[[slow]]")]);`,
  );
  const shown = (await covey.session.log(runId)).flatMap(({ entry }) => (entry.name === "progress" ? entry.value : []));
  expect(shown).toContainEqual(expect.stringMatching(/^Find 1\/1 · Fix 1\/2 · \$0\.\d+$/));
});
