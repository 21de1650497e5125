import type { StopReason } from "@agentclientprotocol/sdk";
import type { Outcome } from "@covey/contracts";

const BY_CAUSE = new Map<string, StopReason>([
  ["max_turns", "max_turn_requests"],
  ["output_limit", "max_tokens"],
  ["refusal", "refusal"],
]);

/** Nothing for an ending that ACP can show only as an error. */
export function stopReasonOf({ status, cause }: Outcome): StopReason | undefined {
  if (status === "completed") return "end_turn";
  return status === "stopped" ? "cancelled" : BY_CAUSE.get(cause?.code ?? "");
}
