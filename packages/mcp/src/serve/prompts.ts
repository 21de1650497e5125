import type { Pause } from "@covey/contracts";

export const INSTRUCTIONS =
  "Covey runs sub-agents, each with its own context and tools, in this project's folder. " +
  "Agent hands one a task and returns its answer. SendMessage steers a running agent or continues one that has ended. " +
  "TaskOutput fetches the result of background work, and TaskStop ends it.";

/** Covey's tools promise a notification, which MCP has no way to put before the client's model. */
export const NO_NOTIFICATION =
  "Over MCP no notification reaches you when background work ends: call TaskOutput with the agent's id for its result.";

/** `waiting`: the session goes on by itself when the limit resets. */
export function pauseNotice({ provider, resetsAt }: Pause, waiting: boolean): string {
  const until = resetsAt === undefined ? "" : ` until ${new Date(resetsAt).toISOString()}`;
  const next = waiting
    ? "Work goes on by itself then."
    : "Nothing is lost. Once the limit has reset, call TaskOutput with an agent's id to go on; do not start it again.";
  return `Paused by a usage limit of ${provider}${until}. ${next}`;
}

export function moreToAsk(agentId: string): string {
  return `The agent is still at work, and has more to ask than one call can carry. Call TaskOutput to go on.\nagentId: ${agentId}`;
}
