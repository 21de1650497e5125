// Which stored session a front end takes up, and what is left to do in it.
import { type AgentStatus, type AgentSummary, type Covey, CoveyError, type SessionInfo } from "@covey/contracts";
import { findSession } from "./sessions.js";

/** The session that `resume` names, or with `continue` the latest that was begun in this folder. With neither, none. */
export async function sessionToResume(
  { ports: { store }, configuration }: Pick<Covey, "ports" | "configuration">,
  wanted: { resume?: string; continue?: boolean },
): Promise<SessionInfo | undefined> {
  if (wanted.resume) return findSession(store, wanted.resume);
  if (!wanted.continue) return undefined;
  const { cwd } = configuration.paths;
  const [latest] = await store.list({ cwd, limit: 1 });
  if (!latest) throw new CoveyError(`There is no session to continue in ${cwd}.`);
  return latest;
}

/** The agents whose runs have not ended. They go on when their session is resumed and carried on. */
export function unfinishedAgents(agents: readonly AgentSummary[]): AgentSummary[] {
  return agents.filter(({ status }) => status === "running");
}

/** An agent whose run has not ended is not running unless a process holds its session. */
export function storedStatus({ status }: AgentSummary, { live }: SessionInfo): AgentStatus | "unfinished" {
  return status === "running" && !live ? "unfinished" : status;
}
