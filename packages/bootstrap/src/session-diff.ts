import { type Covey, CoveyError, type SessionDiff, type UndoOptions } from "@covey/contracts";
import { storedDiff } from "@covey/workspace";

/** What a stored session's agents have changed. Another process may be using it. */
export async function sessionDiff(
  covey: Covey,
  sessionId: string,
  { agent }: Pick<UndoOptions, "agent"> = {},
): Promise<SessionDiff> {
  const { store } = covey.ports;
  const info = await store.find(sessionId);
  if (!info) throw new CoveyError(`There is no session "${sessionId}".`, { code: "session_not_found" });
  return storedDiff({ sessionId, configuration: covey.configuration, store }, agent, async () => {
    if (!info.live) await (await covey.openSession({ resume: sessionId, keep: "none" })).close();
  });
}
