import { agentIdIn, call, delegate, together } from "@covey/testing";
import { expect, test } from "vitest";
import { count, open, play, range, read } from "./harness.js";

const REMINDER = "times in a row";

test.each([
  ["a failing call", read("absent.txt")],
  ["a call that works", read()],
  ["an unknown tool", call("Nothing", {})],
  ["invalid input", call("Read", {})],
  ["a refused call", call("Write", { file_path: "a.txt", content: "" })],
  ["two calls", together(read(), read("absent.txt"))],
  ["a call written as text", '{"name": "Read", "arguments": {"file_path": "absent.txt"}}'],
])("an agent that repeats %s is reminded at 5 and ends partial at 25", async (_, reply) => {
  const { run, model } = await open({ script: { root: () => reply } });
  expect(await run()).toMatchObject({ status: "partial", cause: { code: "max_repeats" }, turns: 25 });
  expect(model.requests.findIndex(({ latest }) => latest.includes(REMINDER))).toBe(5);
});

test("maxRepeats sets the limit, or switches it off", async () => {
  const script = { root: ({ step }: { step: number }) => (step < 30 ? read() : "ok") };
  expect(await (await open({ script, settings: { maxRepeats: 3 } })).run()).toMatchObject({ turns: 3 });
  const run = await play(script, { settings: { maxRepeats: false } });
  expect(run.requests.at(-1)?.heard).not.toContain(REMINDER);
});

test("another call in between starts the count again, and so does a new prompt", async () => {
  const script = { "*": ({ step }: { step: number }) => (step < 12 ? read(step % 4 === 0 ? "a" : "b") : "ok") };
  const { run, model } = await open({ script, settings: { maxRepeats: 4 } });
  expect((await run()).status).toBe("completed");
  expect(model.requests.at(-1)?.heard).not.toContain(REMINDER);

  const stuck = await open({ script: { "*": () => read() }, settings: { maxRepeats: 4 } });
  expect([(await stuck.run()).turns, (await stuck.run("[[again]]")).turns]).toEqual([4, 4]);
});

test("many equal calls in one reply count as one", async () => {
  const { run, model } = await open({ script: { root: () => together(...range(30).map(() => read())) } });
  expect(await run()).toMatchObject({ status: "partial", turns: 25 });
  expect(model.requests[5]?.latest).toContain(REMINDER);
});

test.each([1, 5, 7])("the count holds across a restart after %i calls", async (at) => {
  const covey = await open({
    script: { root: ({ step, attempt }) => (step === at && attempt === 0 ? { hang: true } : read("absent.txt")) },
  });
  covey.run().catch(() => {});
  await expect.poll(() => covey.model.requests.length).toBe(at + 1);
  await covey.restart();
  expect((await covey.session.carryOn()).status).toBe("partial");
  expect(covey.model.requests).toHaveLength(26);
  expect(count(covey.model.requests.at(-1)?.heard ?? "", REMINDER)).toBe(1);
});

test("the count holds across compaction", async () => {
  const { run, model } = await open({
    script: { "*": ({ tools }) => (tools.length > 0 ? read("long.txt") : "notes") },
    files: { "long.txt": "some words on a line\n".repeat(900) },
    model: { contextWindow: 8000 },
  });
  expect(await run()).toMatchObject({ status: "partial", cause: { code: "max_repeats" }, turns: 25 });
  expect(model.requests.at(-1)?.heard).toContain("to make room");
});

test("waiting for a task is not repeating", async () => {
  const run = await play({
    root: ({ step, heard, latest }) => {
      if (step === 0) return delegate("slow", { run_in_background: true });
      return latest.includes("FOUND") ? "ok" : call("TaskOutput", { task_id: agentIdIn(heard), timeout: 1000 });
    },
    slow: [{ text: "FOUND", delayMs: 40_000 }],
  });
  expect(run.of("root").length).toBeGreaterThan(30);
  expect(run.of("root").at(-1)?.heard).not.toContain(REMINDER);
});
