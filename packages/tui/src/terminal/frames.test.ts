import { expect, it, onTestFinished, vi } from "vitest";
import { FrameScheduler } from "./frames.js";

it("draws once for any number of events, and then holds no timer", () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const draw = vi.fn();
  const frames = new FrameScheduler(draw);
  frames.after(200);
  for (let n = 0; n < 1000; n++) frames.soon();
  vi.advanceTimersByTime(100);
  expect([draw.mock.calls.length, vi.getTimerCount()]).toEqual([1, 0]);
});
