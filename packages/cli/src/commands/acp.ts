import { Console } from "node:console";
import { serveAcp } from "@covey/acp";
import type { Command } from "commander";
import { type Cli, configurationWarnings } from "../cli.js";
import { addRunFlags, notBlank, positiveInteger, type SessionFlags } from "../flags.js";
import { onTermination } from "../signals.js";
import { VERSION } from "../version.js";

type Flags = Omit<SessionFlags, "outputFormat"> & { login?: boolean };

export function define(command: Command, cli: Cli): void {
  addRunFlags(command)
    .option("--max-turns <count>", "the root's model calls for one prompt", positiveInteger)
    .option("--agent <name>", "the profile that the root uses", notBlank)
    .option("--coordinator", "the root only delegates")
    .option("--login", "ask for a provider's key and store it; editors run this in a terminal")
    .action((flags: Flags) => (flags.login ? login(cli, flags) : serve(cli, flags)));
}

async function login(cli: Cli, flags: Flags): Promise<void> {
  const commands = await import("./login.js");
  await cli.withCovey(flags, (covey) => commands.login(cli, covey, undefined));
}

async function serve(cli: Cli, flags: Flags): Promise<void> {
  // Standard output belongs to the protocol, whatever a plugin logs.
  globalThis.console = new Console(process.stderr);
  if (process.stdin.isTTY) cli.warn("Waiting for an editor on standard input. Ctrl-D ends it.");
  const { model, permissionMode, agent, maxTurns, coordinator, trust } = flags;
  cli.host.purpose = "server";
  const end = new AbortController();
  const restoreSignals = onTermination(() => end.abort());
  // A write to an editor that has gone must not end the process before its sessions are closed.
  process.stdout.removeAllListeners("error").on("error", () => end.abort());
  await cli
    .withCovey(flags, (covey) =>
      serveAcp(covey, {
        input: process.stdin,
        output: process.stdout,
        signal: end.signal,
        name: cli.name,
        version: VERSION,
        loginArgs: ["--login"],
        session: { model, permissionMode, agent, maxTurns, coordinator },
        trust,
        warnings({ configuration }) {
          const lines = configurationWarnings(configuration, cli.name);
          return lines.length > 0 ? [lines.join("\n")] : [];
        },
      }),
    )
    .finally(restoreSignals);
}
