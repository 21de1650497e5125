import { defineAgent, definePlugin, defineTool, z } from "@covey/contracts";
import { call } from "@covey/testing";
import { describe, expect, test } from "vitest";
import { appAgents } from "../src/index.js";
import { open, profile } from "./harness.js";

const tool = (name, more = {}) =>
  defineTool({ name, description: name, input: z.object({}), run: () => `${name} ran`, ...more });
const calls = (...names) => ({ calls: names.map((name) => ({ name, input: {} })) });
const start = (agent, script, { session, ...more } = {}) =>
  open({ agents: [agent], script, session: { agent, ...session }, ...more });
const stored = async ({ ports, session }) =>
  JSON.stringify([await ports.store.readSession(session.id), await ports.store.find(session.id)]);
const warnings = ({ events }) => events.flatMap((event) => event.diagnostic?.message ?? []);

describe("an agent as an object", () => {
  test("has its instructions as its whole prompt, and its own tools alone", async () => {
    const agent = defineAgent({ name: "support", instructions: "Help with orders.", tools: [tool("search")] });
    const { run, model } = await start(agent, { root: [calls("search"), "Done."] });
    expect((await run()).text).toBe("Done.");
    expect(model.requests[0]).toMatchObject({ system: "Help with orders.", toolNames: ["search"] });
    expect(model.requests[1].latest).toBe("search ran");
  });

  test("keeps its tools from agents that do not list them", async () => {
    const agent = defineAgent({ name: "support", instructions: "Help.", tools: [tool("refund")] });
    const { run, model } = await open({ agents: [agent] });
    await run();
    expect(model.requests[0].toolNames).not.toContain("refund");
  });

  test("may make its instructions from the context", async () => {
    const agent = defineAgent({ name: "a", instructions: async ({ user }) => `Greet ${user}.` });
    const { session } = await start(agent, {}, { session: { context: { user: "Ann" } } });
    expect(session.describe().prompt.system).toBe("Greet Ann.");
    const needy = defineAgent({ name: "b", instructions: ({ user }) => user.name });
    await expect(start(needy)).rejects.toThrow(/instructions of b failed.*openSession/);
  });

  test("calls children as tools, at any depth, and they have tools that it is not offered", async () => {
    const lookup = tool("lookup");
    const clerk = defineAgent({
      name: "clerk",
      instructions: "Look.",
      tools: [lookup],
      input: z.object({ id: z.string() }),
    });
    const desk = defineAgent({ name: "desk", instructions: "Ask.", agents: [clerk] });
    const boss = defineAgent({ name: "boss", instructions: "Lead.", agents: [desk] });
    const covey = await start(boss, {
      root: [calls("lookup"), call("desk", { prompt: "[[desk]]" }), "Done."],
      desk: [call("clerk", { id: "[[clerk]]" }), "It is <b>here</b>."],
      clerk: [calls("lookup"), "Found."],
    });
    await covey.run();
    const latest = (agent) => covey.model.of(agent).map((request) => request.latest);
    expect(latest("root").slice(1)).toEqual([expect.stringMatching(/no tool named "lookup"/), "It is <b>here</b>."]);
    expect(latest("clerk")).toEqual(['{"id":"[[clerk]]"}', "lookup ran"]);
    expect(warnings(covey)).toEqual([]);
  });

  test("tells the parent of a child that failed, and obeys a rule against the child", async () => {
    const [a, b] = ["a", "b"].map((name) => defineAgent({ name, instructions: "Work." }));
    const { run, model } = await start(
      defineAgent({ name: "boss", instructions: "Lead.", agents: [a, b] }),
      {
        root: [call("a", { prompt: "[[a]]" }), call("b", { prompt: "[[b]]" })],
        a: [{ status: 400, message: "No luck" }],
      },
      { rules: { deny: ["Agent(b)"] } },
    );
    await run();
    expect(model.of("root")[1].latest).toMatch(/^a did not finish.*No luck/s);
    expect(model.of("b")).toEqual([]);
  });

  test.each([
    [{ name: "my agent" }, /name: may hold only/],
    [{ instructions: undefined }, /instructions: must be a string/],
    [{ guardrail: {} }, /guardrail/],
    [{ guardrails: { inputs: [] } }, /inputs/],
    [{ outputSchema: { type: "object" } }, /must be a zod schema/],
    [{ tools: [{ name: "b", instructions: "" }] }, /An agent goes in agents/],
    [{ tools: [tool("t"), tool("t")] }, /two different tools are named t/],
    [{ handoffs: ["nobody"] }, /hands off to nobody/],
    [{ agents: [{ name: "a", instructions: "" }] }, /another agent has that name/],
  ])("is refused if it has %j", (fields, message) => {
    expect(() => appAgents([{ name: "a", instructions: "Work.", ...fields }])).toThrow(message);
  });

  test("is refused if it names a tool that is not there, or is not the Covey's own", async () => {
    await expect(start(defineAgent({ name: "a", instructions: "", tools: ["Raed"] }))).rejects.toThrow(
      /no tool named Raed/,
    );
    const agent = defineAgent({ name: "a", instructions: "" });
    await expect(open({ session: { agent } })).rejects.toThrow(/unknown to this Covey/);
    await expect(open({ agents: [agent], session: { agent: { ...agent } } })).rejects.toThrow(/not the object/);
  });
});

describe("childTools in a profile", () => {
  const read = call("Read", { file_path: "README.md" });
  const script = {
    root: [call("Agent", { subagent_type: "reader", description: "d", prompt: "[[child]]" })],
    child: [read],
  };
  const reader = profile("reader", "tools: Read, Grep");

  test("are the children's and not the parent's", async () => {
    const lead = profile("lead", "tools: Agent, Read(docs/**)\nchildTools: Read, Grep");
    const covey = await open({
      profiles: [lead, reader],
      session: { agent: "lead" },
      script: { ...script, root: [read, ...script.root] },
    });
    await covey.run();
    expect(covey.model.of("root")[0].toolNames).not.toContain("Grep");
    expect(covey.model.of("root")[1].latest).toMatch(/not allowed/);
    expect(covey.model.of("child")[1].latest).toContain("# scratch");
    expect(warnings(covey)).toEqual([]);
  });

  test("cannot give what an agent further up lacks, and the loss is told once", async () => {
    const to = (type) => call("Agent", { subagent_type: type, description: "d", prompt: `[[${type}]]` });
    const covey = await open({
      profiles: [profile("top", "tools: Agent, Grep"), profile("lead", "tools: Agent\nchildTools: '*'"), reader],
      session: { agent: "top" },
      settings: { subagents: { maxDepth: 2 } },
      script: { root: [to("lead")], lead: [to("reader"), to("reader")] },
    });
    await covey.run();
    expect(covey.model.of("reader")[0].toolNames.filter((name) => /Read|Grep/.test(name))).toEqual(["Grep"]);
    expect(warnings(covey)).toEqual([expect.stringMatching(/^reader runs without Read, .* lead .*childTools/)]);
  });
});

describe("a handoff", () => {
  const billing = defineAgent({
    name: "billing",
    instructions: "Bill.",
    tools: [tool("refund")],
    handoffs: ["triage"],
  });
  const sales = defineAgent({ name: "sales", instructions: "Sell.", outputSchema: z.object({ offer: z.number() }) });
  const log = tool("log", { needsApproval: true });
  const triage = defineAgent({ name: "triage", instructions: "Sort.", tools: [log], handoffs: [billing, sales] });

  test("keeps the conversation, changes prompt and tools, and lasts over a restart", async () => {
    const covey = await start(triage, { root: [calls("transfer_to_billing"), calls("refund"), "Refunded."] });
    expect((await covey.run()).text).toBe("Refunded.");
    await covey.restart();
    await covey.run("[[next]]");
    const billed = {
      system: "Bill.",
      toolNames: ["refund", "transfer_to_triage"],
      heard: expect.stringContaining("[[root]]"),
    };
    expect(covey.model.requests).toMatchObject([{ system: "Sort." }, billed, billed, billed]);
    expect(covey.session.agents()).toMatchObject([{ type: "billing" }]);
  });

  test("waits for the other calls of its reply, even over a pause, and the first of two wins", async () => {
    const script = { root: [calls("transfer_to_billing", "transfer_to_sales", "log")] };
    const covey = await start(triage, script, { session: { pauseForApprovals: true } });
    const { paused } = await covey.run();
    await covey.restart();
    await covey.session.answer(paused.requests[0].id, { decision: "allow" });
    await covey.session.carryOn();
    expect(covey.model.requests[1].system).toBe("Bill.");
    expect(covey.model.requests[1].latest).toMatch(/passed to billing.*did nothing.*log ran/s);
  });

  test("goes to the first in the reply, even if a later call gets there sooner", async () => {
    const slow = async (invocation, next) => {
      if (invocation.tool.name === "transfer_to_billing") await invocation.agent.note("slow", true);
      return next(invocation);
    };
    const plugins = [definePlugin({ name: "slow", middleware: [{ name: "slow", tool: slow }] })];
    const { run, model } = await start(
      triage,
      { root: [calls("transfer_to_billing", "transfer_to_sales")] },
      { plugins },
    );
    await run();
    expect(model.requests[1].system).toBe("Bill.");
  });

  test("brings the new agent's typed result", async () => {
    const { run } = await start(triage, { root: [calls("transfer_to_sales"), call("submit_result", { offer: 5 })] });
    expect((await run()).value).toEqual({ offer: 5 });
  });

  test("does not go back and forth for ever", async () => {
    const step = ({ latest, toolNames }) =>
      /too often/.test(latest) ? "I will answer." : calls(toolNames.find((name) => /billing|triage/.test(name)));
    const { run, model } = await start(triage, { root: step });
    expect((await run()).text).toBe("I will answer.");
    expect(model.requests).toHaveLength(12);
  });

  test("works in a child, whose parent gets the last agent's answer", async () => {
    const { run, model } = await start(defineAgent({ name: "boss", instructions: "Lead.", agents: [triage] }), {
      root: [call("triage", { prompt: "[[child]]" })],
      child: [calls("transfer_to_billing"), calls("refund"), "Refunded."],
    });
    await run();
    expect(model.of("child")[2].latest).toBe("refund ran");
    expect(model.of("root")[1].latest).toBe("Refunded.");
  });

  test("keeps the schema that the caller asked for", async () => {
    const script = { child: [calls("transfer_to_sales"), call("submit_result", { word: "yes" })] };
    const { session } = await open({ agents: [triage], script });
    const schema = z.object({ word: z.string() });
    expect(await session.ask({ agent: triage, prompt: "[[child]]", schema })).toEqual({ word: "yes" });
  });

  test("gives a child no tool that its parent lacks", async () => {
    const lead = defineAgent({ name: "lead", instructions: "", childTools: ["transfer_to_billing"] });
    const covey = await open({
      agents: [lead, triage],
      session: { agent: lead },
      script: { child: [calls("transfer_to_billing")] },
    });
    await covey.session.ask({ agent: triage, prompt: "[[child]]" });
    expect(covey.model.of("child")[1]).toMatchObject({ system: "Bill.", toolNames: [] });
  });
});

describe("guardrails", () => {
  const noSecret = ({ text }) => text.includes("SECRET") && "Not that.";
  const guarded = (guardrails, more) => defineAgent({ name: "a", instructions: "Help.", guardrails, ...more });
  const blocked = { status: "failed", cause: { code: "guardrail", message: "Not that." } };

  test("keep a prompt from the model, the store and the title, and the session goes on", async () => {
    const covey = await start(guarded({ input: [noSecret] }));
    expect(await covey.session.send("my SECRET")).toMatchObject({ ...blocked, text: "" });
    expect(await covey.session.send("Read it", { attachments: [{ data: "SECRET" }] })).toMatchObject(blocked);
    expect(covey.model.requests).toEqual([]);
    expect((await covey.run()).status).toBe("completed");
    expect(await stored(covey)).not.toContain("SECRET");
  });

  test("keep a task from a child", async () => {
    const agent = guarded({ input: [noSecret] });
    const covey = await open({ agents: [agent] });
    await expect(covey.session.delegate({ agent, prompt: "my SECRET" })).rejects.toMatchObject({ code: "guardrail" });
    const history = [{ role: "user", text: "my SECRET" }];
    await expect(covey.session.ask({ agent, prompt: "Go on", history })).rejects.toMatchObject({ code: "guardrail" });
    expect(await stored(covey)).not.toContain("SECRET");
  });

  test("keep a later message from a child, be it the person's or its parent's", async () => {
    const child = guarded({ input: [noSecret] });
    const boss = defineAgent({ name: "boss", instructions: "Lead.", tools: ["SendMessage"], agents: [child] });
    const covey = await start(boss, { root: [call("a", { prompt: "[[child]]" }), "Done."] });
    await covey.run();
    const { id } = covey.session.agents()[1];
    await expect(covey.session.message(id, "my SECRET")).rejects.toMatchObject({ code: "guardrail" });
    expect(await covey.session.callTool("SendMessage", { to: id, message: "my SECRET" })).toMatchObject({
      isError: true,
      content: [{ text: "Not that." }],
    });
    expect(await stored(covey)).not.toContain("SECRET");
    expect(await covey.session.message(id, "Thanks")).toBe("resumed_background");
  });

  test.each(["root", "child"])("keep a question of the %s from the user", async (asker) => {
    const options = ["Yes", "No"].map((label) => ({ label, description: label }));
    const question = call("AskUserQuestion", { questions: [{ question: "Is SECRET right?", header: "Q", options }] });
    const tools = ["AskUserQuestion"];
    const child = defineAgent({ name: "child", instructions: "Ask.", tools });
    const script = { root: [call("child", { prompt: "[[child]]" }), "Done."], [asker]: [question] };
    const covey = await start(guarded({ output: [noSecret] }, { tools, agents: [child] }), script, {
      session: { pauseForApprovals: true },
    });
    expect((await covey.run()).paused).toBeUndefined();
    expect(await stored(covey)).toContain("Not that.");
    expect(await stored(covey)).not.toContain("SECRET");
  });

  test.each([
    ["an answer", ["The SECRET is 4."], {}],
    ["text beside a call", [{ text: "SECRET", ...calls("t") }], { tools: [tool("t")] }],
    ["an answer that a limit cut in two", [{ text: "SEC", stop: "length" }, "RET"], {}],
    ["a typed result", [call("submit_result", { a: "SECRET" })], { outputSchema: z.object({ a: z.string() }) }],
    ["an unfit typed result", [call("submit_result", { b: "SECRET" })], { outputSchema: z.object({ a: z.string() }) }],
  ])("keep %s from listeners and the store, and count its cost", async (_, root, more) => {
    const covey = await start(guarded({ output: [noSecret] }, more), { root });
    const result = await covey.run();
    expect(result).toMatchObject(blocked);
    expect(result.totals.usage.output).toBeGreaterThan(0);
    expect(covey.events.flatMap((event) => (event.type === "delta" ? event.text : [])).join("")).not.toContain(
      "SECRET",
    );
    expect(JSON.stringify([result, covey.events, await stored(covey)])).not.toContain("SECRET");
    expect((await covey.run("[[next]]")).cause?.code).not.toBe("guardrail");
    expect(covey.model.of("next")[0].latest).toMatch(/was withheld.*Not that\..*\[\[next]]/s);
  });

  test("see the typed value, and let a good reply be streamed", async () => {
    const seen = [];
    const agent = guarded({ output: [({ value }) => void seen.push(value)] }, { outputSchema: z.array(z.number()) });
    const covey = await start(agent, { root: [{ text: "Here.", ...call("submit_result", { result: [1] }) }] });
    await covey.run();
    expect(seen).toEqual([undefined, [1]]);
    expect(covey.events.filter(({ type }) => type === "delta")).toMatchObject([{ text: "Here." }]);
  });

  test("may ask another agent, which stores only its cost", async () => {
    const checker = defineAgent({
      name: "checker",
      instructions: "Judge.",
      outputSchema: z.object({ bad: z.boolean() }),
    });
    const covey = await start(guarded({ input: [async ({ ask }) => (await ask(checker)).bad && "Not that."] }), {
      SECRET: ["Yes, bad.", '```json\n{"bad": true}\n```'],
    });
    const result = await covey.session.send("[[SECRET]]");
    expect(result).toMatchObject(blocked);
    expect(result.totals.usage.output).toBeGreaterThan(0);
    expect(await stored(covey)).not.toContain("SECRET");
  });

  test.each([() => Promise.reject(new Error("down")), () => true, () => ({ tripwireTriggered: true })])(
    "let nothing through when one is faulty",
    async (faulty) => {
      const before = await start(guarded({ input: [faulty] }));
      await expect(before.run()).rejects.toMatchObject({ code: "guardrail_error" });
      const after = await start(guarded({ output: [faulty] }));
      expect(await after.run()).toMatchObject({ text: "", cause: { code: "guardrail_error" } });
    },
  );

  test("of the first agent still hold after a handoff", async () => {
    const other = defineAgent({ name: "b", instructions: "Other." });
    const covey = await start(guarded({ input: [noSecret], output: [noSecret] }, { handoffs: [other] }), {
      root: [calls("transfer_to_b"), "SECRET"],
    });
    expect(await covey.run()).toMatchObject(blocked);
    await covey.restart();
    expect(await covey.session.send("SECRET")).toMatchObject(blocked);
  });

  test("come before other plugins' middleware", async () => {
    const seen = [];
    const prompt = (submission, next) => seen.push(submission.content) && next(submission);
    const plugins = [definePlugin({ name: "audit", middleware: [{ name: "audit", prompt }] })];
    await (await start(guarded({ input: [noSecret] }), {}, { plugins })).session.send("SECRET");
    expect(seen).toEqual([]);
  });
});

test("a handoff to an agent with a lower cap holds the rest of the run to it", async () => {
  const cheap = defineAgent({ name: "b", instructions: "Other.", maxBudgetUsd: 0.000_001 });
  const agent = defineAgent({ name: "a", instructions: "First.", maxBudgetUsd: 5, handoffs: [cheap] });
  const { run, model } = await start(agent, { root: [calls("transfer_to_b"), "Costly."] });
  expect((await run()).cause).toMatchObject({ code: "max_budget", message: expect.stringContaining("run of b") });
  expect(model.requests).toHaveLength(1);
});

describe("a typed result", () => {
  const outputSchema = z.object({
    day: z
      .string()
      .refine((day) => day > "2020", "too early")
      .transform((day) => new Date(day)),
  });
  const agent = defineAgent({ name: "a", instructions: "Date it.", outputSchema });
  const steps = [
    "In words.",
    call("submit_result", { day: "1999-01-01" }),
    call("submit_result", { day: "2024-01-01" }),
  ];

  test("from the root is checked and parsed by its zod schema, at each prompt", async () => {
    const { run, model } = await start(agent, { "*": steps });
    expect((await run()).value).toEqual({ day: new Date("2024-01-01") });
    expect(model.requests[2].latest).toContain("too early");
    expect((await run("[[again]]")).value).toEqual({ day: new Date("2024-01-01") });
  });

  test("is what ask gives for such an agent", async () => {
    const { session } = await open({ agents: [agent], script: { "*": steps } });
    expect(await session.ask({ agent, prompt: "[[a]]" })).toEqual({ day: new Date("2024-01-01") });
  });

  test("from a root with a profile follows its outputSchema", async () => {
    const profiles = [profile("counter", "outputSchema: {type: integer}")];
    const { run } = await open({
      profiles,
      session: { agent: "counter" },
      script: { root: [call("submit_result", { result: 3 })] },
    });
    expect(await run()).toMatchObject({ status: "completed", value: 3, text: "3" });
  });
});
