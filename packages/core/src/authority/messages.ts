// What the gate tells a model.
import type { Ruling } from "./judgement/judge.js";

const NO_DETOUR = "Do not try to reach the same end another way; go on without it, and say what is left undone.";

export function refusedMessage(reason: string): string {
  return `Permission denied: ${reason}.`;
}

export function nobodyToAsk({ reason, suggestions }: Ruling): string {
  const remedy =
    suggestions.length > 0 ? ` The user can approve it with the allow rule ${suggestions.join(" and ")}.` : "";
  return `Permission denied: ${reason}, and there is nobody to ask in this run.${remedy}`;
}

export function declinedMessage(message: string | undefined): string {
  return `Permission denied: the user declined this call. ${message ? `They said: ${message}` : NO_DETOUR}`;
}

export const INVALID_REWRITE = "A PermissionRequest hook replaced this call's input with one that is not valid.";
export const LATE_REWRITE = "A PermissionRequest hook would change this call's input, but the call is under way.";

export const SANDBOX_NEEDED = "Permission denied: this command must run in a sandbox, which this tool was not given.";
