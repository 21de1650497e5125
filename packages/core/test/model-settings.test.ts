import { z } from "@covey/contracts";
import { bash, call, delegate, scriptedModel } from "@covey/testing";
import { expect, test } from "vitest";
import { parseProfile } from "../src/index.js";
import { open, play, profile, read, wordy } from "./harness.js";

const settingsOf = ({ raw: { temperature, topP, toolChoice, maxOutputTokens } }) => ({
  temperature,
  topP,
  toolChoice,
  maxOutputTokens,
});
const choices = (requests) => requests.map(({ raw }) => raw.toolChoice);

test("a profile's settings reach its own requests and no other agent's", async () => {
  const profiles = [profile("cold", "temperature: 0\ntop_p: 0.5\nmax_tokens: 900")];
  const run = await play({ root: [delegate("a", { subagent_type: "cold" }), "ok"] }, { profiles });
  expect(settingsOf(run.of("a")[0])).toEqual({ temperature: 0, topP: 0.5, maxOutputTokens: 900 });
  expect(settingsOf(run.of("root")[1])).toEqual({ maxOutputTokens: 8192 });
});

test("the API's go over the profile's, a fork keeps its parent's, and bad ones are named", async () => {
  const { session, model, run } = await open({
    profiles: [profile("cold", "temperature: 0\ntopP: 0.5")],
    session: { temperature: 0.3, toolChoice: { name: "Agent" } },
    script: { root: [delegate("f", { subagent_type: "fork" }), "ok"] },
  });
  await session.delegate({ agent: "cold", prompt: "[[a]] go", temperature: 1 });
  await run();
  expect(settingsOf(model.of("a")[0])).toMatchObject({ temperature: 1, topP: 0.5 });
  expect(settingsOf(model.of("f")[0])).toMatchObject({ temperature: 0.3, toolChoice: undefined });
  await expect(session.delegate({ prompt: "go", topP: 7 })).rejects.toThrow(/topP/);
  await expect(session.delegate({ prompt: "go", toolChoice: { name: "read" } })).rejects.toThrow("Write Read.");
});

test("a forced choice holds until it is met, and again for the next prompt", async () => {
  const { model, run } = await open({
    session: { toolChoice: { name: "Read" } },
    script: { "*": [read("absent"), read(), "ok"] },
  });
  await run("[[one]] go");
  await run("[[two]] go");
  const forced = [{ name: "Read" }, { name: "Read" }, undefined];
  expect(choices(model.requests)).toEqual([...forced, ...forced]);
});

test.each([
  ["runs and reports a failure", "bypassPermissions", 1],
  ["is always denied", "default", 3],
] as const)("an agent can answer when its forced tool %s", async (_, permissionMode, calls) => {
  const { run, model } = await open({
    session: { permissionMode, toolChoice: { name: "Bash" }, maxTurns: 8 },
    shell: () => ({ exitCode: 1 }),
    script: { root: ({ raw, step }) => (raw.toolChoice ? bash(`make test${step}`) : "It failed.") },
  });
  expect([(await run()).text, model.requests.length]).toEqual(["It failed.", calls + 1]);
});

test("an output limit that is lowered to fit the window is named", async () => {
  const run = await play({ root: [read(), "ok"] }, { session: { maxOutputTokens: 150_000 } });
  expect(run.requests[0].maxOutputTokens).toBe(100_000);
  expect(run.events.flatMap((event) => event.diagnostic?.message ?? [])).toEqual([
    "maxOutputTokens is lowered to 100000, which is half of the model's window.",
  ]);
});

test("`required` holds for one call, and for a typed result until that is given", async () => {
  const script = { a: [read(), "ok"], b: [read(), call("submit_result", { n: 1 })] };
  const { session, model } = await open({ script });
  await session.ask({ prompt: "[[a]] go", toolChoice: "required" });
  await session.ask({ prompt: "[[b]] go", toolChoice: "required", schema: z.object({ n: z.number() }) });
  expect(choices(model.requests)).toEqual(["required", undefined, "required", "required"]);
});

test("a provider's warning is shown once", async () => {
  const model = scriptedModel({ root: [read(), "ok"] });
  const stream = (request, options) => options.onWarning("temperature was left out") ?? model.stream(request, options);
  const { run, events } = await open({ provider: { ...model, stream }, session: { temperature: 1 } });
  await run();
  expect(events.flatMap((event) => event.diagnostic ?? [])).toEqual([
    { path: "scripted/model", severity: "warning", message: "temperature was left out" },
  ]);
});

test("a side call thinks as little as the model can, with room for that, and takes no setting", async () => {
  const model = scriptedModel({ "*": wordy(9, 4000) }, { contextWindow: 34_000 });
  const describe = (id) => ({ ...model.describe(id), leastReasoning: { level: "low", tokens: 4100 } });
  const session = { model: "scripted/model$high", temperature: 1 };
  await (await open({ provider: { ...model, describe }, session })).run();
  const { raw } = model.requests.find(({ toolNames }) => toolNames.length === 0);
  expect([raw.model.level, raw.temperature, raw.maxOutputTokens > 4100]).toEqual(["low", undefined, true]);
});

test.each([
  ["toolChoice: Any", { toolChoice: "required" }, []],
  ["tool-choice: Grep", { toolChoice: { name: "Grep" } }, []],
  ["toolChoice: {name: none}", { toolChoice: { name: "none" } }, []],
  ['temperature: "0.2"', { temperature: 0.2 }, []],
  ["temperature: 0,2", {}, ["temperature must be a number from 0 to 2. It is ignored."]],
  ["topP: 95", {}, ["topP must be a number from 0 to 1. It is ignored."]],
])("a profile with %s", async (fields, expected, warnings) => {
  const parsed = await parseProfile(profile("p", fields), { path: "p.md", source: "user" });
  const { temperature, topP, toolChoice } = parsed.profile;
  expect([{ temperature, topP, toolChoice }, parsed.diagnostics.map(({ message }) => message)]).toEqual([
    expected,
    warnings,
  ]);
});
