import type { ToolInput } from "@covey/contracts";
import type { Reply, ScriptedRequest, Step } from "./script.js";

/** A reply that calls one tool. */
export function call(name: string, input: Record<string, unknown> = {}): Reply {
  return { calls: [{ name, input }] };
}

/** One reply that makes all the calls of several. */
export function together(...replies: Reply[]): Reply {
  return { calls: replies.flatMap((reply) => reply.calls ?? []) };
}

export function bash(command: string, input: Partial<ToolInput<"Bash">> = {}): Reply {
  return call("Bash", { command, ...input });
}

/** An `Agent` call whose prompt carries `marker`, so that the child follows that part of the script. */
export function delegate(marker: string, input: Partial<ToolInput<"Agent">> = {}): Reply {
  return call("Agent", { description: `task ${marker}`, prompt: `[[${marker}]] do the task`, ...input });
}

/** A step that gives each of its replies in turn as the request is retried, and then keeps to the last. */
export function attempts(...replies: (string | Reply)[]): Step {
  return (request: ScriptedRequest) => replies[Math.min(request.attempt, replies.length - 1)];
}

/** The id of the child that a tool result names. */
export function agentIdIn(text: string): string {
  const id = /agentId\W+([\w-]+)/.exec(text)?.[1];
  if (!id) throw new Error(`There is no agentId in: ${text.slice(0, 300)}`);
  return id;
}
