import { setTimeout as sleep } from "node:timers/promises";
import { textOf } from "@covey/contracts";
import { call, delegate, together } from "@covey/testing";
import { describe, expect, test } from "vitest";
import { BYPASS, count, open, range, read, until } from "./harness.js";

const HOUR = 3_600_000;
const LONG_WAIT = { status: 429, message: "Usage limit reached", headers: { "retry-after": "7200" } };
const SPENT = { status: 429, code: "insufficient_quota", message: "No credit" };
const names = range(5).map((index) => `c${index}`);

/** Five children, two at a time, each of which meets the limit at its second step. */
async function limited(limit, options = {}) {
  const provider = { isLimited: true };
  const covey = await open({
    settings: { subagents: { maxConcurrent: 2 } },
    script: {
      root: [together(...names.map((name) => delegate(name))), "ok"],
      "*": ({ step, agent }) => (step === 0 ? read() : provider.isLimited ? limit : `ANSWER_${agent}.`),
    },
    ...options,
  });
  return { covey, provider };
}

function expectEachOnce({ model }) {
  expect(names.map((name) => count(model.heardBy("root"), `ANSWER_${name}.`))).toEqual([1, 1, 1, 1, 1]);
  expect(names.map((name) => model.of(name).filter(({ step }) => step === 0).length)).toEqual([1, 1, 1, 1, 1]);
}

describe.each([
  ["a long retry-after", LONG_WAIT, "rate_limit"],
  ["a spent quota", SPENT, "quota"],
])("%s", (_, limit, code) => {
  test.each(["carryOn", "a resume"])("ends no agent, and %s goes on from each last step", async (how) => {
    const { covey, provider } = await limited(limit);
    const result = await covey.run();
    expect(result).toMatchObject({ status: "failed", cause: { code }, paused: { provider: "scripted", code } });
    expect(result.paused?.resetsAt).toBe(limit === SPENT ? undefined : covey.ports.clock.now() + 2 * HOUR);
    expect(new Set(covey.session.agents().map(({ status }) => status))).toEqual(new Set(["running"]));
    provider.isLimited = false;
    if (how === "a resume") await covey.restart();
    expect(await covey.session.carryOn()).toMatchObject({ status: "completed", text: "ok" });
    expectEachOnce(covey);
  });
});

test("a session that waits for limits goes on at the reset, and not before", async () => {
  const { covey, provider } = await limited(LONG_WAIT, { session: { waitForLimits: true } });
  const running = covey.run();
  await until(() => covey.model.of("c1").length === 2, "the limit");
  const sent = covey.model.requests.length;
  await covey.ports.clock.advance(HOUR);
  expect(covey.model.requests).toHaveLength(sent);
  provider.isLimited = false;
  await covey.ports.clock.advance(HOUR);
  expect((await running).status).toBe("completed");
  expectEachOnce(covey);
  expect(covey.events.filter(({ type }) => type.endsWith("paused"))).toMatchObject([
    { type: "paused", waiting: true },
    { type: "unpaused" },
  ]);
});

test("with no known reset, even a session that waits comes back paused", async () => {
  const { covey } = await limited(SPENT, { session: { waitForLimits: true } });
  expect((await covey.run()).paused).toMatchObject({ code: "quota" });
});

test("a sibling's command is left to finish before the pause is reported", async () => {
  const { run, session } = await open({
    ...BYPASS,
    shell: { make: { stdout: "BUILT", durationMs: 5000 } },
    script: {
      root: [together(delegate("a"), delegate("b"))],
      a: SPENT,
      b: [{ calls: [{ name: "Bash", input: { command: "make" } }] }, SPENT],
    },
  });
  await run();
  expect(JSON.stringify(await session.log(session.agents()[2].id))).toContain("BUILT");
});

test("a paused agent can be stopped, or given another model", async () => {
  const script = { "*": ({ raw }) => (raw.model.id === "other" ? "ok" : SPENT) };
  const { run, session } = await open({ script });
  await run();
  await session.interrupt();
  expect(session.agents()[0].status).toBe("stopped");
  await run();
  await session.setModel("scripted/other");
  expect((await session.carryOn()).text).toBe("ok");
});

test("held children that had the root's model follow it to another", async () => {
  const { run, session } = await open({
    script: { root: [delegate("a"), "ok"], a: ({ raw }) => (raw.model.id === "other" ? "FINE" : SPENT) },
  });
  await run();
  await session.setModel("scripted/other");
  expect((await session.carryOn()).text).toBe("ok");
  expect(session.agents()[1].outcome?.text).toBe("FINE");
});

test("delegate comes back paused, and its key goes on with the same child", async () => {
  const { covey, provider } = await limited(SPENT);
  const first = await covey.session.delegate({ prompt: "[[c0]] go", key: "k" });
  expect(first.paused).toMatchObject({ code: "quota" });
  provider.isLimited = false;
  expect(await covey.session.delegate({ prompt: "[[c0]] go", key: "k" })).toMatchObject({
    text: "ANSWER_c0.",
    agentId: first.agentId,
  });
});

test("a direct Agent call does not hang, and its child goes on in the background", async () => {
  const { covey } = await limited(SPENT);
  const output = await covey.session.callTool("Agent", { description: "d", prompt: "[[c0]] go" });
  expect(output).toMatchObject({ isError: true, content: [{ text: expect.stringContaining("usage limit") }, {}] });
  expect(covey.session.agents()[1]).toMatchObject({ status: "running", background: true });
});

test("a turn with its own key fails, since it could not be carried on", async () => {
  const { session } = await open({ script: { root: SPENT } });
  const result = await session.send("[[root]] go", { apiKey: "a-key-for-one-turn" });
  expect([result.cause?.code, result.paused, session.agents()[0].status]).toEqual(["quota", undefined, "failed"]);
});

test("a direct call that needs no model is left to finish, and one that needs it does not hang", async () => {
  const { run, session } = await open({
    ...BYPASS,
    shell: { make: { stdout: "BUILT", durationMs: 5000 } },
    web: () => ({ body: "A long page. ".repeat(10_000) }),
    script: { root: [delegate("a", { run_in_background: true }), "ok"], "*": SPENT },
  });
  await run();
  expect(textOf((await session.callTool("Bash", { command: "make" })).content)).toBe("BUILT");
  const fetched = await session.callTool("WebFetch", { url: "https://site.invalid/", prompt: "What?" });
  expect(textOf(fetched.content)).toContain("A usage limit has paused the work.");
});

test("a child that waits for an approval is not reported as paused by another's limit", async () => {
  const { session } = await open({
    session: { onApproval: () => sleep(50, { decision: "allow" } as const) },
    script: { a: SPENT, b: [call("Write", { file_path: "x", content: "x" }), "WRITTEN"] },
  });
  const [a, b] = await Promise.all(["[[a]] go", "[[b]] go"].map((prompt) => session.delegate({ prompt })));
  expect([a.paused?.code, b.text]).toEqual(["quota", "WRITTEN"]);
});

test("a progress summary that meets the limit does not cut its agent's command short", async () => {
  const { run, session } = await open({
    ...BYPASS,
    settings: { subagents: { progressSummaryMs: 1000 } },
    shell: { make: { stdout: "BUILT", durationMs: 5000 } },
    script: {
      root: [delegate("a", { run_in_background: true }), "ok"],
      a: [call("Bash", { command: "make" }), SPENT],
      "*": SPENT,
    },
  });
  expect((await run()).paused?.code).toBe("quota");
  expect(JSON.stringify(await session.log(session.agents()[1].id))).toContain("BUILT");
});
