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
