import { memoryPorts } from "@covey/testing";
import { expect, test } from "vitest";
import { Journal } from "./journal.js";

test.each([
  [1, 1, [[1], [2]]],
  [100, 3, [[1, 2]]],
  [100, 4, [[1], [2]]],
  [10_000, 10, [[1], [2]]],
])("with %i agents at work, records that come %i ms apart commit as %j", async (working, gapMs, expected) => {
  const { clock } = memoryPorts({ skipWaitsUpToMs: -1 });
  const commits = [];
  const lease = { commit: async (records) => void commits.push(records.map(({ seq }) => seq)) };
  const journal = new Journal(lease, clock, { working: () => working, committed() {}, failed() {} });
  journal.add({ seq: 1 });
  await clock.advance(gapMs);
  journal.add({ seq: 2 });
  await clock.advance(10);
  await journal.durable;
  expect(commits).toEqual(expected);
});
