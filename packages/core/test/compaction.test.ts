import { CONTEXT } from "@covey/contracts";
import { call, delegate, together } from "@covey/testing";
import { expect, test } from "vitest";
import { open, play, profile, range, read, wordy } from "./harness.js";

const isSummary = ({ tools }) => tools.length === 0;
const windowOf = (tokens) => ({ model: { contextWindow: tokens, contextLimit: tokens } });

test("when clearing is not enough, older turns are summed up and the task stays word for word", async () => {
  let turns = 0;
  const a = (request) => {
    if (isSummary(request)) return "THE_SUMMARY";
    return turns++ < 12 ? { ...read(), text: `TURN${turns}. ${"words ".repeat(1000)}` } : "END";
  };
  const run = await play({ root: [delegate("a"), "ok"], a }, windowOf(16_000));
  const last = run.of("a").at(-1);
  expect(run.heardBy("root")).toContain("END");
  expect(last.turns[0].parts[0].text).toBe("[[a]] do the task");
  expect(last.heard).toContain("THE_SUMMARY");
  expect(JSON.stringify(last.turns)).not.toContain("TURN1.");
});

test("a summary that the person asks for keeps their prompts, and no copy of the files that those named", async () => {
  const script = { "*": (request) => (isSummary(request) ? "THE_SUMMARY" : "ok") };
  const { run, session, model, restart } = await open({ script, files: { "a.txt": "OLD_COPY\n".repeat(200) } });
  await run("FIRST about @a.txt");
  await run("SECOND about @a.txt");
  expect(await session.use(CONTEXT).compact({ signal: new AbortController().signal })).toBe(true);
  await restart();
  await run("THIRD");
  const sent = JSON.stringify(model.requests.at(-1).turns);
  expect(sent).toMatch(/FIRST about @a.txt.*copy of @a.txt was cleared.*SECOND.*THE_SUMMARY/);
  expect(sent).not.toContain("OLD_COPY");
});

test("making room clears the files of earlier prompts, and not those of the latest", async () => {
  let root = () => "ok";
  const script = { "*": (request) => (isSummary(request) ? "THE_SUMMARY" : root()) };
  const files = { "a.txt": "OLD_COPY\n".repeat(200), "b.txt": "NEW_COPY\n" };
  const { run, model } = await open({ script, files, ...windowOf(16_000) });
  await run("@a.txt");
  root = wordy(12, 1200);
  await run("@b.txt");
  const sent = JSON.stringify(model.requests.at(-1).turns);
  expect([sent.includes("OLD_COPY"), sent.includes("NEW_COPY")]).toEqual([false, true]);
});

test("answers that together overflow the parent are cut, and each still names its agent", async () => {
  const names = range(6).map((n) => `c${n}`);
  const run = await play(
    {
      root: [together(...names.map((name) => delegate(name))), "ok"],
      "*": (r) => `FROM_${r.agent} ${"x ".repeat(30_000)}`,
    },
    { model: { contextLimit: 30_000 } },
  );
  for (const [at, { text }] of run.resultsOf("root").entries())
    expect(text).toMatch(new RegExp(`^FROM_c${at}.*agentId`, "s"));
});

test("a task that can never fit fails plainly", async () => {
  const run = await play(
    { root: [delegate("a", { subagent_type: "huge" }), "ok"] },
    { model: { contextLimit: 20_000 }, profiles: [profile("huge", "", "abc ".repeat(30_000))] },
  );
  expect(run.resultsOf("root")[0]).toMatchObject({ isError: true, text: expect.stringContaining("does not fit") });
});

test("over several prompts and restarts, what was compacted stays so, and every prompt is kept", async () => {
  let root = wordy(8, 1200);
  const script = { "*": (request) => (isSummary(request) ? "THE_SUMMARY" : root()) };
  const { run, restart, model } = await open({ script, ...windowOf(16_000) });
  await run();
  await restart();
  root = wordy(9, 1200);
  await run("TWO");
  const before = model.of("root").at(-1).turns;
  const sent = model.requests.length;
  await restart();
  await run("THREE");
  expect(model.requests[sent].turns.slice(0, before.length)).toEqual(before);
  expect(model.heardBy("root")).toMatch(/begin.*TWO.*THE_SUMMARY.*THREE/s);
});

test("a fork that fills its context keeps its own task, even after a message, and leaves its parent's alone", async () => {
  const task = `[[f]] ${"abc ".repeat(3500)} END_OF_TASK`;
  const fork = delegate("f", { subagent_type: "fork", name: "f", prompt: task });
  const work = wordy(14, 1200);
  const run = await play(
    {
      root: [fork, call("SendMessage", { to: "f", message: "MORE" }), "waiting", "ok"],
      "*": (request) => (isSummary(request) ? "THE_SUMMARY" : request.heard.includes("MORE") ? work() : "first"),
    },
    windowOf(20_000),
  );
  const last = run.requests.findLast((request) => !isSummary(request) && request.heard.includes("THE_SUMMARY"));
  expect(last.heard).toContain(task);
  expect(run.heardBy("root")).not.toContain("THE_SUMMARY");
});
