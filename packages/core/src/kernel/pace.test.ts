import { setImmediate as nextTick } from "node:timers/promises";
import { expect, test } from "vitest";
import { Pace } from "./pace.js";

test("runs start in order and two in a tick, and no timer is left when none waits", async () => {
  const timers = [];
  const pace = new Pace({ after: (_, callback) => timers.push(callback) });
  const started = [];
  const start = async (n) => {
    await pace.start();
    started.push(n);
  };
  const tick = () => {
    for (const callback of timers.splice(0)) callback();
    return nextTick();
  };

  for (const n of [1, 2, 3, 4, 5]) start(n);
  await nextTick();
  expect(started).toEqual([1, 2]);
  await tick();
  start(6);
  await nextTick();
  expect(started).toEqual([1, 2, 3, 4]);
  await tick();
  expect(started).toEqual([1, 2, 3, 4, 5, 6]);
  await tick();
  expect(timers).toEqual([]);
  expect(pace.start()).toBeUndefined();
});
