// What a session's own process says of it.
import { type Covey, CoveyError, type SessionInfo } from "@covey/contracts";
import { attachToSession, unfinishedAgents } from "@covey/services";

const PATIENCE_MS = 2000;

/** `live`: a process holds it, and cannot be asked. */
export type LiveState = "needs_you" | "paused" | "working" | "idle" | "live";

export async function liveState({ configuration }: Covey, { id, live }: SessionInfo): Promise<LiveState | null> {
  if (!live) return null;
  const client = await attachToSession(configuration.paths.coveyHome, id, {
    timeoutMs: PATIENCE_MS,
    agents: "running",
  }).catch(() => undefined);
  if (!client) return "live";
  client.leave();
  const { approvals, pause, agents, jobs } = client.state;
  if (approvals.length > 0) return "needs_you";
  return pause ? "paused" : unfinishedAgents(agents).length + jobs.length > 0 ? "working" : "idle";
}

export function formatState(state: LiveState | null): string {
  return state?.replace("_", " ") ?? "";
}

export function unreachable(id: string, advice?: string): CoveyError {
  const holder = "an app, an older Covey, or a process on another machine";
  const cause = `Session ${id} is open in a process that cannot be reached from here: ${holder}.`;
  return new CoveyError(advice ? `${cause} ${advice}` : cause);
}
