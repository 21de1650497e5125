import type { Outcome } from "@covey/contracts";
import { standingOf, type Tone } from "@covey/services";

/** An item that completed has no tick if its verdict is not a pass. */
export function batchRemark({
  item,
  status,
  text,
}: { item: string } & Pick<Outcome, "status" | "text">): [string, Tone] {
  const standing = standingOf({ status, outcome: { status, text } });
  const tone = standing === "completed" ? "success" : standing === "failed" ? "error" : "warning";
  return [`${item}: ${status === "stopped" ? "stopped" : text.trim()}`, tone];
}
