// The session that a command means when it is given no id.
import { statSync } from "node:fs";
import { join } from "node:path";
import { type Covey, CoveyError, type SessionInfo } from "@covey/contracts";
import { CHECKPOINTS_LOG, checkpointsFolder } from "@covey/internal";

export async function latestHere({ ports, configuration }: Covey): Promise<SessionInfo> {
  const { cwd } = configuration.paths;
  const [latest] = await ports.store.list({ cwd, limit: 1 });
  if (latest) return latest;
  throw new CoveyError(`No session was begun in ${cwd}. Give a session's id.`, { code: "session_not_found" });
}

/** That need not be the latest: a landing is recorded in its child's session, however old. */
export async function lastToChangeFiles(covey: Covey): Promise<SessionInfo> {
  const { cwd, coveyHome } = covey.configuration.paths;
  let last: { session?: SessionInfo; at: number } = { at: 0 };
  for (const session of await covey.ports.store.list({ cwd })) {
    const log = join(checkpointsFolder(coveyHome, session.id), CHECKPOINTS_LOG);
    const at = statSync(log, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (at > last.at) last = { session, at };
  }
  return last.session ?? latestHere(covey);
}
