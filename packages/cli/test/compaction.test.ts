import { call, delegate, together } from "@covey/testing";
import { expect, test } from "vitest";
import { workspace } from "./harness.js";

const read = (file_path) => call("Read", { file_path });
const words = (tokens) => "abc ".repeat(tokens);
const isSummary = ({ tools }) => tools.length === 0;

/** A server whose window is `tokens`, and which never says so. */
const secretLimit = (tokens, script) => (request) => {
  const { input, cacheRead, cacheWrite } = request.usage;
  if (input + cacheRead + cacheWrite <= tokens) return isSummary(request) ? "THE_SUMMARY" : script(request);
  return { status: 400, code: "context_length_exceeded", message: "Your input exceeds the context window." };
};

/** A root that takes `steps` wordy steps. */
function wordy(steps: number, tokens: number) {
  let step = 0;
  return () => (step++ < steps ? { ...read("README.md"), text: `STEP${step}. ${words(tokens)}` } : "END");
}

test("a long conversation is resumed on a far smaller model that does not name its limit", async () => {
  const ws = workspace();
  await ws.run({ root: wordy(30, 3000) });
  const run = await ws.run(
    { "*": secretLimit(9000, () => "FITS") },
    { wire: "chat", prompt: "SECOND_TASK", args: ["--continue"] },
  );
  expect(run.json.result).toBe("FITS");
  expect(run.heardBy("root")).toMatch(/\[\[root\]\] begin.*THE_SUMMARY.*SECOND_TASK/s);
});

test("results far larger than an unnamed limit are cut until they fit", async () => {
  const names = Array.from({ length: 12 }, (_, n) => `f${n}`);
  const ws = workspace(Object.fromEntries(names.map((name) => [name, `${words(20)}\n`.repeat(500)])));
  const root = secretLimit(8000, ({ step }) => (step === 0 ? together(...names.map(read)) : "FITS"));
  expect((await ws.run({ root }, { wire: "chat" })).json.result).toBe("FITS");
});

test("over several prompts and processes, what was compacted stays so, and every prompt is kept", async () => {
  const ws = workspace({ "~/.covey/settings.json": { providers: { anthropic: { contextWindow: 16_000 } } } });
  const script = (root) => ({ "*": (request) => (isSummary(request) ? "THE_SUMMARY" : root(request)) });
  await ws.run(script(wordy(8, 1200)), { contextLimit: 16_000 });
  const second = await ws.run(script(wordy(9, 1200)), { contextLimit: 16_000, prompt: "TWO", args: ["--continue"] });
  const third = await ws.run({ root: "ok" }, { prompt: "THREE", args: ["--continue"] });
  const before = second.of("root").at(-1).turns;
  expect(third.of("root")[0].turns.slice(0, before.length)).toEqual(before);
  expect(third.heardBy("root")).toMatch(/begin.*TWO.*THE_SUMMARY.*THREE/s);
});

test("a fork that fills its context keeps its own task, even after a message, and leaves its parent's alone", async () => {
  const ws = workspace({ "~/.covey/settings.json": { providers: { anthropic: { contextWindow: 20_000 } } } });
  const task = `[[f]] ${words(3500)} END_OF_TASK`;
  const fork = delegate("f", { subagent_type: "fork", name: "f", prompt: task });
  const work = wordy(14, 1200);
  const run = await ws.run(
    {
      root: [fork, call("SendMessage", { to: "f", message: "MORE" }), "waiting", "ok"],
      "*": (request) => (isSummary(request) ? "THE_SUMMARY" : request.heard.includes("MORE") ? work() : "first"),
    },
    { contextLimit: 20_000 },
  );
  const last = run.requests.findLast((request) => !isSummary(request) && request.heard.includes("THE_SUMMARY"));
  expect(last.heard).toContain(task);
  expect(run.heardBy("root")).not.toContain("THE_SUMMARY");
});
