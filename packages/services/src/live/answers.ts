import type { AgentSummary, Outcome } from "@covey/contracts";
import { isRecord } from "@covey/internal";

export type Verdict = "pass" | "fail" | "partial";

/** A line of its own, with whatever Markdown a model puts around it. */
const VERDICT_LINE = /^[ \t>#*_`-]*VERDICT[*_`]*:[ \t*_`]*(PASS|FAIL|PARTIAL)(?:ED)?(?![a-z])[*_`.]*[ \t]*(.*)$/gim;
const ENDS = 4000;
const MAX_PARSED = 100_000;
const MAX_DEPTH = 20;

/** The verdict with which a completed answer ends, as a verifier's does. */
export function verdictOf(outcome: Outcome | undefined): Verdict | undefined {
  if (outcome?.status !== "completed") return undefined;
  const lines = [outcome.text.slice(0, ENDS), outcome.text.slice(-ENDS)].flatMap((end) => [
    ...end.matchAll(VERDICT_LINE),
  ]);
  return lines.at(-1)?.[1]?.toLowerCase() as Verdict | undefined;
}

/** How a child has done, for its mark: one that completed may have found that the work fails. */
export function standingOf({ status, outcome }: Pick<AgentSummary, "status" | "outcome">): AgentSummary["status"] {
  const verdict = status === "completed" ? verdictOf(outcome) : undefined;
  return verdict === "fail" ? "failed" : verdict === "partial" ? "partial" : status;
}

/** The start of an answer as one line of plain text, without its verdict. */
export function answerStart({ text }: Outcome): string {
  const object = objectIn(text);
  return (object ? fieldsOf(object).join("; ") : text)
    .slice(0, ENDS)
    .replace(VERDICT_LINE, "$2")
    .replace(/^\s*(```.*|[-|: ]{3,})$/gm, "")
    .replace(/^\s*#+\s+(.*?):?\s*$/gm, "$1:")
    .replace(/\*\*|`/g, "")
    .replace(/\s+/g, " ")
    .trim();
}

/** All of an answer, as Markdown. */
export function wholeAnswer({ text }: Outcome): string {
  const object = objectIn(text);
  if (!object) return text;
  const lines = Object.entries(object).flatMap(([name, value]) =>
    Array.isArray(value) && value.length > 1 && value.every(isRecord)
      ? [`- ${name}:`, ...value.map((each) => `  - ${fieldsOf(each).join("; ")}`)]
      : `- ${name}: ${shown(value)}`,
  );
  return lines.join("\n");
}

/** A workflow, or a child with a schema, answers with a JSON object. Its fields read better as `name: value`. */
function objectIn(text: string): object | undefined {
  try {
    return text.startsWith('{"') && text.length <= MAX_PARSED ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}

function fieldsOf(object: object, depth = 0): string[] {
  return Object.entries(object).map(([name, value]) => `${name}: ${shown(value, depth)}`);
}

function shown(value: unknown, depth = 0): string {
  if (depth > MAX_DEPTH) return "…";
  if (Array.isArray(value)) return value.length > 0 ? value.map((each) => shown(each, depth + 1)).join(", ") : "none";
  return isRecord(value) ? `(${fieldsOf(value, depth + 1).join("; ")})` : String(value);
}
