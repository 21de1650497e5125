import { type AgentState, defineNote, z } from "@covey/contracts";

/** On a child that its parent's call no longer waits for. Moving to the background is this one entry. */
export const BACKGROUND = defineNote("background", z.boolean(), { mirror: "read-only" });
/** On a child whose spawn was rewound away. */
export const ABANDONED = defineNote("abandoned", z.boolean());
export const PROGRESS = defineNote("progress", z.string(), { mirror: true });
/** By job id: how it ended. */
export const ENDED_JOB = defineNote(
  "job",
  z.object({
    id: z.string(),
    callId: z.string(),
    description: z.string(),
    outputFile: z.string(),
    status: z.string(),
    noticeId: z.string(),
  }),
  { mirror: true },
);
export const TASK_NOTES = [BACKGROUND, ABANDONED, PROGRESS, ENDED_JOB];

/** A child's later runs are always in the background. */
export function isBackground(state: AgentState): boolean {
  const { runs, runningSince, spec } = state;
  const isResumed = runs > (runningSince === undefined ? 1 : 0) && spec.callId !== undefined;
  return isResumed || BACKGROUND.get({ state }) === true;
}
