import { getEventListeners } from "node:events";
import { setImmediate as nextTick } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { abortController, onAbort, unlessAborted, untilAborted } from "./abort.js";

const never = new Promise<never>(() => {});

test.each([
  ["any signal", new AbortController()],
  ["one that many share", abortController()],
])("a callback runs once, at once if %s has aborted, and not after it is cancelled", (_, controller) => {
  const [kept, cancelled, late] = [vi.fn(), vi.fn(), vi.fn()];
  onAbort(controller.signal, kept);
  onAbort(controller.signal, cancelled)();
  controller.abort();
  onAbort(controller.signal, late);
  expect([kept, cancelled, late].map(({ mock }) => mock.calls.length)).toEqual([1, 0, 1]);
});

test("work that ends gives its value or its error, and leaves no listener", async () => {
  const { signal } = new AbortController();
  expect(await unlessAborted(Promise.resolve(7), signal)).toBe(7);
  await expect(unlessAborted(Promise.reject(new Error("own")), signal)).rejects.toThrow("own");
  await nextTick();
  expect(getEventListeners(signal, "abort")).toEqual([]);
});

test("an abort ends the wait with its reason, before or during the work", async () => {
  const controller = new AbortController();
  const waits = [unlessAborted(never, controller.signal), untilAborted(controller.signal)];
  controller.abort("why");
  waits.push(unlessAborted(never, controller.signal), untilAborted(controller.signal));
  expect(await Promise.allSettled(waits)).toEqual(Array(4).fill({ status: "rejected", reason: "why" }));
});

test("work that fails after the abort is not an unhandled rejection", async () => {
  const unhandled = vi.fn();
  process.once("unhandledRejection", unhandled);
  const late = nextTick().then(() => Promise.reject(new Error("late")));
  await expect(unlessAborted(late, AbortSignal.abort("why"))).rejects.toBe("why");
  await nextTick();
  await nextTick();
  process.off("unhandledRejection", unhandled);
  expect(unhandled).not.toHaveBeenCalled();
});

test("a thousand calls may listen to one signal without a warning", () => {
  const warned = vi.spyOn(process, "emitWarning");
  const { signal } = abortController();
  for (let n = 0; n < 1000; n++) onAbort(signal, () => {});
  expect(warned).not.toHaveBeenCalled();
  warned.mockRestore();
});
