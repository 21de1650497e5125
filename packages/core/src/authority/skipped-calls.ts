// A person who says what to do instead has turned down the plan, and not just the one call that they were asked about.
import { defineNote, type ToolInvocation } from "@covey/contracts";
import { z } from "zod";

type Call = Pick<ToolInvocation, "agent" | "host" | "callId" | "key">;

/** The call that was last turned down in that way. */
export const DECLINED = defineNote("authority.declined", z.string(), { mirror: true });

export function skipCallsAfter({ agent, callId }: Call): Promise<void> {
  return DECLINED.set(agent, callId);
}

/** Whether the call comes after such a one, in the reply whose calls are open. */
export function isSkipped({ agent, host, callId, key }: Call): boolean {
  const declined = DECLINED.get(agent);
  if (declined === undefined) return false;
  const ids = agent.messages.at(-1)?.parts.flatMap((part) => (part.type === "call" ? part.id : [])) ?? [];
  const isLater = ids.includes(declined) && ids.indexOf(callId) > ids.indexOf(declined);
  // After a crash, a call that had started its child must still collect the result.
  return isLater && !host.tasks.spawned(agent, key);
}
