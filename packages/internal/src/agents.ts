import { type Agent, type AgentDraft, type AgentSpec, type Diagnostic, type Host, totalTokens } from "@covey/contracts";

export function isCoordinator({ extras }: Pick<AgentSpec, "extras">): boolean {
  return extras.coordinator === true;
}

/** Whether its driver only starts other agents, as a workflow's does. */
export function onlyDelegates({ extras }: Pick<AgentSpec, "extras">): boolean {
  return extras.onlyDelegates === true;
}

/** The depth that `subagents.maxDepth` limits. An agent that only delegates stands at its parent's. */
export function delegationDepth(subject: Agent | Pick<AgentDraft, "depth" | "request">): number {
  let depth = subject.depth;
  const first = "state" in subject ? subject : subject.request?.parent;
  for (let each = first; each; each = each.parent) if (onlyDelegates(each.state.spec)) depth--;
  return depth;
}

/** Whether no approval lets its commands out of their sandbox. */
export function staysInSandbox({ ceiling }: Pick<AgentSpec, "ceiling">): boolean {
  return ceiling.readOnly || ceiling.sandboxed || ceiling.confinedTo !== undefined || ceiling.writes !== undefined;
}

/** Tells the person of something that did not stop the work. `path` names the file or thing at fault. */
export function diagnose(
  host: Pick<Host, "emit">,
  severity: Diagnostic["severity"],
  path: string,
  message: string,
): void {
  host.emit({ type: "diagnostic", diagnostic: { path, severity, message } });
}

/** How a fork's own task begins, by which compaction knows it among the tasks that the fork inherited. */
export const FORK_OPENING = "You are now a fork:";

/** With all below it. A driver's own steps cost nothing, whatever its model's price. */
export function spendingOf({ state, children }: Agent): { costUsd: number | null; tokens: number; output: number } {
  const sum = { costUsd: state.costUsd, tokens: totalTokens(state.usage), output: state.usage.output };
  for (const child of children) {
    const { costUsd, tokens, output } = spendingOf(child);
    sum.costUsd = costUsd === null || sum.costUsd === null ? null : sum.costUsd + costUsd;
    sum.tokens += tokens;
    sum.output += output;
  }
  return sum;
}
