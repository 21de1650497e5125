import { bash, call, delegate, together } from "@covey/testing";
import { expect, test } from "vitest";
import { BYPASS, count, profile, running, uniqueSleep, until, workspace } from "./harness.js";

const HANG = { hang: true };
const launch = (marker, input) => delegate(marker, { run_in_background: true, ...input });
const carryOn = (ws, args = [], env = {}) =>
  ws.start(["-p", "--continue", "--output-format", "json", ...args], { env }).done;

/** Runs the script, and kills Covey once each of the `waiting` agents has a request open. */
async function crash(ws, script, waiting, args = []): Promise<void> {
  const model = await ws.model({ ...script, ...Object.fromEntries(waiting.map((name) => [name, HANG])) });
  const { child, done } = ws.start(ws.headless({ args }));
  await until(() => waiting.every((name) => model.of(name).length > 0), "the requests");
  child.kill("SIGKILL");
  await done;
}

test("a call that waited for a child gets its answer, though the child's profile is gone", async () => {
  const ws = workspace();
  const agents = JSON.stringify({ brief: { description: "Gone soon", prompt: "BRIEF_PROMPT" } });
  const root = [delegate("a", { subagent_type: "brief" }), "ok"];
  await crash(ws, { root }, ["a"], ["--agents", agents]);
  const model = await ws.model({ root, a: "ANSWER" });
  expect((await carryOn(ws)).code).toBe(0);
  expect(model.of("a")[0].system).toContain("BRIEF_PROMPT");
  expect(model.resultsOf("root")[0]).toMatchObject({ isError: false, text: expect.stringMatching(/^ANSWER/) });
  expect(count(model.heardBy("root"), "ANSWER")).toBe(1);
});

test("the same --agent works on resume, though that profile is gone", async () => {
  const ws = workspace();
  const agents = JSON.stringify({ brief: { description: "Gone soon", prompt: "BRIEF_PROMPT" } });
  await crash(ws, {}, ["root"], ["--agents", agents, "--agent", "brief"]);
  const model = await ws.model({ root: "ok" });
  expect((await carryOn(ws, ["--agent", "brief"])).code).toBe(0);
  expect(model.of("root")[0].system).toContain("BRIEF_PROMPT");
});

test("a resume without the key fails no agent", async () => {
  const ws = workspace();
  const root = [delegate("a"), "ok"];
  await crash(ws, { root }, ["a"], ["--subagent-model", "openai/gpt-4.1"]);
  const model = await ws.model({ root, a: "ANSWER" });
  for (const [key, args] of [
    ["ANTHROPIC_API_KEY", []],
    ["OPENAI_API_KEY", []],
    ["OPENAI_API_KEY", ["and a new prompt"]],
  ] as const) {
    expect(await carryOn(ws, [...args], { [key]: undefined })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(key),
    });
  }
  expect(JSON.parse((await carryOn(ws)).stdout).agents).toMatchObject([{ status: "completed" }]);
  expect(model.resultsOf("root")[0].text).toMatch(/^ANSWER/);
});

test("children that had the root's model follow it to another provider, and one with its own keeps that", async () => {
  const ws = workspace({ "~/.covey/agents/own.md": profile("own", "model: anthropic/claude-sonnet-4-5") });
  const calls = together(
    delegate("a"),
    delegate("f", { subagent_type: "fork" }),
    delegate("b", { subagent_type: "own" }),
  );
  const root = [{ ...calls, thinking: "hm" }, "ok"];
  await crash(ws, { root }, ["a", "b", "f"]);
  const model = await ws.model({ root });
  expect((await carryOn(ws, ["--model", "openai/gpt-5"])).code).toBe(0);
  expect(["root", "a", "f", "b"].map((name) => model.of(name)[0].wire)).toEqual([
    "responses",
    "responses",
    "responses",
    "anthropic",
  ]);
  expect(model.refused).toEqual([]);
});

test("--subagent-model reaches the children that a resume finds unfinished", async () => {
  const ws = workspace();
  const root = [delegate("a"), "ok"];
  await crash(ws, { root }, ["a"]);
  const model = await ws.model({ root });
  await carryOn(ws, ["--subagent-model", "openai/gpt-4.1"]);
  expect([model.of("root")[0].wire, model.of("a")[0].wire]).toEqual(["anthropic", "chat"]);
});

test("a new prompt after a crash comes after the results that were owed", async () => {
  const ws = workspace();
  await crash(ws, { root: [together(delegate("a"), launch("b"))] }, ["a", "b"]);
  const model = await ws.model({ a: "FROM_A", b: "FROM_B" });
  expect((await carryOn(ws, ["AND_THIS"])).code).toBe(0);
  const heard = model.heardBy("root");
  expect(["FROM_A", "FROM_B", "AND_THIS"].map((text) => count(heard, text))).toEqual([1, 1, 1]);
  expect(heard).toMatch(/FROM_A.*AND_THIS/s);
  expect(model.refused).toEqual([]);
});

test("Ctrl-C says that background children are unfinished, ends their processes, and a resume finishes them", async () => {
  const ws = workspace();
  const sleep = uniqueSleep(60);
  const a = [bash(`touch started; ${sleep}`), call("Read", { file_path: "README.md" }), "LATE"];
  const model = await ws.model({ root: [launch("a"), "waiting", "heard"], a });
  const { child, done } = ws.start(ws.headless(BYPASS));
  await until(() => ws.has("started") && model.of("root").length === 2, "the command");
  child.kill("SIGINT");
  expect(await done).toMatchObject({ code: 130, stderr: expect.stringMatching(/1 child is unfinished.*--resume/s) });
  expect(running(sleep)).toBe(false);
  expect(JSON.parse((await carryOn(ws)).stdout).agents).toMatchObject([{ status: "completed" }]);
  expect(count(model.heardBy("root"), "LATE")).toBe(1);
});
