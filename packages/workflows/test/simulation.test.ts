import { definePlugin } from "@covey/contracts";
import { simulateWorkflow } from "@covey/testing";
import { expect, test } from "vitest";
import { workflowsPlugin } from "../src/index.js";

const seeds = (count: number) => Array.from({ length: count }, (_, index) => index + 1);

test("crashed at any commit, a workflow takes the same path and pays for no step twice", async () => {
  let replays = 0;
  for (const seed of seeds(60)) {
    const { violations, counts } = await simulateWorkflow(seed, [workflowsPlugin()]);
    expect(violations, `seed ${seed}`).toEqual([]);
    replays += counts["workflows that were replayed"] ?? 0;
  }
  expect(replays).toBeGreaterThan(20);
});

test("the simulation notices a journal that is lost", async () => {
  const saboteur = definePlugin({
    name: "saboteur",
    setup: (host) => ({
      start() {
        for (const agent of host.agents())
          for (const name of agent.state.notes.keys())
            if (name.startsWith("workflow.step")) agent.note(name, undefined);
      },
    }),
  });
  let checks: string[] = [];
  for (const seed of seeds(60)) {
    checks = (await simulateWorkflow(seed, [workflowsPlugin(), saboteur])).violations.map(({ check }) => check);
    if (checks.includes("workflows replay")) break;
  }
  expect(checks).toContain("workflows replay");
});
