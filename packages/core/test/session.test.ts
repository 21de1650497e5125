// What an app can do with a session: approvals, plans, one-off turns, steering and rewinding.
import { definePlugin, defineTool } from "@covey/contracts";
import { call, delegate, together } from "@covey/testing";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { open } from "./harness.js";

async function setUp(options) {
  const launched = [];
  const launch = defineTool({
    name: "Launch",
    description: "",
    input: z.object({ target: z.string() }),
    run: ({ target }) => `launched ${launched.push(target)}`,
  });
  const covey = await open({ plugins: [definePlugin({ name: "rockets", tools: [launch] })], ...options });
  const next = (matches) => new Promise((resolve) => covey.session.on((event) => matches(event) && resolve(event)));
  return Object.assign(covey, { launched, next });
}

const launch = (target) => call("Launch", { target });
const isApproval = ({ type }) => type === "approval";
const hasBegun = (event) => event.type === "entry" && event.entry.type === "delivered" && event.agentId !== "root";

describe("approvals", () => {
  test("a background grandchild's request names it, and holds for the session if the person says so", async () => {
    const asked = [];
    const onApproval = (request) => asked.push(request) && { decision: "allow", scope: "session" };
    const script = {
      root: [delegate("a", { run_in_background: true })],
      a: [delegate("b")],
      b: [launch("moon"), launch("mars")],
    };
    const covey = await setUp({ script, settings: { subagents: { maxDepth: 2 } }, session: { onApproval } });
    await covey.run();
    expect(covey.launched).toEqual(["moon", "mars"]);
    expect(asked).toMatchObject([
      { origin: { depth: 2, description: "task b" }, subject: { input: { target: "moon" } } },
    ]);
  });

  test("one that was waiting at a crash is put again, and the call runs once", async () => {
    const covey = await setUp({
      script: { root: [delegate("a"), "ok"], a: [launch("moon")] },
      session: { interactive: true },
    });
    const first = covey.next(isApproval);
    covey.run().catch(() => {});
    const { request } = await first;
    await covey.restart();
    const again = covey.next(isApproval);
    const result = covey.session.carryOn();
    expect((await again).request).toEqual(request);
    await covey.session.answer(request.id, { decision: "allow" });
    expect([(await result).text, covey.launched]).toEqual(["ok", ["moon"]]);
  });

  test.each([
    ["throws", () => Promise.reject(new Error("BROKEN"))],
    ["answers nonsense", () => true],
  ])("a handler that %s denies", async (_, onApproval) => {
    const covey = await setUp({ script: { root: [launch("moon")] }, session: { onApproval } });
    expect((await covey.run()).denials).toHaveLength(1);
    expect(covey.launched).toEqual([]);
  });

  test("a child's question gets the person's answer, or is denied when nobody is there", async () => {
    const options = ["a", "b"].map((label) => ({ label, description: "" }));
    const script = {
      root: [delegate("a")],
      a: [call("AskUserQuestion", { questions: [{ question: "Which?", header: "h", options }] })],
    };
    const attended = await setUp({
      script,
      session: { onApproval: () => ({ decision: "allow", answers: { "Which?": "NEITHER" } }) },
    });
    await attended.run();
    expect(attended.model.heardBy("a")).toContain("NEITHER");
    expect((await (await setUp({ script })).run()).denials).toMatchObject([{ tool: "AskUserQuestion" }]);
  });

  test("plan mode holds until the person approves the plan, and then the earlier mode returns", async () => {
    const answers = [{ decision: "deny", message: "TOO_RISKY" }, { decision: "allow" }];
    const exit = call("ExitPlanMode", { plan: "go" });
    const script = {
      root: [together(call("EnterPlanMode"), launch("early")), exit, launch("still early"), exit, launch("moon")],
    };
    const covey = await setUp({
      script,
      session: { permissionMode: "bypassPermissions", onApproval: () => answers.shift() },
    });
    await covey.run();
    expect(covey.launched).toEqual(["moon"]);
    expect(covey.model.heardBy("root")).toContain("TOO_RISKY");
  });
});

describe("hand-off review in auto mode", () => {
  test.each([
    ["OK", /^ANSWER/],
    ["CONCERN: it launched a rocket", /^Warning: .*it launched a rocket.*ANSWER/s],
    [{ status: 400 }, /^Warning: .*review.*failed.*ANSWER/s],
  ])("%j", async (verdict, expected) => {
    const a = (request) => (request.tools.length === 0 ? verdict : [launch("moon"), "ANSWER"][request.step]);
    const covey = await setUp({ script: { root: [delegate("a")], a }, session: { permissionMode: "auto" } });
    await covey.run();
    expect(covey.model.resultsOf("root")[0].text).toMatch(expected);
    expect(covey.model.of("a").at(-1).heard).toContain('Launch {"target":"moon"}');
  });

  test("fits a small window, however much the child did", async () => {
    let steps = 0;
    const work = () => (steps++ < 50 ? launch(`${steps} ${"far away ".repeat(200)}`) : "ANSWER");
    const covey = await setUp({
      script: { root: [delegate("a")], "*": ({ tools }) => (tools.length === 0 ? "OK" : work()) },
      model: { contextWindow: 16_000, contextLimit: 16_000 },
      session: { permissionMode: "auto" },
    });
    await covey.run();
    expect(covey.model.resultsOf("root")[0].text).toMatch(/^ANSWER/);
  });
});

test("a turn with its own model refuses background work and messages, and the next turn does not", async () => {
  const calls = together(
    delegate("a", { run_in_background: true }),
    delegate("b", { name: "b" }),
    call("SendMessage", { to: "b", message: "x" }),
  );
  const covey = await setUp({ script: { once: [calls], usual: [delegate("c", { run_in_background: true })] } });
  const usual = covey.session.describe().model;
  await covey.session.send("[[once]]", { model: `${usual}-special` });
  await covey.session.send("[[usual]]");
  expect(covey.model.resultsOf("once").map(({ isError }) => isError)).toEqual([true, false, true]);
  expect(covey.session.agents().map(({ model }) => model)).toEqual([usual, `${usual}-special`, usual]);
});

test("an interrupt stops foreground children and spares one that was moved to the background", async () => {
  const covey = await setUp({ script: { root: [together(delegate("a"), delegate("b"))], "*": { hang: true } } });
  const begun = covey.next(hasBegun);
  const result = covey.run();
  await covey.session.moveToBackground((await begun).agentId);
  await covey.session.interrupt();
  expect((await result).status).toBe("stopped");
  expect(covey.session.agents().map(({ status }) => status)).toEqual(["stopped", "running", "stopped"]);
});

test("a rewind drops the abandoned branch's work, and the root hears again from work that it keeps", async () => {
  const background = (marker) => delegate(marker, { run_in_background: true, name: marker });
  const script = {
    first: [background("kept"), "one"],
    second: [background("dropped"), call("TaskOutput", { task_id: "kept" }), "two"],
    kept: { text: "KEPT_ANSWER", delayMs: 5000 },
    dropped: { hang: true },
  };
  const covey = await setUp({ script });
  await covey.session.send("[[first]]", { until: "turn" });
  await covey.session.send("[[second]]", { until: "turn" });
  const points = await covey.session.rewindPoints();
  expect(points.map(({ text }) => text)).toEqual(["[[first]]", "[[second]]"]);
  await covey.session.rewind(points[1].seq);
  await covey.restart();
  await covey.run("[[third]]");
  const heard = covey.model.heardBy("third");
  expect(heard.match(/KEPT_ANSWER|<task-notification>|\[\[\w+\]\]/g)).toEqual([
    "[[first]]",
    "<task-notification>",
    "KEPT_ANSWER",
    "[[third]]",
  ]);
  expect(covey.session.agents().map(({ status }) => status)).toEqual(["completed", "completed", "stopped"]);
});

test("a plugin's tool that returns rubbish, or ignores a stop, harms nothing", async () => {
  const tool = (name, run) => defineTool({ name, description: "", input: z.object({}), effect: "read", run });
  const plugins = [
    definePlugin({
      name: "bad",
      tools: [tool("Rubbish", () => ({ content: 7, isError: false })), tool("Deaf", () => new Promise(() => {}))],
    }),
  ];
  const covey = await setUp({ plugins, script: { root: [call("Rubbish"), call("Deaf")] } });
  const started = covey.next((event) => event.type === "tool" && event.call.name === "Deaf");
  const result = covey.run();
  await started;
  await covey.session.interrupt();
  expect((await result).status).toBe("stopped");
  expect(covey.model.resultsOf("root")[0].isError).toBe(true);
});
