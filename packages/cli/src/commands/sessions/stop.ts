import { setTimeout as sleep } from "node:timers/promises";
import { type Covey, CoveyError, codeOf, type SessionInfo } from "@covey/contracts";
import { attachToSession } from "@covey/services";
import type { Cli } from "../../cli.js";
import { unreachable } from "./live.js";
import { stopRemoteChildren } from "./remote-children.js";

const PATIENCE_MS = 60_000;
const POLL_MS = 50;

/** Returns once the session's processes have ended and it can be resumed. */
export async function stopSession(
  cli: Cli,
  covey: Covey,
  info: SessionInfo,
  { json }: { json?: boolean },
): Promise<void> {
  const { id, live } = info;
  const isLive = async (): Promise<boolean> => (await covey.ports.store.find(id))?.live === true;
  const client = live
    ? await attachToSession(covey.configuration.paths.coveyHome, id, { agents: "running" })
    : undefined;
  if (live && !client && (await isLive())) throw unreachable(id);
  await client?.request("close", {}).catch((error) => (codeOf(error) === "closed" ? null : Promise.reject(error)));
  client?.leave();
  for (const end = Date.now() + PATIENCE_MS; await isLive(); await sleep(POLL_MS))
    if (Date.now() > end)
      throw new CoveyError(`Session ${id} is still closing. Stop it again to end its process at once.`);
  const stopped = (await stopRemoteChildren(cli, covey, info)) || live;
  if (json) cli.printJson({ session_id: id, stopped });
  else cli.print(stopped ? `Stopped. To carry on: ${cli.name} --resume ${id}` : `Session ${id} is not running.`);
}
