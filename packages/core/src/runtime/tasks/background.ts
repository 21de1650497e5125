import type { AgentState } from "@covey/contracts";

/** Set on a child that its parent's call no longer waits for. Moving to the background is this one entry. */
export const BACKGROUND_NOTE = "background";
/** Set on a child whose spawn was rewound away. */
export const ABANDONED_NOTE = "abandoned";
export const PROGRESS_NOTE = "progress";

/** A child's later runs are always in the background. */
export function isBackground({ notes, runs, runningSince, spec }: AgentState): boolean {
  const isResumed = runs > (runningSince === undefined ? 1 : 0) && spec.callId !== undefined;
  return isResumed || notes.get(BACKGROUND_NOTE) === true;
}
