import { defineNote, z } from "@covey/contracts";

/** How an agent's check stands in one run. While it is `running`, Bash neither uses nor changes the shell's state. */
export const CHECK = defineNote(
  "check",
  z.object({
    run: z.number(),
    attempts: z.number(),
    failures: z.number(),
    state: z.enum(["due", "running", "passed"]),
    /** Why it will not be tried again in this run. */
    cause: z.object({ code: z.string(), message: z.string() }).optional(),
  }),
  { mirror: true },
);
