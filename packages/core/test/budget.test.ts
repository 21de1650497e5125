import { delegate, together } from "@covey/testing";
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
