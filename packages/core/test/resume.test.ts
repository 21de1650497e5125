import { delegate, together } from "@covey/testing";
import { expect, test } from "vitest";
import { count, open, until } from "./harness.js";

/** Leaves the root waiting for one child, with another in the background, and opens the session again. */
async function interrupted() {
  const child = ({ attempt, agent }) => (attempt === 0 ? { hang: true } : `FROM_${agent}`);
  const root = [together(delegate("a"), delegate("b", { run_in_background: true }))];
  const covey = await open({ script: { root, a: child, b: child } });
  covey.run().catch(() => {});
  await until(() => covey.model.requests.length === 3, "both children");
  await covey.restart();
  return covey;
}

test("carrying on finishes every child, and the parent hears of each once", async () => {
  const { session, model } = await interrupted();
  await session.carryOn();
  expect(session.agents().map(({ status }) => status)).toEqual(["completed", "completed", "completed"]);
  expect(["FROM_a", "FROM_b"].map((text) => count(model.heardBy("root"), text))).toEqual([1, 1]);
  expect(model.refused).toEqual([]);
});

test("a new prompt comes after the results that were owed", async () => {
  const { run, model } = await interrupted();
  await run("AND_THIS");
  const heard = model.heardBy("root");
  expect(["FROM_a", "FROM_b", "AND_THIS"].map((text) => count(heard, text))).toEqual([1, 1, 1]);
  expect(heard).toMatch(/FROM_a.*AND_THIS/s);
});
