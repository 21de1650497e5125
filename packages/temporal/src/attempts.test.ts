import { expect, test } from "vitest";
import { Attempts } from "./attempts.js";

test("a run is given up after 50 lost workers, however often it was handed over", () => {
  const areLost = (attempt: number, heartbeatDetails?: object) => new Attempts({ attempt, heartbeatDetails }).areLost;
  expect([areLost(50), areLost(51)]).toEqual([false, true]);
  expect([152, 153].map((attempt) => areLost(attempt, { handovers: 100, faults: 2 }))).toEqual([false, true]);
});
