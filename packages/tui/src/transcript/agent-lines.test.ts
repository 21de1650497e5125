import { type AgentSummary, NO_USAGE } from "@covey/contracts";
import { expect, it } from "vitest";
import { agentFigures } from "./agent-lines.js";

const agent = (id: string, parentId: string, output: number, type = "Explore") =>
  ({ id, parentId, type, elapsedMs: 2000, usage: { ...NO_USAGE, output }, costUsd: output / 1000 }) as AgentSummary;

it("gives a workflow the tokens and cost of all below it, and any other agent its own", () => {
  const [run, child] = [agent("run", "root", 0, "workflow"), agent("a", "run", 1000)];
  const tree = { agents: [run, child, agent("other", "root", 5000), agent("b", "a", 500)] };
  expect(agentFigures(run, tree, " tokens")).toEqual(["2s", "1.5k tokens", "$1.50"]);
  expect(agentFigures(child, tree)).toEqual(["2s", "1.0k", "$1.00"]);
});

it("shows only the time of an agent that has used nothing yet", () => {
  expect(agentFigures(agent("a", "root", 0), { agents: [] })).toEqual(["2s"]);
});
