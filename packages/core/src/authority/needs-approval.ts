import type { Access, ToolInvocation } from "@covey/contracts";

const ASK = { decision: "ask", reason: "the tool asks for it" } as const;

/** A hook's advice, joined with the tool's own word on this call. Either may ask, and neither lifts the other's asking. */
export async function adviceFor(
  invocation: Pick<ToolInvocation, "tool" | "input" | "advice" | "agent" | "callId" | "host" | "context">,
  accesses: readonly Access[],
): Promise<ToolInvocation["advice"]> {
  const { tool, input, advice, agent, callId } = invocation;
  if (tool.needsApproval === undefined || advice?.decision === "ask") return advice;
  // A question that was put before a restart stands, whatever the tool would say now.
  const wasAsked = [...agent.state.approvals.values()].some(
    ({ request: { callId: asker, subject } }) =>
      asker === callId && subject.kind === "permission" && subject.reason.endsWith(ASK.reason),
  );
  if (wasAsked) return ASK;
  const needs =
    typeof tool.needsApproval === "function" ? await tool.needsApproval(input, invocation) : tool.needsApproval;
  if (needs) return ASK;
  // What it declares that it touches is for the user's rules and mode to approve.
  return accesses.length === 0 ? { decision: "allow" } : advice;
}
