import { expect, test } from "vitest";
import { costOf, until, wordy, workspace } from "./harness.js";

const under = (ws, dollars, ...more) => ws.start(ws.headless({ args: ["--max-budget-usd", String(dollars), ...more] }));

test("a spent budget is exit code 1 with its own subtype, and --continue gets none of it again", async () => {
  const ws = workspace();
  const model = await ws.model({ root: wordy(100, 3000) }, { honourOutputLimit: true });
  const { code, stdout } = await under(ws, 0.3).done;
  expect([code, JSON.parse(stdout).subtype]).toEqual([1, "error_max_budget_usd"]);
  expect(JSON.parse(stdout).total_cost_usd).toBeCloseTo(costOf(model.requests), 6);
  await ws.covey("-p", "spend more", "--continue");
  expect(costOf(model.requests)).toBeLessThanOrEqual(0.3);
});

test("a call that was in flight at a crash still counts", async () => {
  const ws = workspace();
  const model = await ws.model({ root: (request) => (request.attempt === 0 ? { hang: true } : "ok") });
  const { child, done } = under(ws, 5);
  await until(() => model.requests.length, "the request");
  child.kill("SIGKILL");
  await done;
  const { total_cost_usd } = JSON.parse((await ws.covey("-p", "--continue", "--output-format", "json")).stdout);
  expect(total_cost_usd).toBeGreaterThanOrEqual(costOf(model.requests));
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
