// A break in the loop often shows as a session that never ends. After one such test the rest of this folder's are
// skipped, or each would wait out its time limit in turn. This runs before every test file, and acts on core's.
import { writeSync } from "node:fs";
import { promiseHooks } from "node:v8";
import { afterEach, beforeEach, expect, onTestFinished, vi } from "vitest";

/** Sessions here run in virtual time. The slowest test computes for two seconds, and a busy machine can multiply that. */
const LIMIT_MS = 60_000;
/** The busiest tick of any test makes under a fifth of this. */
const MAX_PROMISES_PER_TICK = 100_000;

/** Kept on the process, since this file is loaded anew for each test file. */
const worker = process as { hasTimedOut?: boolean };

/** A loop that only awaits promises starves the timer behind a test's time limit, so its process must be ended. */
function endIfSpinning(testName: string): () => void {
  let made = 0;
  const tick = setInterval(() => (made = 0));
  const stop = promiseHooks.onInit(() => {
    if (++made < MAX_PROMISES_PER_TICK) return;
    writeSync(2, `An endless loop, in the test: ${testName}\n`);
    process.kill(process.pid, "SIGKILL");
  });
  return () => {
    clearInterval(tick);
    stop();
  };
}

if (expect.getState().testPath?.includes("/core/test/")) {
  vi.setConfig({ testTimeout: LIMIT_MS, hookTimeout: LIMIT_MS });
  beforeEach(({ task, skip }) => {
    skip(worker.hasTimedOut === true, "an earlier session never ended");
    onTestFinished(endIfSpinning(task.name));
  });
  afterEach(({ signal }) => {
    worker.hasTimedOut ||= signal.aborted;
  });
}
