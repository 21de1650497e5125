import { type Covey, CoveyError, messageOf } from "@covey/contracts";
import { findSession, removeSession } from "@covey/services";
import type { Cli } from "../../cli.js";
import { stopRemoteChildren } from "./remote-children.js";

/** Every id is checked first, so that one mistake removes nothing. */
export async function removeSessions(cli: Cli, covey: Covey, ids: readonly string[]): Promise<void> {
  const { ports, configuration } = covey;
  const sessions = await Promise.all(ids.map((id) => findSession(ports.store, id)));
  const live = sessions.find((session) => session.live);
  if (live) {
    throw new CoveyError(`Session ${live.id} is in use, so nothing was removed. Wait for it to end, or stop it.`, {
      code: "session_busy",
    });
  }
  for (const [id, session] of new Map(sessions.map((each) => [each.id, each]))) {
    // Its pool may be gone for good.
    await stopRemoteChildren(cli, covey, session).catch((error) => cli.warn(`warning: ${messageOf(error)}`));
    await removeSession(ports.store, configuration.paths.coveyHome, id);
    cli.print(`Removed session ${id}`);
  }
}
