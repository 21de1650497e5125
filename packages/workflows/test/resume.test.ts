import { attempts, call } from "@covey/testing";
import { expect, test } from "vitest";
import { rig } from "./harness.js";

const each = (...names: string[]) =>
  `return parallel(${JSON.stringify(names)}.map((name) => () => agent("[[" + name + "]]")));`;
const look = call("TaskOutput", { task_id: "none" });
const RACE = `
  const order = [];
  await Promise.all(["slow", "fast"].map((name) => agent("[[" + name + "]]").then(() => order.push(name))));
  log("raced");
  return agent("[[last]] " + order);`;

async function closeAt(covey, body: string, isTime: () => boolean): Promise<void> {
  const run = covey.flow(body).catch(() => {});
  await expect.poll(isTime, { timeout: 60_000 }).toBe(true);
  await covey.restart();
  await run;
}

test("a replay gives answers in their first order, says nothing twice, and a child goes on from its last step", async () => {
  const script = { slow: { text: "S", delayMs: 300 }, last: [look, attempts({ hang: true }, "LAST")] };
  const covey = await rig({ script });
  await closeAt(covey, RACE, () => covey.model.of("last").length === 2);
  expect(await covey.flow(RACE)).toMatchObject({ result: "LAST", ran: 1, reused: 2 });
  expect(covey.model.requests.map(({ agent, step }) => `${agent}.${step}`).join()).toBe(
    "slow.0,fast.0,last.0,last.1,last.1",
  );
  expect(covey.model.heardBy("last")).toContain("fast,slow");
  expect(covey.events.filter((event) => event.entry?.name === "workflow.message")).toHaveLength(1);
});

test("a race comes out the same when an ended run is resumed, or run with changed", async () => {
  const covey = await rig({ script: { slow: { text: "S", delayMs: 300 } } });
  await covey.flow(RACE);
  expect(await covey.flow(`log("new");${RACE}`)).toMatchObject({ ran: 0, reused: 3 });
  expect(await covey.flow(RACE, { changed: true })).toMatchObject({ ran: 0, reused: 3 });
  expect(covey.asked()).toHaveLength(3);
});

test("an edit after a crash takes over the child in flight, and starts nothing that the old script would have", async () => {
  const covey = await rig({ script: { b: [look, attempts({ hang: true }, "B")] } });
  await closeAt(
    covey,
    `await agent("[[a]]"); await agent("[[b]]"); await agent("[[old]]");`,
    () => covey.model.of("b").length === 2,
  );
  expect((await covey.flow(each("new", "b", "a"))).result).toEqual(["new done", "B", "a done"]);
  expect(covey.asked().sort()).toEqual(["a", "b", "b", "b", "new"]);
});

test("only failed calls run again, wherever they stand", async () => {
  const covey = await rig({ script: { b: attempts({ status: 400 }, "B") } });
  expect((await covey.flow(each("a", "b", "c"))).result).toEqual(["a done", null, "c done"]);
  const again = await covey.flow(each("c", "b", "a"));
  expect(again).toMatchObject({ result: ["c done", "B", "a done"], ran: 1, reused: 2, failed: 0 });
  expect(again.savedTokens).toBeGreaterThan(0);
});

test("a retry that completed stands in for the same call that failed, and no answer is used twice", async () => {
  const covey = await rig({ script: { a: attempts({ status: 400 }, "first", "second") } });
  await covey.flow(`return (await agent("[[a]]")) ?? agent("[[a]]");`);
  expect(await covey.flow(each("a", "a"))).toMatchObject({ result: ["first", "second"], ran: 1, reused: 1 });
});

test("options are part of a call, in any order, but its label and phase are not", async () => {
  const covey = await rig();
  await covey.flow(`await agent("[[a]]", { agentType: "Explore", effort: "low", label: "x" })`);
  expect((await covey.flow(`await agent("[[a]]", { effort: "low", agentType: "Explore", phase: "y" })`)).ran).toBe(0);
  expect((await covey.flow(`await agent("[[a]]", { effort: "low", agentType: "Plan" })`)).ran).toBe(1);
});

test("a child that a script's error stopped goes on from its last step", async () => {
  const covey = await rig({ script: { b: [look, attempts({ hang: true }, "B")], a: { text: "A", delayMs: 300 } } });
  const body = (end: string) => `const b = agent("[[b]]"); await agent("[[a]]"); return ${end};`;
  expect((await covey.flow(body("typo"))).status).toBe("failed");
  expect(covey.session.agents().filter(({ status }) => status === "running")).toEqual([]);
  expect((await covey.flow(body("b"))).result).toBe("B");
  expect(covey.model.of("b").map(({ step }) => step)).toEqual([0, 1, 1]);
});

test("a resume keeps the run's args unless it is given others", async () => {
  const covey = await rig();
  await covey.flow("return 0", { args: [1] });
  expect((await covey.flow("return args")).result).toEqual([1]);
  expect((await covey.flow("return args", { args: null })).result).toBeNull();
});

test("a usage limit pauses the run, and gives the script no null", async () => {
  const covey = await rig({ script: { b: attempts({ status: 429, code: "insufficient_quota" }, "B") } });
  expect((await covey.flow(each("a", "b"))).paused).toBeDefined();
  await covey.restart();
  expect((await covey.flow(each("a", "b"))).result).toEqual(["a done", "B"]);
  expect(covey.model.of("a")).toHaveLength(1);
});
