export const INSTRUCTIONS =
  "Covey runs sub-agents, each with its own context and tools, in this project's folder. " +
  "Agent hands one a task and returns its answer. SendMessage steers a running agent or continues one that has ended. " +
  "TaskOutput fetches the result of background work, and TaskStop ends it.";

/** Covey's tools promise a notification, which MCP has no way to put before the client's model. */
export const NO_NOTIFICATION =
  "Over MCP no notification reaches you when background work ends: call TaskOutput with the agent's id for its result.";
