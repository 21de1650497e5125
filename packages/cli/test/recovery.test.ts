import { fileURLToPath } from "node:url";
import { killRun } from "@covey/testing";
import { expect, test } from "vitest";
import { COVEY } from "./harness.js";

test("a tree that is killed at random moments and resumed loses and repeats nothing, and leaves no process", async () => {
  for (let seed = 1, kills = 0; kills === 0; seed++) {
    const report = await killRun(COVEY, seed);
    expect(report.faults, `seed ${seed}`).toEqual([]);
    kills = report.kills;
  }
}, 300_000);

test("a command that breaks a promise of each feature is caught at each", async () => {
  const { faults } = await killRun(fileURLToPath(new URL("fixtures/sabotaged.mjs", import.meta.url)), 2);
  expect(faults.map((fault) => fault.split(":")[0])).toEqual(
    expect.arrayContaining(["worktree", "budget", "hook", "compaction", "typed result", "rewind"]),
  );
}, 300_000);
