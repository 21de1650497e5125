import { attempts, call, delegate, together } from "@covey/testing";
import { expect, test } from "vitest";
import { open, range, read, until } from "./harness.js";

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

test("calls that sleep in the queue of a rate limit outlast the network's return", async () => {
  let failuresLeft = 8;
  const child = ({ step, attempt, agent }) => {
    if (step === 0) return read();
    if (attempt === 0) return { status: 429, delayMs: 100, headers: { "retry-after": agent === "c0" ? "600" : "1" } };
    return failuresLeft-- > 0 ? { status: 502 } : "done";
  };
  const { run, session, ports, events } = await open({ script: { root: [fanOut(2), "ok"], "*": child } });
  const running = run();
  await until(() => events.filter(({ type }) => type === "retry").length === 2, "the refusals");
  await ports.clock.advance(MINUTE);
  // The time of day jumps, and timers do not.
  const { now } = ports.clock;
  ports.clock.now = () => now() + 480 * MINUTE;
  await ports.clock.advance(15 * MINUTE);
  await running;
  expect(session.agents().map(({ status }) => status)).toEqual(["completed", "completed", "completed"]);
});
