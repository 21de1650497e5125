import { defineNote, z } from "@covey/contracts";

/** On the root, so that a resumed session keeps its budget unless it is given another. */
export const LIMIT = defineNote("budget.limit", z.number());

/** What an agent's call in flight has cost so far, so that a crash cannot hide it. */
export const IN_FLIGHT = defineNote("budget.inFlight", z.object({ model: z.string(), costUsd: z.number() }).nullable());

/** An agent's open reservations, by id. Their calls outlive this process, so they are made again when it resumes. */
export const RESERVATIONS = defineNote(
  "budget.loans",
  z.record(
    z.string(),
    z.object({
      model: z.string(),
      quote: z.object({ inputUsd: z.number(), perOutputTokenUsd: z.number() }),
      maxOutputTokens: z.number(),
    }),
  ),
);
