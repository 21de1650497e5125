import assert from "node:assert/strict";
import type { Clock } from "@covey/contracts";
import { type Check, type Checks, type Open, suite } from "./check.js";

function wait(clock: Clock, ms: number): Promise<void> {
  return new Promise((resolve) => clock.after(ms, resolve));
}

const checks: Checks<Clock> = {
  async "moves on while a timer waits"(clock) {
    const start = clock.now();
    await wait(clock, 30);
    // A system's timers and its clock may round differently.
    assert.ok(clock.now() - start >= 25, `only ${clock.now() - start} ms passed`);
  },
  async "fires timers of one length in order of creation"(clock) {
    const fired: number[] = [];
    for (const number of [1, 2, 3]) clock.after(5, () => fired.push(number));
    await wait(clock, 5);
    assert.deepEqual(fired, [1, 2, 3]);
  },
  async "fires a timer of 0 only when the present tick's work is done"(clock) {
    let fired = false;
    const done = wait(clock, 0).then(() => {
      fired = true;
    });
    for (let link = 0; link < 100; link++) await undefined;
    assert.equal(fired, false);
    await done;
  },
  async "does not fire a timer that was cancelled, and no other is affected"(clock) {
    const fired: string[] = [];
    for (const ms of [0, 5]) {
      const cancel = clock.after(ms, () => fired.push("cancelled"));
      const kept = wait(clock, ms);
      cancel();
      cancel();
      await kept;
    }
    assert.deepEqual(fired, []);
  },
  async "does not fire a wait of months at once"(clock) {
    let fired = false;
    const cancel = clock.after(2 ** 33, () => {
      fired = true;
    });
    await wait(clock, 20);
    cancel();
    assert.equal(fired, false);
  },
  async "gives varied numbers in [0, 1)"(clock) {
    const numbers = Array.from({ length: 1000 }, () => clock.random());
    assert.ok(numbers.every((number) => number >= 0 && number < 1));
    assert.ok(new Set(numbers).size > 900);
  },
};

export function clockConformance(open: Open<Clock>): Check[] {
  return suite(checks, open);
}
