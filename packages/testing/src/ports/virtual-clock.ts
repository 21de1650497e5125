import { setImmediate as nextTick } from "node:timers/promises";
import type { Clock } from "@covey/contracts";
import { seededRandom } from "./random.js";

const START = Date.UTC(2030, 0, 1);

export interface VirtualClockOptions {
  /** Decides what `random` gives. */
  seed?: number;
  /**
   * A wait no longer than this is skipped as soon as nothing else is happening; 10 seconds if absent, which covers
   * back-offs and spares time limits. With a negative number, time moves only by `advance` and `step`.
   */
  skipWaitsUpToMs?: number;
}

export interface VirtualClock extends Clock {
  /** Moves time on, firing each timer that falls due and letting what it started run. */
  advance(ms: number): Promise<void>;
  /** Lets pending work run, then jumps to the next timer and fires it. False if there was none. */
  step(): Promise<boolean>;
}

interface Timer {
  at: number;
  callback(): void;
}

/** A clock whose time and chance belong to the test. Timers fire in order of time, then of creation. */
export function virtualClock({ seed = 1, skipWaitsUpToMs = 10_000 }: VirtualClockOptions = {}): VirtualClock {
  const timers: Timer[] = [];
  let now = START;
  let skipping = false;

  async function fireNext(deadline: () => number): Promise<boolean> {
    await nextTick();
    const [timer] = timers;
    if (!timer || timer.at > deadline()) return false;
    timers.shift();
    now = timer.at;
    timer.callback();
    return true;
  }

  async function skipShortWaits(): Promise<void> {
    if (skipping || skipWaitsUpToMs < 0) return;
    skipping = true;
    const deadline = (): number => now + skipWaitsUpToMs;
    try {
      do await fireNext(deadline);
      while (timers[0] && timers[0].at <= deadline());
    } finally {
      skipping = false;
    }
  }

  return {
    now: () => now,
    random: seededRandom(seed),
    after(ms, callback) {
      const timer = { at: now + Math.max(0, Math.ceil(ms)), callback };
      timers.splice(timers.findLastIndex(({ at }) => at <= timer.at) + 1, 0, timer);
      void skipShortWaits();
      return () => {
        const index = timers.indexOf(timer);
        if (index >= 0) timers.splice(index, 1);
      };
    },
    async advance(ms) {
      const end = now + ms;
      while (await fireNext(() => end));
      now = Math.max(now, end);
      void skipShortWaits();
    },
    step: () => fireNext(() => Infinity),
  };
}
