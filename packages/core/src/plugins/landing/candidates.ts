import { CoveyError, type Host, type LandingRow, type Worktree } from "@covey/contracts";
import { readChild } from "@covey/internal";
import type { Call } from "./call.js";

export interface Candidate {
  id: string;
  description?: string;
  worktree: Worktree;
  /** Its work had a check of its own. */
  hasCheck: boolean;
}

/** The children that have a worktree, and a row for each that has none. An id that means nothing is an error. */
export async function findCandidates(
  host: Host,
  { children }: Call,
): Promise<{ candidates: Candidate[]; rows: LandingRow[] }> {
  const kept = new Map((await host.ports.worktrees.kept?.list())?.map((worktree) => [worktree.id, worktree]));
  const candidates: Candidate[] = [];
  const rows: LandingRow[] = [];
  for (const id of children) {
    const [worktree, child] = [kept.get(id), host.agent(id)];
    const stored = worktree && !child ? await readChild(host.ports.store, worktree) : undefined;
    const description = child?.state.spec.description ?? stored?.description;
    const hasCheck = child ? "checks" in child.state.spec.extras : stored?.hasCheck === true;
    const row = { id, description, files: [] };
    if (stored?.status === "running") rows.push({ ...row, state: "working", reason: unfinished(worktree?.sessionId) });
    else if (worktree) candidates.push({ id, description, worktree, hasCheck });
    else if (!child) throw new CoveyError(`There is no child or worktree "${id}".`, { code: "usage" });
    else if (child.active) rows.push({ ...row, state: "working", reason: AT_WORK });
    else if (!child.state.spec.extras.worktree) rows.push({ ...row, state: "landed", reason: IN_PLACE });
    else if (child.state.outcome?.facts?.worktreePath) rows.push({ ...row, state: "ready", reason: REMOVED });
    else rows.push({ ...row, state: "landed", reason: UNCHANGED });
  }
  return { candidates, rows };
}

export const AT_WORK = "It is still at work. Land it when it has ended.";
export const UNCHANGED = "It has no changes to land.";
const IN_PLACE = "It had no worktree, so whatever it changed is in place already.";
const REMOVED = "Its worktree has been removed.";

function unfinished(sessionId: string | undefined): string {
  return `Its child has not ended. Let it finish, or resume the session ${sessionId}.`;
}
