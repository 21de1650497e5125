import { existsSync } from "node:fs";
import { type Covey, CoveyError, type SessionInfo } from "@covey/contracts";
import { oneLine } from "@covey/internal";
import { attachToSession, findSession } from "@covey/services";
import type { TerminalUi } from "@covey/tui";
import type { Command } from "commander";
import type { Cli } from "../cli.js";
import { relaunched } from "../hosting/terminal.js";
import { chat, sayFarewell } from "../interactive/chat.js";
import { hasTerminal, withUi } from "../interactive/with-ui.js";
import { formatState, liveState, unreachable } from "./sessions/live.js";

const TITLE_LENGTH = 60;

export function define(command: Command, cli: Cli): void {
  command.argument("[id]", "a live session's id, or its start").action((id: string | undefined) => attach(cli, id));
}

async function attach(cli: Cli, id: string | undefined): Promise<void> {
  if (!hasTerminal(cli))
    throw new CoveyError(`The terminal UI needs a terminal. Without one, use ${cli.name} sessions follow.`, {
      code: "usage",
    });
  if (await relaunched(cli)) return;
  const offered = await cli.withCovey({}, (covey) => liveSessions(cli, covey, id));
  const farewell = await withUi(cli, async (ui) => {
    const session = id ? offered[0]?.value : await choose(ui, offered);
    if (!session) return undefined;
    if (existsSync(session.cwd)) cli.cwd = session.cwd;
    return cli.withCovey({}, async (covey) => {
      const attached = await attachToSession(covey.configuration.paths.coveyHome, session.id);
      if (!attached)
        throw (await covey.ports.store.find(session.id))?.live ? unreachable(session.id) : notRunning(cli, session);
      return chat(cli, ui, { covey, name: cli.name, session: {}, attached });
    });
  });
  if (farewell) sayFarewell(cli, farewell);
}

type Offer = { label: string; value: SessionInfo };

async function liveSessions(cli: Cli, covey: Covey, id: string | undefined): Promise<Offer[]> {
  const { store } = covey.ports;
  if (id) {
    const session = await findSession(store, id);
    if (!session.live) throw notRunning(cli, session);
    return [{ label: "", value: session }];
  }
  const live = (await store.list()).filter((session) => session.live);
  if (live.length === 0)
    throw new CoveyError(`No session is running. To open a stored one, use ${cli.name} --resume or --continue.`);
  return Promise.all(
    live.map(async (session) => {
      const parts = [
        formatState(await liveState(covey, session)),
        oneLine(session.title, TITLE_LENGTH) || "(untitled)",
      ];
      return { label: [...parts, session.cwd, session.id.slice(0, 8)].join(" · "), value: session };
    }),
  );
}

function choose(ui: TerminalUi, options: Offer[]): Promise<SessionInfo | undefined> {
  return ui.choose({ title: "Attach to which session?", text: "", options });
}

function notRunning({ name }: Cli, { id }: SessionInfo): CoveyError {
  return new CoveyError(`Session ${id} is not running. To open it: ${name} --resume ${id}`);
}
