import { plural } from "@covey/internal";
import type { Farewell, TerminalUi } from "@covey/tui";
import type { Cli } from "../cli.js";
import { howToReach } from "../hosting/detach.js";
import { goOnDetached } from "../hosting/terminal.js";

type Options = Parameters<TerminalUi["chat"]>[0];

/** Runs the conversation. If the person detaches, this lasts until the work is done, and there is no farewell. */
export async function chat(cli: Cli, ui: TerminalUi, options: Options): Promise<Farewell | undefined> {
  const farewell = await ui.chat({ ...options, canDetach: cli.host.role === "terminal" });
  const { sessionId, detached } = farewell;
  if (!detached) return (await options.covey.ports.store.find(sessionId)) && farewell;
  ui.close();
  await goOnDetached(cli, detached.client);
  return undefined;
}

export function sayFarewell(cli: Cli, { sessionId, unfinished, goesOn }: Farewell): void {
  if (!goesOn && unfinished > 0) cli.warn(`${plural(unfinished, "agent")} paused.`);
  cli.warn(goesOn ? howToReach(cli, sessionId) : `To carry on: ${cli.name} --resume ${sessionId}`);
}
