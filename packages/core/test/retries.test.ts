import { attempts, call, delegate, together } from "@covey/testing";
import { expect, test } from "vitest";
import { open, range } from "./harness.js";

const MINUTE = 60_000;
const fanOut = (length) => together(...range(length).map((n) => delegate(`c${n}`)));

/** Runs a script in virtual time. */
async function play(script) {
  const { run, session, ports } = await open({ script, skipWaitsUpToMs: 5 * MINUTE });
  const began = ports.clock.now();
  await run();
  const statuses = new Set(session.agents().flatMap(({ parentId, status }) => (parentId ? [status] : [])));
  return { statuses: [...statuses], elapsedMs: ports.clock.now() - began };
}

test("in an outage, children that take turns at the gate give up in minutes, not one after another", async () => {
  const { statuses, elapsedMs } = await play({ root: [fanOut(32), "ok"], "*": { status: 529 } });
  expect(statuses).toEqual(["failed"]);
  expect(elapsedMs).toBeLessThan(13 * MINUTE);
});

test("a provider that keeps serving some calls fails no child, however long that takes", async () => {
  const refusal = { status: 429, headers: { "retry-after": "60" } };
  const step = attempts(refusal, refusal, call("TaskOutput", { task_id: "none" }));
  const { statuses, elapsedMs } = await play({ root: [fanOut(8), "ok"], "*": [step, step, step, "done"] });
  expect(statuses).toEqual(["completed"]);
  expect(elapsedMs).toBeGreaterThan(13 * MINUTE);
});
