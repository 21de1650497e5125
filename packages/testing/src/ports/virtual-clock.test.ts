import { expect, test } from "vitest";
import { virtualClock } from "./virtual-clock.js";

test("skips short waits by itself, and leaves long ones to the test", async () => {
  const clock = virtualClock();
  const start = clock.now();
  const fired: number[] = [];
  clock.after(600_000, () => fired.push(clock.now() - start));
  await new Promise<void>((resolve) => clock.after(8000, resolve));
  await clock.advance(1000);
  expect([clock.now() - start, fired]).toEqual([9000, []]);
  await clock.advance(700_000);
  expect(fired).toEqual([600_000]);
});

test("steps through timers in order of time, those made on the way included", async () => {
  const clock = virtualClock({ skipWaitsUpToMs: -1 });
  const fired: string[] = [];
  clock.after(30, () => fired.push("last"));
  clock.after(10, () => queueMicrotask(() => clock.after(5, () => fired.push("made on the way"))));
  while (await clock.step());
  expect(fired).toEqual(["made on the way", "last"]);
});

test("takes its chance from the seed", () => {
  const [one, same, other] = [1, 1, 2].map((seed) => virtualClock({ seed }).random());
  expect(one).toBe(same);
  expect(one).not.toBe(other);
});
