// Remote children outlive their session's process, so to stop or remove a session must reach them too.
import { type Covey, CoveyError, messageOf, type SessionInfo, type Store } from "@covey/contracts";
import { plural, REMOTE_POOL } from "@covey/internal";
import { readOverview, unfinishedAgents } from "@covey/services";
import type { Cli } from "../../cli.js";
import { openIdle } from "./undo.js";

/** For a session that no process holds. What they have done so far comes back. Says whether it had any. */
export async function stopRemoteChildren(cli: Cli, covey: Covey, info: SessionInfo): Promise<boolean> {
  // A session that cannot be read can still be removed.
  const ids = await unfinishedRemotely(covey.ports.store, info).catch(() => []);
  if (ids.length === 0) return false;
  const session = await openIdle(cli, covey, info.id);
  try {
    // A stop that cannot read the pool gives up the work that is there, which a resume could still collect.
    await session
      .use(REMOTE_POOL)
      ?.assertReadable()
      .catch((cause) => {
        throw new CoveyError(`Its remote children could not be stopped. ${messageOf(cause)}`, { cause });
      });
    await Promise.all(ids.map((id) => session.stop(id)));
    for (const id of ids) for (const text of session.agent(id)?.outcome?.warnings ?? []) cli.warn(`${id}: ${text}`);
  } finally {
    await session.close();
  }
  cli.warn(`Stopped ${plural(ids.length, "remote agent")}. Any changes are in \`${cli.name} worktrees list\`.`);
  return true;
}

async function unfinishedRemotely(store: Store, info: SessionInfo): Promise<string[]> {
  const ids: string[] = [];
  for (const { id } of unfinishedAgents((await readOverview(store, info)).agents)) {
    const [first] = await store.read(info.id, id, 1);
    if (first?.entry.type === "created" && first.entry.spec.extras.remote) ids.push(id);
  }
  return ids;
}
