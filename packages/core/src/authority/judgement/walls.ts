import { type Act, type Call, isFileAct, onlyReads } from "../acts.js";
import { findPossibleRule, findRule } from "../rules/match.js";
import { type Authority, isConfined, isPlanning, type Latitude, restrictionsOf } from "./authority.js";

/**
 * The sandbox that a line runs in.
 * `veil` is a read-only one whose sole purpose is to hide denied files and the home folder from a search; it approves nothing.
 */
export type Walls = "read-only" | "workspace" | "veil";

/** A call, the agent that makes it, and the terms on which it would run. */
export interface Case {
  call: Call;
  authority: Authority;
  walls: Walls | undefined;
}

export function wallsFor(call: Call, authority: Authority): Walls | undefined {
  if (!call.shell?.sandboxExists) return undefined;
  if (authority.ceiling.readOnly) return "read-only";
  if (isConfined(authority)) return isPlanning(authority) ? "read-only" : "workspace";
  const isReading = call.acts.every(onlyReads);
  const mayStray = isReading && authority.latitude !== "bypassPermissions" && call.acts.some(isUnseenDescent);
  // Only in auto mode is the person asked about leaving.
  if (call.shell.leaveSandbox) return mayStray && authority.latitude !== "auto" ? "veil" : undefined;
  if (authority.latitude === "auto" && !isPlanning(authority)) return "workspace";
  const restrictions = restrictionsOf(authority);
  const mayMeetRestricted = (act: Act): boolean =>
    isLeftToSandbox(act) && (findRule(restrictions, act, call) ?? findPossibleRule(restrictions, act)) !== undefined;
  return mayStray || (isReading && call.acts.some(mayMeetRestricted)) ? "veil" : undefined;
}

/** As in `grep -R` or `find | xargs cat`, where a symlink may lead out of the workspace. */
function isUnseenDescent(act: Act): boolean {
  return act.kind === "unknown" && act.via === "descent";
}

/** Files that a line does not name. A sandbox hides or protects the restricted ones, so the line need not be refused. */
export function isLeftToSandbox(act: Act): boolean {
  return act.kind === "unknown" ? act.of !== "command" : "via" in act && act.via === "descent";
}

/** It leaves a confined agent's workspace only if a `cd` fails. That is left to the sandbox, as an unknown path is. */
export function straysOnlyPerhaps(act: Act, { authority, walls }: Case): boolean {
  return (
    walls !== undefined && isConfined(authority) && isFileAct(act) && act.perhaps === true && act.zone !== "workspace"
  );
}

/** A command that should be in a sandbox and is not gets no latitude at all. */
export function latitudeIn({ call, authority, walls }: Case): Latitude {
  const unwalled = call.shell !== undefined && walls !== "workspace" && walls !== "read-only";
  return unwalled && (authority.latitude === "auto" || isConfined(authority)) ? "default" : authority.latitude;
}
