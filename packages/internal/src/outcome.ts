import { type AgentState, codeOf, messageOf, type Outcome } from "@covey/contracts";

/** The outcome of a run that did not complete, with the last thing that the agent said. */
export function unfinished(state: AgentState, status: Outcome["status"], code: string, message: string): Outcome {
  return { status, text: state.lastText, cause: { code, message } };
}

/** The outcome of a run that threw. One that was being stopped is `stopped`, whatever the error. */
export function outcomeOfError(state: AgentState, error: unknown, defaultCode = "error"): Outcome {
  if (state.stopping !== undefined) return unfinished(state, "stopped", "stopped", state.stopping);
  const code = codeOf(error) ?? defaultCode;
  return unfinished(state, code === "max_turns" ? "partial" : "failed", code, messageOf(error));
}

/** Whether a run's signal aborted because the session is closing. That ends no run, so nothing may be cleaned up. */
export function isClosing(signal: AbortSignal): boolean {
  return codeOf(signal.reason) === "closed";
}
