import { CoveyError, type Session } from "@covey/contracts";
import { WORKFLOWS, type WorkflowOptions, type WorkflowResult } from "./service.js";

const NOTHING = { ran: 0, reused: 0, failed: 0, savedUsd: 0, savedTokens: 0 };

/**
 * Runs a workflow to its end, outside the root's conversation. In a session that has run it before, what completed is
 * reused, and what was at work goes on.
 */
export async function runWorkflow(session: Session, options: WorkflowOptions): Promise<WorkflowResult> {
  const workflows = session.use(WORKFLOWS);
  if (!workflows) throw new CoveyError("This Covey has no plugin for workflows.", { code: "usage" });
  const { key, title } = await workflows.start(options);
  // The key finds the run. Waiting in this way reports a usage limit, and gives a new session its title.
  const { agentId, status, value, cause, warnings, facts, receipt, paused } = await session.delegate({
    key,
    prompt: title,
  });
  const counts = workflows.counts(agentId) ?? NOTHING;
  return { runId: agentId, status, result: value ?? null, ...counts, cause, warnings, facts, receipt, paused };
}
