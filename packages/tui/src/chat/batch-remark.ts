import type { Outcome } from "@covey/contracts";
import { oneLine } from "@covey/internal";
import { answerStart, type LiveTranscript, standingOf, verdictOf, wholeAnswer } from "@covey/services";

const ANSWER_LENGTH = 400;

/** An item that completed has no tick if its verdict is not a pass. A long answer is whole once it is expanded. */
export function batchRemark({
  item,
  ...outcome
}: { item: string } & Pick<Outcome, "status" | "text">): Parameters<LiveTranscript["remark"]> {
  const { status, text } = outcome;
  const standing = standingOf({ status, outcome });
  const tone = standing === "completed" ? "success" : standing === "failed" ? "error" : "warning";
  if (status !== "completed") return [`${item}: ${status === "stopped" ? "stopped" : text.trim()}`, tone];
  const start = oneLine(answerStart(outcome), ANSWER_LENGTH);
  const line = [item, verdictOf(outcome)?.toUpperCase(), start].filter(Boolean).join(": ");
  return start.endsWith("…") ? [line, tone, { heading: item, detail: wholeAnswer(outcome) }] : [line, tone];
}
