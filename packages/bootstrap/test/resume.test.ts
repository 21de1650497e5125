// A session that is resumed where the configuration, the keys or the models are no longer the same.
import { call, delegate, together } from "@covey/testing";
import { expect, test } from "vitest";
import { type App, profile, project, until } from "./app.js";

const CARRY_ON = { resume: true, prompt: null };
const root = [delegate("a"), "ok"];

/** Runs the script, and closes Covey once each of the `waiting` agents has a request open. */
async function cutOff(app: App, script, waiting: string[], options = {}): Promise<void> {
  const model = await app.model({ ...script, ...Object.fromEntries(waiting.map((name) => [name, { hang: true }])) });
  const { session, close } = await app.open(options);
  session.send("[[root]] begin").catch(() => {});
  await until(() => waiting.every((name) => model.of(name).length > 0), "the requests");
  await close();
}

test("the root keeps its profile, though that is gone", async () => {
  const app = project();
  const agents = JSON.stringify({ brief: { description: "Gone soon", prompt: "BRIEF_PROMPT" } });
  await cutOff(app, {}, ["root"], { agents, session: { agent: "brief" } });
  const run = await app.run({ root: "ok" }, { ...CARRY_ON, session: { agent: "brief" } });
  expect(run.of("root")[0].system).toContain("BRIEF_PROMPT");
});

test("a resume without the key fails no agent", async () => {
  const app = project();
  await cutOff(app, { root }, ["a"], { settings: { subagentModel: "openai/gpt-4.1" } });
  for (const [key, prompt] of [
    ["ANTHROPIC_API_KEY", null],
    ["OPENAI_API_KEY", null],
    ["OPENAI_API_KEY", "and a new prompt"],
  ] as const) {
    await expect(app.run({ root }, { resume: true, prompt, env: { [key]: undefined } })).rejects.toThrow(key);
  }
  const run = await app.run({ root, a: "ANSWER" }, CARRY_ON);
  expect(run.children).toMatchObject([{ status: "completed" }]);
  expect(run.resultsOf("root")[0].text).toMatch(/^ANSWER/);
});

test("children that had the root's model follow it to another provider, and one with its own keeps that", async () => {
  const app = project({ "~/.covey/agents/own.md": profile("own", "model: anthropic/claude-sonnet-4-5") });
  const calls = together(
    delegate("a"),
    delegate("f", { subagent_type: "fork" }),
    delegate("b", { subagent_type: "own" }),
  );
  const root = [{ ...calls, thinking: "hm" }, "ok"];
  await cutOff(app, { root }, ["a", "b", "f"]);
  const model = await app.run({ root }, { ...CARRY_ON, wire: "responses" });
  expect(["root", "a", "f", "b"].map((name) => model.of(name)[0].wire)).toEqual([
    "responses",
    "responses",
    "responses",
    "anthropic",
  ]);
});

test("subagentModel reaches the children that a resume finds unfinished", async () => {
  const app = project();
  await cutOff(app, { root }, ["a"]);
  const run = await app.run({ root }, { ...CARRY_ON, settings: { subagentModel: "openai/gpt-4.1" } });
  expect([run.of("root")[0].wire, run.of("a")[0].wire]).toEqual(["anthropic", "chat"]);
});

test("subagentModel reaches an ended child only when it runs again", async () => {
  const app = project();
  const [{ id, model }] = (await app.run({ root })).children;
  const settings = { subagentModel: "openai/gpt-4.1" };
  expect((await app.run({ idle: "ok" }, { resume: true, prompt: "[[idle]] go", settings })).children).toMatchObject([
    { model },
  ]);
  const wake = [call("SendMessage", { to: id, message: "more" }), "ok"];
  const run = await app.run({ again: wake }, { resume: true, prompt: "[[again]] go", settings });
  expect(run.children).toMatchObject([{ model: "openai/gpt-4.1" }]);
});
