import { delegate } from "@covey/testing";
import { expect, test } from "vitest";
import { profile, project } from "./app.js";

const CAPPED = { "~/.covey/agents/capped.md": profile("capped", "maxBudgetUsd: 1") };
const without = ["covey:budget"];

test("without the budget plugin, a child whose profile has a cap is refused", async () => {
  const root = [delegate("a", { subagent_type: "capped" }), delegate("b"), "ok"];
  const run = await project(CAPPED).run({ root, b: ["done"] }, { without });
  expect(run.resultsOf("root", 0)[0]?.text).toMatch(/without covey:budget.*the agent capped/);
  expect(run.children.map(({ type }) => type)).toEqual(["general-purpose"]);
});

test("nor does an agent that was stored with a cap go on without it", async () => {
  const app = project(CAPPED);
  const model = await app.run({ root: ["ok", "again"] }, { session: { agent: "capped" } });
  const sent = app.open({ resume: true, without }).then(({ session }) => session.send("more"));
  expect(await sent.then(({ cause }) => cause?.message, String)).toContain("without covey:budget");
  expect(model.requests).toHaveLength(1);
});
