// What the gate tells a model.
import type { Agent } from "@covey/contracts";
import { adviceFor, FINAL_REFUSAL } from "@covey/internal";
import { INSTEAD } from "./judgement/instead.js";
import type { Ruling } from "./judgement/judge.js";

export function refusedMessage({ reason, instead = "" }: Pick<Ruling, "reason" | "instead">, agent: Agent): string {
  return `Permission denied: ${reason}. ${adviceFor(agent, instead) || FINAL_REFUSAL}`;
}

export function nobodyToAsk({ reason, why = "", suggestions, always }: Ruling): string {
  const remedy =
    suggestions.length > 0 ? ` The user can approve it with the allow rule ${suggestions.join(" and ")}.` : "";
  const isOpaque = !always && why.includes("known only when it runs");
  const next = isOpaque ? INSTEAD.plainly : why.includes("leave the sandbox") ? INSTEAD.inSandbox : FINAL_REFUSAL;
  return `Permission denied: ${reason}, and there is nobody to ask in this run.${remedy} ${next}`;
}

export function declinedMessage(message: string | undefined): string {
  const next = message
    ? `Do not reach the same end another way, unless they ask for it. They said: ${message}`
    : FINAL_REFUSAL;
  return `Permission denied: the user declined this call. ${next}`;
}

export const SKIPPED =
  "This call was not run, since the user declined an earlier call of the same reply. Read what they said first.";

export const NO_SANDBOX_POSSIBLE = "Tell the user so. Meanwhile use Read, Glob and Grep.";

export const INVALID_REWRITE = "A PermissionRequest hook replaced this call's input with one that is not valid.";
export const LATE_REWRITE = "A PermissionRequest hook would change this call's input, but the call is under way.";

export const SANDBOX_NEEDED = "Permission denied: this command must run in a sandbox, which this tool was not given.";
