import type { Agent, AgentSpec, Diagnostic, Host } from "@covey/contracts";

export function isCoordinator({ extras }: Pick<AgentSpec, "extras">): boolean {
  return extras.coordinator === true;
}

/** Whether the agent's model is offered the tool, so that advice may name it. */
export function hasTool({ state }: Pick<Agent, "state">, name: string): boolean {
  return state.spec.prompt.tools.some((tool) => tool.name === name);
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
