import { defineNote, type Outcome, z } from "@covey/contracts";

const runRecordSchema = z.object({
  number: z.number(),
  run: z.number(),
  /** The commit that went out. It is noted once the pool has the manifest. */
  commit: z.string().optional(),
  outcome: z.custom<Outcome>().optional(),
  isOver: z.boolean().optional(),
});
export type RunRecord = z.infer<typeof runRecordSchema>;

/** A child's latest remote run. One of its own runs has a second when mail arrives just as the first ends. */
export const REMOTE_RUN = defineNote("remote.errand", runRecordSchema);
/** By request: that a call which must not run twice has been started here for a worker. */
export const CALL_BEGUN = defineNote("remote.call", z.boolean());
