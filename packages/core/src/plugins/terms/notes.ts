import { defineNote, z } from "@covey/contracts";

const stepSchema = z.object({
  path: z.string(),
  /** The ids of its contents. Null where there is no file. */
  before: z.string().nullable(),
  after: z.string().nullable(),
  added: z.number(),
  removed: z.number(),
  uncounted: z.enum(["binary", "large"]).optional(),
  among: z.array(z.string()).optional(),
});
/** One change to one file. */
export type Step = z.infer<typeof stepSchema>;

/** One for each call that may change files. It has no `steps` until the call has ended. */
export const CALL_CHANGES = defineNote(
  "changes",
  z.object({ at: z.number(), steps: z.array(stepSchema).optional(), gap: z.string().optional() }),
);
