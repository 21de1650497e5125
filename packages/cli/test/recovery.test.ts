import { killRun } from "@covey/testing";
import { expect, test } from "vitest";
import { COVEY } from "./harness.js";

test("a tree that is killed at random moments and resumed loses and repeats nothing, and leaves no process", async () => {
  let kills = 0;
  for (let seed = 1; seed <= 3 || kills === 0; seed++) {
    const report = await killRun(COVEY, seed);
    expect(report.faults, `seed ${seed}`).toEqual([]);
    kills += report.kills;
  }
}, 300_000);
