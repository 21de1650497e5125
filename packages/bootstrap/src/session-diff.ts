import type { Covey, SessionDiff, UndoOptions } from "@covey/contracts";
import { storedDiff } from "@covey/workspace";

/** What a stored session's agents have changed. It is not opened, so another process may be using it. */
export function sessionDiff(
  { configuration, ports }: Pick<Covey, "configuration" | "ports">,
  sessionId: string,
  { agent }: Pick<UndoOptions, "agent"> = {},
): Promise<SessionDiff> {
  return storedDiff({ sessionId, configuration, store: ports.store }, agent);
}
