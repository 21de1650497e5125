import { type Covey, CoveyError } from "@covey/contracts";
import { findSession, removeSession } from "@covey/services";
import type { Cli } from "../../cli.js";

/** Every id is checked first, so that one mistake removes nothing. */
export async function removeSessions(cli: Cli, { ports, configuration }: Covey, ids: readonly string[]): Promise<void> {
  const sessions = await Promise.all(ids.map((id) => findSession(ports.store, id)));
  const live = sessions.find((session) => session.live);
  if (live) {
    throw new CoveyError(`Session ${live.id} is in use, so nothing was removed. Wait for it to end, or stop it.`, {
      code: "session_busy",
    });
  }
  for (const id of new Set(sessions.map((session) => session.id))) {
    await removeSession(ports.store, configuration.paths.coveyHome, id);
    cli.print(`Removed session ${id}`);
  }
}
