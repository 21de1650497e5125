// What the loop promises at the end of a run, seen through middleware.
import { definePlugin, type Middleware } from "@covey/contracts";
import { delegate } from "@covey/testing";
import { expect, test } from "vitest";
import { count, open, play, until } from "./harness.js";

const wrapping = (run: Middleware["run"]) => [definePlugin({ name: "probe", middleware: [{ name: "probe", run }] })];

test("mail that comes while middleware is finishing is answered before the child settles", async () => {
  const plugins = wrapping(async (run, next) => {
    const outcome = await next(run);
    if (outcome.text === "EARLY")
      await run.agent.post({ id: "late", kind: "prompt", content: [{ type: "text", text: "more" }] });
    return outcome;
  });
  const run = await play({ root: [delegate("a"), "ok"], a: ["EARLY", "WHOLE"] }, { plugins });
  expect(run.resultsOf("root")[0]?.text).toMatch(/^EARLY\n\nWHOLE/);
  expect(["EARLY", "WHOLE"].map((text) => count(run.heardBy("root"), text))).toEqual([1, 1]);
});

test("closing a session gives middleware no outcome to clean up after", async () => {
  const outcomes: unknown[] = [];
  const plugins = wrapping(async (run, next) => {
    const outcome = await next(run);
    outcomes.push(outcome);
    return outcome;
  });
  const { run, model, close } = await open({ plugins, script: { root: [delegate("a")], a: { hang: true } } });
  const failed = expect(run()).rejects.toThrow(/closed/);
  await until(() => model.of("a").length > 0, "the child");
  await close();
  await failed;
  expect(outcomes).toEqual([]);
});
