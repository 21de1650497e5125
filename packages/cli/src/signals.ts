import { EXIT } from "./cli.js";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/**
 * Calls `handle` on the first signal to end. The next one ends the process at once, which loses nothing:
 * the log is durable, and commands die with Covey. Gives the function that undoes this.
 */
export function onTermination(
  handle: (signal: NodeJS.Signals) => void,
  signals: readonly NodeJS.Signals[] = SIGNALS,
): () => void {
  let firstAt: number | undefined;
  const listener = (signal: NodeJS.Signals): void => {
    // npm passes on the Ctrl-C that the terminal has already sent, so an echo is not a second one.
    if (firstAt !== undefined && Date.now() - firstAt > 200) process.exit(EXIT.interrupted);
    if (firstAt !== undefined) return;
    firstAt = Date.now();
    handle(signal);
  };
  for (const signal of signals) process.on(signal, listener);
  return () => {
    for (const signal of signals) process.off(signal, listener);
  };
}
