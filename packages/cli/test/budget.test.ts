import { call, delegate, together } from "@covey/testing";
import { expect, test } from "vitest";
import { profile, until, workspace } from "./harness.js";

const read = call("Read", { file_path: "README.md" });
const spendthrift = (request) => ({ ...read, text: `step ${request.step} `.repeat(1200) });
/** At the scripted Anthropic model's list prices. */
const spentAt = ({ requests }) =>
  requests.reduce(
    (sum, { usage }) =>
      sum + (3 * usage.input + 3.75 * usage.cacheWrite + 0.3 * usage.cacheRead + 15 * usage.output) / 1e6,
    0,
  );
const under = (ws, dollars, ...more) => ws.start(ws.headless({ args: ["--max-budget-usd", String(dollars), ...more] }));

test("twenty children use most of a budget and no more, and a resume gets none of it again", async () => {
  const ws = workspace();
  const children = Array.from({ length: 20 }, (_, n) => delegate(`c${n}`));
  const model = await ws.model({ root: [together(...children)], "*": spendthrift }, { honourOutputLimit: true });
  const { code, stdout } = await under(ws, 3).done;
  expect([code, JSON.parse(stdout).subtype]).toEqual([1, "error_max_budget_usd"]);
  expect(JSON.parse(stdout).total_cost_usd).toBeCloseTo(spentAt(model), 6);
  expect(spentAt(model)).toBeGreaterThan(2.4);

  await ws.covey("-p", "[[c0]] spend more", "--continue");
  expect(spentAt(model)).toBeLessThanOrEqual(3);
});

test("a budget that only lowers the output limit does not spoil the run", async () => {
  const ws = workspace();
  const model = await ws.model({ root: [delegate("a"), "ok"] }, { honourOutputLimit: true });
  expect(JSON.parse((await under(ws, 0.2).done).stdout).subtype).toBe("success");
  expect(model.requests[0].body.max_tokens * 15e-6).toBeLessThan(0.2);
});

test("a call that was in flight at a crash still counts", async () => {
  const ws = workspace();
  const model = await ws.model({ root: (request) => (request.attempt === 0 ? { hang: true } : "ok") });
  const { child, done } = under(ws, 5);
  await until(() => model.requests.length, "the request");
  child.kill("SIGKILL");
  await done;
  const { total_cost_usd } = JSON.parse((await ws.covey("-p", "--continue", "--output-format", "json")).stdout);
  expect(total_cost_usd).toBeGreaterThanOrEqual(spentAt(model));
});

test("a profile's cap ends its run as partial, covers its children, and spares the tree", async () => {
  const ws = workspace({
    "~/.covey/settings.json": { subagents: { maxDepth: 2 } },
    ".covey/agents/c.md": profile("capped", "maxBudgetUsd: 0.3"),
  });
  const run = await ws.run(
    {
      root: [delegate("a", { subagent_type: "capped" }), "ok"],
      a: (r) => (r.step ? spendthrift(r) : delegate("b")),
      b: spendthrift,
    },
    { honourOutputLimit: true },
  );
  expect(run.resultsOf("root")[0].text).toMatch(/partial.*maxBudgetUsd/s);
  expect(spentAt({ requests: [...run.of("a"), ...run.of("b")] })).toBeLessThanOrEqual(0.3);
});

test("an unpriced model under a budget is refused until it has a price", async () => {
  const ws = workspace();
  const model = await ws.model({});
  const args = ["--model", "anthropic/some-future-model"];
  expect(await under(ws, 1, ...args).done).toMatchObject({ code: 1, stderr: expect.stringContaining('"prices"') });
  expect(model.requests).toEqual([]);
  ws.write("~/.covey/settings.json", { prices: { "some-future-model": { input: 1, output: 2 } } });
  expect((await under(ws, 1, ...args).done).code).toBe(0);
});
