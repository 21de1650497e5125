import { randomUUID } from "node:crypto";
import { closeSync, mkdirSync, openSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { isatty } from "node:tty";
import { runFiles, runFolder } from "@covey/internal/run-files";
import { type Cli, EXIT } from "../cli.js";
import { onTermination } from "../signals.js";
import { type Report, startAgain } from "./roles.js";

/**
 * `--detach`: runs the same command in a process of its own, and returns once its first step is stored. If it ends
 * before that, as at a wrong flag, this one prints what it printed and ends as it did.
 */
export async function runDetached(cli: Cli, { json }: { json: boolean }): Promise<void> {
  const coveyHome = await cli.withCovey({}, async ({ configuration }) => configuration.paths.coveyHome, {
    discover: false,
  });
  mkdirSync(runFolder(coveyHome), { recursive: true, mode: 0o700 });
  const stem = join(runFolder(coveyHome), randomUUID());
  const [stdout, stderr] = [`${stem}.out`, `${stem}.err`];
  const outputs = [stdout, stderr].map((path) => openSync(path, "a", 0o600));
  const child = await startAgain("detached", { detached: true, stdio: [isatty(0) ? "ignore" : 0, ...outputs, "ipc"] });
  outputs.forEach(closeSync);
  const restoreSignals = onTermination(() => child.kill());

  let sessionId: string | undefined;
  const exitCode = await new Promise<number | undefined>((resolve, reject) => {
    child.on("error", reject).on("close", (code) => resolve(code ?? EXIT.interrupted));
    child.on("message", (report: Report | null) => {
      if (report?.type === "opened") sessionId = report.sessionId;
      else if (report?.type === "detached") resolve(undefined);
    });
  }).finally(restoreSignals);

  process.stderr.write(readFileSync(stderr));
  if (!sessionId || exitCode) {
    process.stdout.write(readFileSync(stdout));
    for (const path of [stdout, stderr]) rmSync(path);
    cli.exitCode = exitCode ?? EXIT.failure;
    return;
  }
  const files = runFiles(coveyHome, sessionId);
  renameSync(stdout, files.stdout);
  renameSync(stderr, files.stderr);
  if (json) cli.printJson({ session_id: sessionId });
  else cli.print(sessionId);
  if (process.stderr.isTTY) cli.warn(howToReach(cli, sessionId));
}

export function howToReach({ name }: Pick<Cli, "name">, sessionId: string): string {
  return `It goes on in the background. To open it: ${name} attach ${sessionId}\nOr: ${name} sessions follow|stop ${sessionId}`;
}
