// A holder may wait on checks or on the network, so a lock's age alone says nothing.
import { randomUUID } from "node:crypto";
import { mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { utimes } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isOfEndedProcess, machineName } from "./temporary.js";

const RENEW_MS = 5000;
/** For a holder on another machine, or one whose process id has been given to another program. */
const ABANDONED_AFTER_MS = 120_000;

/**
 * Each taker adds a file of its own to `folder`, and holds the lock if it then sees no other live one. So no taker ever
 * has to remove a file that another may just have made.
 */
export async function withLock<T>(folder: string, signal: AbortSignal | undefined, use: () => Promise<T>): Promise<T> {
  const name = `${machineName()}-${process.pid}-${randomUUID()}`;
  const own = join(folder, name);
  mkdirSync(folder, { recursive: true });
  let [triedAt, wokeAt] = [Date.now(), 0];
  for (;;) {
    signal?.throwIfAborted();
    // If the machine has slept, so has the holder, who needs time to renew.
    if (Date.now() - triedAt > RENEW_MS) wokeAt = Date.now();
    triedAt = Date.now();
    writeFileSync(own, "");
    if (readdirSync(folder).every((other) => other === name || clearIfAbandoned(folder, other, wokeAt))) break;
    rmSync(own, { force: true });
    await sleep(20 + Math.random() * 80);
  }
  const renewal = setInterval(() => utimes(own, new Date(), new Date()).catch(() => {}), RENEW_MS).unref();
  try {
    return await use();
  } finally {
    clearInterval(renewal);
    rmSync(own, { force: true });
  }
}

function clearIfAbandoned(folder: string, name: string, wokeAt: number): boolean {
  const renewedAt = statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs;
  if (renewedAt === undefined) return true;
  const isFresh = Date.now() - Math.max(renewedAt, wokeAt) < ABANDONED_AFTER_MS;
  if (isFresh && !isOfEndedProcess(name, `${machineName()}-`)) return false;
  rmSync(join(folder, name), { force: true });
  return true;
}
