import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { withLock } from "./lock.js";
import { withScratch } from "./temporary.js";

test("one who waits does not take the lock because the machine has slept", () =>
  withScratch(async (folder) => {
    const order: string[] = [];
    onTestFinished(() => void vi.useRealTimers());
    let waiter: Promise<unknown> | undefined;
    await withLock(folder, undefined, async () => {
      waiter = withLock(folder, undefined, async () => order.push("waiter"));
      vi.setSystemTime(Date.now() + 3_600_000);
      // Long enough for the waiter to try again.
      await sleep(250);
      order.push("holder");
    });
    await waiter;
    expect(order).toEqual(["holder", "waiter"]);
  }));
