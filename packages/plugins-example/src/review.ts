import { z } from "@covey/contracts";

const findingSchema = z.object({
  file: z.string().describe("The path, as ShowChanges gave it"),
  line: z.int().positive().describe("A line number that ShowChanges gave"),
  severity: z.enum(["blocker", "bug", "suggestion"]),
  problem: z.string().min(1).describe("Which input goes wrong, and how"),
  fix: z.string().min(1),
});

/** What the reviewer returns. */
export const reviewSchema = z.object({
  summary: z.string().min(1).describe("What the change does, and whether it is sound"),
  findings: z.array(findingSchema),
});

export type Review = z.infer<typeof reviewSchema>;
