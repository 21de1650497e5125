import { execFileSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";

const PATIENCE_MS = 20_000;

/** The command lines that hold `tag` and are still running after a grace period. */
export async function survivors(tag: string): Promise<string[]> {
  const end = Date.now() + PATIENCE_MS;
  for (;;) {
    const listing = execFileSync("ps", ["-eww", "-o", "args"], { encoding: "utf8", maxBuffer: 1 << 26 });
    const found = listing.split("\n").filter((line) => line.includes(tag));
    if (found.length === 0 || Date.now() > end) return found;
    await sleep(50);
  }
}
