import { getEventListeners } from "node:events";
import type { Clock } from "@covey/contracts";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { pause, unlessIgnored, within } from "./time.js";

const never = new Promise<never>(() => {});
const clock: Clock = {
  now: Date.now,
  random: Math.random,
  after(ms, callback) {
    const timer = setTimeout(callback, ms);
    return () => clearTimeout(timer);
  },
};

/** How a promise stands after `ms`. */
async function after(ms: number, promise: Promise<unknown>): Promise<unknown> {
  let state: unknown = "pending";
  promise.then(
    (value) => (state = { value }),
    (error) => (state = { error }),
  );
  await vi.advanceTimersByTimeAsync(ms);
  return state;
}

let controller: AbortController;
beforeEach(() => {
  vi.useFakeTimers();
  controller = new AbortController();
});
// A timer that is left would keep a process alive, and a listener would leak in a long session.
afterEach(() => {
  expect([vi.getTimerCount(), getEventListeners(controller.signal, "abort")]).toEqual([0, []]);
  vi.useRealTimers();
});

test("a pause ends at its time, at its event, or at an abort", async () => {
  const timed = pause(clock, 100, controller.signal);
  expect([await after(99, timed), await after(1, timed)]).toEqual(["pending", { value: undefined }]);
  expect(await after(0, pause(clock, 100, controller.signal, Promise.resolve()))).toEqual({ value: undefined });
  const aborted = pause(clock, 100, controller.signal);
  controller.abort("why");
  expect(await after(0, aborted)).toEqual({ error: "why" });
});

test("within gives what comes in time, and names what is late", async () => {
  expect(await after(0, within(clock, 100, Promise.resolve(7), "late"))).toEqual({ value: 7 });
  expect(await after(100, within(clock, 100, never, "late"))).toMatchObject({ error: { message: "late" } });
});

test("work that ignores its signal is given up only when the grace after the abort has passed", async () => {
  const work = unlessIgnored(clock, controller.signal, 100, never);
  expect(await after(10_000, work)).toBe("pending");
  controller.abort("why");
  expect([await after(99, work), await after(1, work)]).toEqual(["pending", { error: "why" }]);
});

test("work that ends within the grace gives its own result", async () => {
  const work = unlessIgnored(clock, controller.signal, 100, new Promise((resolve) => setTimeout(resolve, 50, "done")));
  controller.abort("why");
  expect(await after(50, work)).toEqual({ value: "done" });
});
