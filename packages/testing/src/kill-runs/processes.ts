import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

const PATIENCE_MS = 20_000;

/** The command line of each live process. Linux is read from /proc, since a small container has no `ps`. */
export function commandLines(): string[] {
  if (process.platform !== "linux")
    return execFileSync("ps", ["-Aww", "-o", "args="], { encoding: "utf8", maxBuffer: 1 << 26 }).split("\n");
  return readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name))
    .flatMap((pid) => {
      try {
        return readFileSync(`/proc/${pid}/cmdline`, "utf8").replaceAll("\0", " ").trim();
      } catch {
        // It ended after it was listed.
        return [];
      }
    });
}

/** The command lines that hold `tag` and are still running after a grace period. */
export async function survivors(tag: string): Promise<string[]> {
  const end = Date.now() + PATIENCE_MS;
  for (;;) {
    const found = commandLines().filter((line) => line.includes(tag));
    if (found.length === 0 || Date.now() > end) return found;
    await sleep(50);
  }
}
