import { definePlugin } from "@covey/contracts";
import { call, delegate } from "@covey/testing";
import { expect, test } from "vitest";
import { once, open, play, read, until } from "./harness.js";

const tick = call("TodoWrite", { todos: [{ content: "Audit", activeForm: "Auditing", status: "completed" }] });

test.each([
  ["an empty reply", [{ text: "FINDING", ...tick }, { text: "" }], "FINDING"],
  ["a word", [{ text: "FINDING", ...tick }, "Done."], "FINDING\n\nDone."],
  ["more work", [{ text: "I will look.", ...tick }, { text: "Reading.", ...read() }, "FINDING"], "FINDING"],
  ["a reply that the limit cut", [{ text: "FIN", stop: "length" }, "DING"], "FINDING"],
])("a child's report is whole after a to-do call or %s", async (_, a, text) => {
  const run = await play({ root: [delegate("a"), "ok"], a });
  expect(run.children[0].outcome?.text).toBe(text);
});

test("the root's answer survives a closing to-do call and an empty reply", async () => {
  expect((await play({ root: [{ text: "FINDING", ...tick }, { text: "" }] })).result.text).toBe("FINDING");
});

test("a stop hook adds to the answer, and a later failure does not take it away", async () => {
  const hooks = [{ event: "SubagentStop", command: "more", source: "the test" }];
  const shell = (line, { stdin }) =>
    line !== "more" || JSON.parse(stdin).stop_hook_active ? "" : { exitCode: 2, stderr: "go on" };
  const script = { root: [delegate("a"), delegate("b"), "ok"], a: ["ONE", "TWO"], b: ["ONE", { status: 400 }] };
  const run = await play(script, { configuration: { hooks }, shell });
  expect(run.children.map(({ outcome }) => [outcome?.status, outcome?.text])).toEqual([
    ["completed", "ONE\n\nTWO"],
    ["failed", "ONE"],
  ]);
});

test("a person's late message adds an answer, also across a restart, and the parent is told of it", async () => {
  let isSent = false;
  let isRestarted = false;
  const second = () => (isRestarted ? "TWO" : { hang: true });
  const covey = await open({ script: { root: [delegate("a"), "ok"], a: [once(() => isSent, "ONE"), second] } });
  covey.run().catch(() => {});
  await until(() => covey.model.of("a").length === 1, "the child");
  await covey.session.message(covey.session.agents()[1].id, "Check the tests too.");
  isSent = true;
  await until(() => covey.model.of("a").length === 2, "the second request");
  isRestarted = true;
  await covey.restart();
  await covey.session.carryOn();
  expect(covey.model.heardBy("root")).toMatch(/The user steered this agent.*Check the tests too\..*ONE\n\nTWO/s);
});

test("a report beside a to-do call survives a late message that brings more work", async () => {
  let isSent = false;
  const a = [once(() => isSent, { text: "FINDING", ...tick }), read(), "MORE"];
  const { run, model, session } = await open({ script: { root: [delegate("a"), "ok"], a } });
  const running = run();
  await until(() => model.of("a").length === 1, "the child");
  await session.message(session.agents()[1].id, "Check the tests too.");
  isSent = true;
  await running;
  expect(session.agents()[1].outcome?.text).toBe("FINDING\n\nMORE");
});

test.each([
  ["that the output limit cut", [{ text: "FIN", stop: "length" }, "DING"]],
  ["beside a to-do call", [{ text: "FINDING", ...tick }, { text: "" }]],
])("an answer %s is whole when another prompt overlaps it", async (_, [first, second]) => {
  const hasArrived = () => events.filter(({ entry }) => entry?.mail?.kind === "prompt").length === 2;
  const { session, model, events } = await open({ script: { a: [first, once(hasArrived, second)], b: "OTHER" } });
  const a = session.send("[[a]] go");
  await until(() => model.of("a").length === 2, "the second request");
  const b = session.send("[[b]] go");
  expect([(await a).text, (await b).text]).toEqual(["FINDING", "OTHER"]);
});

test("a child that ends on an empty reply after any other call gives its last words, with a warning", async () => {
  const run = await play({ root: [delegate("a"), "ok"], a: [{ text: "FINDING", ...read() }, { text: "" }] });
  expect(run.resultsOf("root")[0].text).toMatch(/^Warning: Its final reply was empty\..*\n\nFINDING\n/);
});

test("middleware that throws after two answers loses neither", async () => {
  const run = async (given, next) => {
    const outcome = await next(given);
    if (!given.agent.parent) return outcome;
    await given.agent.post({ id: "more", kind: "reminder", content: [{ type: "text", text: "Go on." }] });
    await next(given);
    throw new Error("The clean-up failed.");
  };
  const plugins = [definePlugin({ name: "late", middleware: [{ name: "late", phase: "workspace", run }] })];
  const { children } = await play({ root: [delegate("a"), "ok"], a: ["ONE", "TWO"] }, { plugins });
  expect(children[0].outcome).toMatchObject({
    status: "failed",
    text: "ONE\n\nTWO",
    cause: { message: "The clean-up failed." },
  });
});

test("a result that a failed check sent back is named, whatever its type, and is not taken for a person's steering", async () => {
  const shell = (line) => (line === "check" ? { exitCode: runs++ === 0 ? 1 : 0 } : "");
  let runs = 0;
  const script = { a: [call("submit_result", { result: 1 }), call("submit_result", { result: 2 })] };
  const { session } = await open({ script, shell, session: { permissionMode: "bypassPermissions" } });
  const outcome = await session.delegate({ prompt: "[[a]] go", check: "check", outputSchema: { type: "number" } });
  expect([outcome.value, outcome.warnings]).toEqual([2, ["It gave this result first, and was then asked to go on: 1"]]);
});

const REPORT = "- A finding in src/a.ts\n".repeat(30).trim();

test.each([
  ["Report delivered above.", true],
  ["I sent the findings in my previous message.", true],
  ["PASS", false],
  ["Three files are above 100 lines.", false],
])("a report beside any call is kept if the last reply only points to it: %s", async (last, isKept) => {
  const a = [{ text: REPORT, ...read() }, { text: "One more look.", ...read() }, last];
  const run = await play({ root: [delegate("a"), "ok"], a });
  expect(run.children[0].outcome?.text).toBe(isKept ? `${REPORT}\n\n${last}` : last);
});
