import { Console } from "node:console";
import type { Covey, Session, SessionEvent } from "@covey/contracts";
import { type Cli, EXIT } from "../../cli.js";
import type { RunFlags } from "../../flags.js";
import { assertHasModel } from "../../session-options.js";
import { onTermination } from "../../signals.js";

/** `covey mcp serve`. */
export async function serve(cli: Cli, flags: RunFlags): Promise<void> {
  // Standard output belongs to the protocol, whatever a plugin logs.
  globalThis.console = new Console(process.stderr);
  cli.host.purpose = "server";
  await cli.withCovey(flags, async (covey) => {
    cli.warnOfConfiguration(covey);
    assertHasModel(covey, flags, cli);
    if (process.stdin.isTTY) cli.warn("Waiting for an MCP client on standard input. Ctrl-D ends it.");
    const session = await serveClient(cli, covey, flags);
    // Clients start their servers every time, and an empty session would be the one that --continue finds.
    if (session?.agents().length === 1) await covey.ports.store.remove(session.id);
  });
}

/** Gives the closed session, if the client needed one. */
async function serveClient(cli: Cli, covey: Covey, { model, permissionMode }: RunFlags): Promise<Session | undefined> {
  const { serveMcp } = await import("@covey/mcp");
  const end = new AbortController();
  const restoreSignals = onTermination((signal) => {
    if (signal === "SIGINT") cli.exitCode = EXIT.interrupted;
    end.abort();
  });
  const onEvent = (event: SessionEvent): void => {
    cli.warnOfEvent(event);
    if (event.type !== "fatal") return;
    cli.warn(`${cli.name}: ${event.message}`);
    cli.exitCode = EXIT.failure;
    end.abort();
  };

  let session: Session | undefined;
  await serveMcp({
    input: process.stdin,
    output: process.stdout,
    signal: end.signal,
    async openSession(options) {
      session = await covey.openSession({ ...options, model, permissionMode, onEvent });
      return session;
    },
  }).finally(restoreSignals);
  return session;
}
