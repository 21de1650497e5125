// Which stored session a front end takes up, and what is left to do in it.
import {
  type AgentStatus,
  type AgentSummary,
  type Covey,
  CoveyError,
  type SessionInfo,
  type Store,
} from "@covey/contracts";
import { logPages } from "@covey/internal";
import { isBatchId } from "../batch/batch-session.js";
import { findSession } from "./sessions.js";

/** The session that `resume` names, or with `continue` the latest conversation that was begun in this folder. With neither, none. */
export async function sessionToResume(
  { ports: { store }, configuration }: Pick<Covey, "ports" | "configuration">,
  wanted: { resume?: string; continue?: boolean },
): Promise<SessionInfo | undefined> {
  if (wanted.resume) return findSession(store, wanted.resume);
  if (!wanted.continue) return undefined;
  const { cwd } = configuration.paths;
  const sessions = await store.list({ cwd });
  for (const session of sessions) if (await wasPrompted(store, session.id)) return session;
  const other = sessions.find(({ id }) => !isBatchId(id));
  if (other) return other;
  const batches = sessions.length > 0 ? " A batch goes on when its command is run again." : "";
  throw new CoveyError(`There is no session to continue in ${cwd}.${batches}`);
}

/** The root of a batch only starts children, and has no conversation. */
async function wasPrompted(store: Store, sessionId: string): Promise<boolean> {
  const [rootId] = await store.agentIds(sessionId);
  if (rootId === undefined) return false;
  for await (const page of logPages(store, sessionId, rootId))
    if (page.some(({ entry }) => entry.type === "mail" && entry.mail.kind === "prompt")) return true;
  return false;
}

/** The agents whose runs have not ended. They go on when their session is resumed and carried on. */
export function unfinishedAgents(agents: readonly AgentSummary[]): AgentSummary[] {
  return agents.filter(({ status }) => status === "running");
}

/** An agent whose run has not ended is not running unless a process holds its session. */
export function storedStatus({ status }: AgentSummary, { live }: SessionInfo): AgentStatus | "unfinished" {
  return status === "running" && !live ? "unfinished" : status;
}
