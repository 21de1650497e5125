import { defineNote, definePlugin, defineService, defineTool, type Middleware, PHASES, z } from "@covey/contracts";
import { attempts, call, delegate, together } from "@covey/testing";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { inPhases } from "../src/runtime/middleware.js";
import { count, open, play, wordy } from "./harness.js";

const tool = (name, run) => defineTool({ name, description: name, effect: "coordinate", input: z.object({}), run });
const diagnostics = (events) => events.flatMap((event) => event.diagnostic?.message ?? []);

describe("notes", () => {
  const stored = async (session, name) =>
    (await session.log("root")).flatMap(({ entry }) => (entry.name === name ? [entry.value] : []));

  test("one that is changed in place and set again is stored, and one that is only changed is not", async () => {
    const add = tool("Add", async (_, { agent }) => {
      const list = agent.state.notes.get("list") ?? [];
      list.push(list.length);
      const saved = agent.note("list", list);
      list.push("after setting");
      for (const [, value] of agent.state.notes) value.push?.("while reading");
      await saved;
      return JSON.stringify(agent.state.notes.get("list"));
    });
    const plugins = [definePlugin({ name: "lists", tools: [add] })];
    const run = await play({ root: [call("Add"), call("Add"), "ok"] }, { plugins });
    expect(await stored(run.session, "list")).toEqual([[0], [0, 1]]);
    expect(run.resultsOf("root", 1)[0].text).toBe("[0,1]");
  });

  test.each([
    ["a BigInt", 1n],
    ["a Set", { seen: new Set([1]) }],
    ["a cycle", ((loop) => Object.assign(loop, { loop }))({})],
  ])("%s is refused to its writer, and the session goes on", async (_, value) => {
    const plugins = [definePlugin({ name: "p", tools: [tool("Keep", (_, { agent }) => agent.note("kept", value))] })];
    const run = await play({ root: [call("Keep"), "ok"] }, { plugins });
    expect(run.resultsOf("root")[0].text).toContain('The note "kept" is not JSON');
  });

  test("a typed one is checked, has a family, and goes to a fork only if it says so", async () => {
    const seen = defineNote("seen", z.number(), { inherit: true });
    const own = defineNote("own", z.number());
    const tools = [
      tool("Set", (_, { agent }) => Promise.all([seen.at("a").set(agent, 1), own.set(agent, 2)]).then(() => "set")),
      tool("Bad", (_, { agent }) => own.set(agent, "two")),
      tool("Get", (_, { agent }) => `${seen.at("a").get(agent)} ${own.get(agent)}`),
    ];
    const run = await play(
      {
        root: [
          together(call("Set"), call("Bad")),
          together(delegate("f", { subagent_type: "fork" }), delegate("c")),
          "ok",
        ],
        "*": [call("Get"), "ok"],
      },
      { plugins: [definePlugin({ name: "p", tools, notes: [seen, own] })] },
    );
    expect(run.resultsOf("root")[1].text).toMatch(/The note "own" does not fit its schema/);
    expect(["f", "c"].map((name) => run.of(name)[1].results[0].text)).toEqual(["1 undefined", "undefined undefined"]);
  });
});

describe("a malformed outcome fails its own agent, and no other", () => {
  test.each([
    ["nothing", undefined],
    ["an unknown status", { status: "done", text: "" }],
    ["no text", { status: "completed" }],
    ["facts that are not text", { status: "completed", text: "", facts: { n: 1 } }],
    ["a value that is not JSON", { status: "completed", text: "", value: 1n }],
  ])("%s", async (_, outcome) => {
    const run: Middleware["run"] = (run, next) =>
      run.agent.state.spec.description === "task bad" ? outcome : next(run);
    const plugins = [definePlugin({ name: "p", middleware: [{ name: "p", run }] })];
    const played = await play({ root: [together(delegate("bad"), delegate("good")), "ok"] }, { plugins });
    expect(played.children.map(({ status }) => status)).toEqual(["failed", "completed"]);
    expect(played.resultsOf("root")[0].text).toContain("The run's outcome");
  });
});

describe("services", () => {
  const GREETING = defineService<string>("greeting");
  const provider = (name, fails = false) =>
    definePlugin({
      name,
      setup(host) {
        host.provide(GREETING, `from ${name}`);
        if (fails) throw new Error("broken");
        return {};
      },
    });
  const user = definePlugin({ name: "user", tools: [tool("Greet", (_, { host }) => String(host.use(GREETING)))] });

  test("reach a plugin that is listed earlier", async () => {
    const run = await play({ root: [call("Greet"), "ok"] }, { plugins: [user, provider("one")] });
    expect(run.resultsOf("root")[0].text).toBe("from one");
  });

  test("cannot be provided twice, and go with a plugin that is left out", async () => {
    await expect(open({ plugins: [provider("one"), provider("two")] })).rejects.toThrow(/"two" was left out.*already/);
    const events = [];
    const session = { onEvent: (event) => events.push(event) };
    await open({ plugins: [provider("one", true), provider("two")], session }).catch(() => {});
    expect(diagnostics(events)).toEqual(['The plugin "one" was left out: broken']);
  });
});

describe("phases", () => {
  test("put a plugin's middleware inside the retries, or leave it outside", async () => {
    const calls = { outer: 0, attempt: 0 };
    const counter = (name, phase) => ({ name, phase, model: (call, next) => ++calls[name] && next(call) });
    const plugins = [definePlugin({ name: "p", middleware: [counter("attempt", "attempt"), counter("outer")] })];
    await play({ root: attempts({ status: 500 }, { status: 500 }, "ok") }, { plugins });
    expect(calls).toEqual({ outer: 1, attempt: 3 });
  });

  test("nest in order, and middleware with none stays outside all that follows it", () => {
    const lists = fc.array(fc.option(fc.constantFrom(...PHASES), { nil: undefined }), { maxLength: 12 });
    const holds = fc.property(lists, (phases) => {
      const listed = phases.map((phase, index) => ({ name: String(index), phase }));
      const nested = inPhases(listed);
      const ranks = nested.flatMap(({ phase }) => (phase ? PHASES.indexOf(phase) : []));
      expect(ranks).toEqual(ranks.toSorted((a, b) => a - b));
      listed.forEach((each, index) => {
        const later = listed.slice(index + 1).filter(({ phase }) => !each.phase || phase === each.phase);
        expect(later.every((other) => nested.indexOf(other) > nested.indexOf(each))).toBe(true);
      });
    });
    fc.assert(holds, { seed: 14 });
  });

  test("an unknown one is named", async () => {
    const plugins = [definePlugin({ name: "p", middleware: [{ name: "m", phase: "last" }] })];
    await expect(open({ plugins })).rejects.toThrow("no phase or one of observe");
  });
});

test.each([{ middleware: [null] }, { sections: "text" }, { tools: [null] }, { drivers: [{ name: "d" }] }])(
  "a plugin whose setup gives %j is left out by name",
  async (parts) => {
    const plugins = [definePlugin({ name: "odd", setup: () => parts })];
    await expect(open({ plugins })).rejects.toThrow(`"odd" was left out: ${Object.keys(parts)[0]} must be a list of`);
  },
);

test("model middleware that forgets its reply is named as the cause", async () => {
  const plugins = [definePlugin({ name: "p", middleware: [{ name: "m", model: async () => {} }] })];
  expect((await (await open({ plugins })).run()).cause?.message).toContain("must return what `next` gives");
});

test("a required plugin that fails keeps the session from opening", async () => {
  const policy = definePlugin({ name: "policy", required: true, setup: () => Promise.reject(new Error("no server")) });
  await expect(open({ plugins: [policy] })).rejects.toThrow('The required plugin "policy" failed: no server');
});

test("a plugin's error on close is reported, and the others still close", async () => {
  const closed: string[] = [];
  const closing = (name, close) => definePlugin({ name, setup: () => ({ close }) });
  const { close, events } = await open({
    plugins: [closing("bad", () => Promise.reject(new Error("disk full"))), closing("good", () => closed.push("good"))],
  });
  await close();
  expect(diagnostics(events)).toEqual(['The plugin "bad" failed to close: disk full']);
  expect([closed, events.at(-1)]).toEqual([["good"], { type: "closed" }]);
});

test("a prompt section joins the system prompt, and its latest state follows each compaction once", async () => {
  let restated = 0;
  const sections = [
    { name: "orders", text: () => "# Orders\nSECTION", restate: () => `STATE ${++restated}.` },
    { name: "broken", restate: () => Promise.reject(new Error("gone")) },
  ];
  const run = await play(
    { root: wordy(14, 4000), unmarked: "notes" },
    { plugins: [definePlugin({ name: "p", sections })], model: { contextWindow: 34_000 } },
  );
  const last = run.of("root").at(-1);
  expect(last.raw.prompt.system).toContain("# Orders\nSECTION");
  expect(restated).toBeGreaterThan(1);
  expect([count(last.heard, "STATE "), last.heard.includes(`STATE ${restated}.`)]).toEqual([1, true]);
  expect(diagnostics(run.events)).toContain("It could not be restated: gone");
});
