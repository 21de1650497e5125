import { bash, delegate } from "@covey/testing";
import { expect, test } from "vitest";
import { BYPASS, count, read, running, uniqueSleep, until, workspace } from "./harness.js";

const carryOn = (ws) => ws.covey("-p", "--continue", "--output-format", "json");

test("after a kill, a call that waited for a child gets its answer, though the child's profile is gone", async () => {
  const ws = workspace();
  const agents = JSON.stringify({ brief: { description: "Gone soon", prompt: "BRIEF_PROMPT" } });
  const root = [delegate("a", { subagent_type: "brief" }), "ok"];
  const first = await ws.model({ root, a: { hang: true } });
  const { child, done } = ws.start(ws.headless({ args: ["--agents", agents] }));
  await until(() => first.of("a").length > 0, "the child");
  child.kill("SIGKILL");
  await done;

  const model = await ws.model({ root, a: "ANSWER" });
  const keyless = await ws.start(["-p", "--continue"], { env: { ANTHROPIC_API_KEY: undefined } }).done;
  expect(keyless).toMatchObject({ code: 1, stderr: expect.stringContaining("ANTHROPIC_API_KEY") });
  expect((await carryOn(ws)).code).toBe(0);
  expect(model.of("a")[0].system).toContain("BRIEF_PROMPT");
  expect(model.resultsOf("root")[0]).toMatchObject({ isError: false, text: expect.stringMatching(/^ANSWER/) });
  expect(count(model.heardBy("root"), "ANSWER")).toBe(1);
});

test("a resume takes the same --agent though that profile is gone, and a new --model", async () => {
  const ws = workspace();
  const agents = JSON.stringify({ brief: { description: "Gone soon", prompt: "BRIEF_PROMPT" } });
  await ws.run({}, { args: ["--agents", agents, "--agent", "brief"] });
  const run = await ws.run({}, { wire: "responses", prompt: "more", args: ["--continue", "--agent", "brief"] });
  expect(run.of("root")).toMatchObject([{ wire: "responses", system: expect.stringContaining("BRIEF_PROMPT") }]);
});

test("Ctrl-C says that background children are unfinished, ends their processes, and a resume finishes them", async () => {
  const ws = workspace();
  const sleep = uniqueSleep(60);
  const a = [bash(`touch started; ${sleep}`), read(), "LATE"];
  const model = await ws.model({ root: [delegate("a", { run_in_background: true }), "waiting", "heard"], a });
  const { child, done } = ws.start(ws.headless(BYPASS));
  await until(() => ws.has("started") && model.of("root").length === 2, "the command");
  child.kill("SIGINT");
  expect(await done).toMatchObject({ code: 130, stderr: expect.stringMatching(/1 child is unfinished.*--resume/s) });
  expect(running(sleep)).toBe(false);
  expect(JSON.parse((await carryOn(ws)).stdout).agents).toMatchObject([{ status: "completed" }]);
  expect(count(model.heardBy("root"), "LATE")).toBe(1);
});
