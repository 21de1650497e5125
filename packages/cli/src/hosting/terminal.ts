// A process cannot make its shell stop waiting for it. So the UI runs in a second process, and the first leaves when
// that one detaches.
import { closeSync, openSync } from "node:fs";
import { constants } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import type { SessionClient } from "@covey/contracts";
import { unfinishedAgents } from "@covey/services";
import { type Cli, EXIT } from "../cli.js";
import { onTermination } from "../signals.js";
import { howToReach } from "./detach.js";
import { type Report, startAgain } from "./roles.js";

const FORWARDED = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
const FLUSH_MS = 1000;

/** Says whether the UI has run, in a second process. If not, it is for this one to run. */
export async function relaunched(cli: Cli): Promise<boolean> {
  const { host } = cli;
  host.purpose = "terminal";
  // If the first process was killed, the shell has the terminal again.
  if (host.role === "terminal") process.on("disconnect", () => host.isDetached || process.exit(EXIT.interrupted));
  if (host.role || !host.canRelaunch) return false;
  const child = await startAgain("terminal", { stdio: [0, 1, 2, "ipc"] });
  for (const signal of FORWARDED) process.on(signal, () => child.kill(signal));
  cli.exitCode = await new Promise<number>((resolve, reject) => {
    // A plugin's library may send messages of its own.
    child
      .on("error", reject)
      .on("message", (report: Report | null) => report?.type === "detached" && resolve(EXIT.success));
    child.on("exit", (code, signal) => resolve(code ?? 128 + constants.signals[signal ?? "SIGKILL"]));
  });
  return true;
}

/** Gives the terminal back, and keeps the session open until its work is done and nobody is attached. */
export async function goOnDetached(cli: Cli, client: SessionClient): Promise<void> {
  const stop = new AbortController();
  // The terminal may close at any time from now on, and that no longer concerns this process.
  process.on("SIGHUP", () => {});
  const restoreSignals = onTermination(() => stop.abort(), ["SIGINT", "SIGTERM"]);
  const isWorking = (): boolean => {
    const { agents, jobs, pause } = client.state;
    if (pause && !pause.waiting) return false;
    return client.isBusy || jobs.length > 0 || unfinishedAgents(agents).length > 0;
  };
  cli.host.markDetached();
  const { id } = client.state;
  if (isWorking() || cli.host.isAttended) cli.warn(howToReach(cli, id));
  else if (client.state.agents[0]?.outcome) cli.warn(`Nothing was running. To carry on: ${cli.name} --resume ${id}`);
  await releaseTerminal();
  cli.host.tell({ type: "detached" });
  await cli.host.linger(isWorking, stop.signal);
  await client.request("close", {});
  restoreSignals();
}

/** At its exit Node would put back the terminal's modes, under whatever program has it by then. */
async function releaseTerminal(): Promise<void> {
  const outputs = [process.stdout, process.stderr];
  const flushed = Promise.all(outputs.map((stream) => new Promise((done) => stream.write("", done))));
  await Promise.race([flushed, sleep(FLUSH_MS)]);
  for (const stream of outputs) {
    stream.write = (...args: unknown[]): boolean => {
      const done = args.at(-1);
      if (typeof done === "function") done();
      return true;
    };
  }
  process.stdin.on("error", () => {}).destroy();
  for (const descriptor of [0, 1, 2]) {
    closeSync(descriptor);
    // The lowest free number is the one just closed.
    openSync("/dev/null", "r+");
  }
}
