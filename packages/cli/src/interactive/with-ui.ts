import { format } from "node:util";
import { formatDiagnostic } from "@covey/internal";
import type { TerminalUi } from "@covey/tui";
import { type Cli, EXIT } from "../cli.js";
import { onTermination } from "../signals.js";

export function hasTerminal({ env }: Pick<Cli, "env">): boolean {
  return process.stdin.isTTY && process.stdout.isTTY && env.TERM !== "dumb";
}

/** Loads the UI and gives it the terminal for as long as `use` takes. */
export async function withUi<T>(cli: Cli, use: (ui: TerminalUi) => Promise<T>): Promise<T> {
  const { TerminalUi } = await import("@covey/tui");
  const ui = new TerminalUi({ stdin: process.stdin, stdout: process.stdout, env: cli.env });
  const restoreConsole = divertConsole((text) => ui.notify(text));
  const restoreSignals = onTermination(() => {
    cli.exitCode = EXIT.interrupted;
    ui.quit();
  }, ["SIGINT", "SIGTERM"]);
  // A terminal that closes may signal more than once, and fails every write.
  const hangUp = (): void => {
    if (!ui.hangUp()) cli.exitCode = EXIT.interrupted;
  };
  process.on("SIGHUP", hangUp);
  for (const stream of [process.stdout, process.stderr]) stream.removeAllListeners("error").on("error", hangUp);
  try {
    return await use(ui);
  } finally {
    ui.close();
    restoreSignals();
    process.off("SIGHUP", hangUp);
    restoreConsole();
    for (const line of ui.closingDiagnostics) cli.warn(formatDiagnostic(line));
  }
}

/** What a plugin logs would otherwise be written across the screen. */
function divertConsole(show: (text: string) => void): () => void {
  const { log, info, warn, error, debug } = console;
  const divert = (...values: unknown[]): void => show(format(...values));
  Object.assign(console, { log: divert, info: divert, warn: divert, error: divert, debug: divert });
  return () => void Object.assign(console, { log, info, warn, error, debug });
}
