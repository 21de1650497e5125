import type { Agent } from "@covey/contracts";

/** Sets a note without waiting for it, so that it commits together with the tool's result. */
export function noteWithResult(agent: Agent, name: string, value: unknown): void {
  // If the commit fails, so does the result's, and the runtime reports that.
  agent.note(name, value).catch(() => {});
}
