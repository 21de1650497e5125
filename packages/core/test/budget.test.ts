import { createHash } from "node:crypto";
import { addUsage, definePlugin, ProviderError } from "@covey/contracts";
import { delegate, scriptedModel, together } from "@covey/testing";
import { expect, test } from "vitest";
import { costOf, open, play, profile, range, read } from "./harness.js";

const spendthrift = (request) => ({ ...read(), text: `step ${request.step} `.repeat(1200) });
const model = { honourOutputLimit: true };

test("twenty children use most of a budget and no more, and a resume gets none of it again", async () => {
  const script = { root: [together(...range(20).map((n) => delegate(`c${n}`)))], "*": spendthrift };
  const covey = await open({ script, model, settings: { maxBudgetUsd: 3 } });
  const { cause, totals } = await covey.run();
  expect(cause.code).toBe("max_budget");
  expect(totals.costUsd).toBeCloseTo(costOf(covey.model.requests), 6);
  expect(costOf(covey.model.requests)).toBeGreaterThan(2.4);

  await covey.restart();
  await covey.run("[[c0]] spend more");
  expect(costOf(covey.model.requests)).toBeLessThanOrEqual(3);
});

test("a budget that only lowers the output limit does not spoil the run", async () => {
  const run = await play({ root: [delegate("a"), "ok"] }, { model, settings: { maxBudgetUsd: 0.1 } });
  expect(run.result.text).toBe("ok");
  expect(run.requests[0].maxOutputTokens * 15e-6).toBeLessThan(0.1);
});

test("a profile's cap ends its run as partial, covers its children, and spares the tree", async () => {
  const run = await play(
    {
      root: [delegate("a", { subagent_type: "capped" }), "ok"],
      a: (r) => (r.step ? spendthrift(r) : delegate("b")),
      b: spendthrift,
    },
    { model, settings: { subagents: { maxDepth: 2 } }, profiles: [profile("capped", "maxBudgetUsd: 0.3")] },
  );
  expect(run.resultsOf("root")[0].text).toMatch(/partial.*maxBudgetUsd/s);
  expect(costOf([...run.of("a"), ...run.of("b")])).toBeLessThanOrEqual(0.3);
});

test.each(["input", "output"])("broken streams whose %s is base64 are charged for dense text", async (side) => {
  const data = createHash("shake256", { outputLength: 30_000 }).digest("base64");
  const [prompt, text] = side === "input" ? [data, "Hm"] : ["Go on", data.slice(0, 10_000)];
  let billedUsd = 0;
  // Like OpenAI's, it says nothing of usage before the end.
  const stream = async (request, { onActivity, onDelta }) => {
    const sent = text.slice(0, request.maxOutputTokens);
    onActivity();
    onDelta({ kind: "text", text: sent });
    billedUsd += ((prompt.length * 3 + sent.length * 15) / 1.5) * 1e-6;
    throw new ProviderError("transient", "It broke off.");
  };
  const provider = { ...scriptedModel({}), stream };
  const { run } = await open({ provider, skipWaitsUpToMs: 60_000, settings: { maxBudgetUsd: 0.5 } });
  const { cause, totals } = await run(prompt);
  expect(cause.code).toBe("max_budget");
  expect(billedUsd).toBeLessThanOrEqual(totals.costUsd);
  expect(totals.costUsd).toBeLessThanOrEqual(0.5);
});

test.each([
  ["asks again", async (call, next) => (await next(call)) && next(call)],
  ["keeps the first of two", async (call, next) => [await next(call), await next(call)][0]],
  ["refuses the reply", async (call, next) => (await next(call)) && Promise.reject(new Error("Not that."))],
  [
    "adds up two itself",
    async (call, next) => {
      const [first, second] = [await next(call), await next(call)];
      return { ...second, usage: addUsage(first.usage, second.usage) };
    },
  ],
])("each reply is charged once when middleware %s", async (_, wrap) => {
  const plugins = [definePlugin({ name: "picky", middleware: [{ name: "picky", model: wrap }] })];
  const covey = await open({ plugins, script: { root: "ok" } });
  expect((await covey.run()).totals.costUsd).toBeCloseTo(costOf(covey.model.requests), 8);
});
