// A wide fan-out can use up the process's file descriptors. Work then waits for some to be closed.
import { closeSync, openSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { CoveyError, codeOf } from "@covey/contracts";

/** What starting a command takes at its peak, and some to spare for the store and the model's connections. */
const HEADROOM = 24;
/** How long to wait while no command runs, whose end would free some. */
const PATIENCE_MS = 5000;
/** How long to wait for one to end. Those in the background may never. */
const LONGEST_WAIT_MS = 600_000;
const RETRY_MS = 50;

/** The descriptors are the process's, so all its shells share this count. */
let running = 0;
let lastEnd = 0;
let chance: Promise<void> | undefined;

export function isOutOfDescriptors(error: unknown): boolean {
  return /^E[MN]FILE$/.test(codeOf(error) ?? "");
}

/** Throws unless a process can be started now. Node leaks descriptors when it runs out halfway through starting one. */
export function requireDescriptors(): void {
  const opened: number[] = [];
  try {
    while (opened.length < HEADROOM) opened.push(openSync("/dev/null", "r"));
  } catch (error) {
    if (isOutOfDescriptors(error)) throw error;
  } finally {
    for (const descriptor of opened) closeSync(descriptor);
  }
}

/** Counts a command as one whose end is worth waiting for. */
export async function holdingDescriptors<T>(work: Promise<T>): Promise<T> {
  running++;
  return work.finally(() => {
    running--;
    lastEnd = monotonicMs();
  });
}

/** Tries again for as long as descriptors are all that is lacking, and some may yet be freed. */
export async function whenDescriptorsAllow<T>(attempt: () => Promise<T>): Promise<T> {
  const start = monotonicMs();
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (!isOutOfDescriptors(error)) throw error;
      const waited = monotonicMs() - Math.max(start, lastEnd);
      if (waited > (running > 0 ? LONGEST_WAIT_MS : PATIENCE_MS)) throw exhausted(error);
    }
    await nextChance();
  }
}

/** `performance` takes milliseconds to load, and every run starts a command. */
function monotonicMs(): number {
  return process.uptime() * 1000;
}

/** Those who wait wake in order, and together, so that a thousand of them do not each keep a timer. */
function nextChance(): Promise<void> {
  chance ??= sleep(RETRY_MS).then(() => {
    chance = undefined;
  });
  return chance;
}

function exhausted(error: unknown): CoveyError {
  const code = codeOf(error);
  const cause =
    code === "EMFILE"
      ? "Covey has run out of file descriptors (EMFILE). Raise the limit with `ulimit -n` before starting it, or run fewer agents at once."
      : "The machine has run out of file descriptors (ENFILE). Close some programs, or raise fs.file-max.";
  return new CoveyError(cause, { code: "no_descriptors", cause: error });
}
